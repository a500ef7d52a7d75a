"""Hide what a person would not list: templates, dates, clauses and pieces of longer phrases."""

from collections import defaultdict
from itertools import permutations
from math import log, log1p

import numpy as np

from sumlens.analysis.arrays import Mask, offsets, ranges
from sumlens.analysis.corpus import Flag, Phrase
from sumlens.analysis.tokenizer import TITLES
from sumlens.methods.boilerplate import Boilerplate
from sumlens.methods.noun_phrases import NounPhrases, tagged
from sumlens.methods.sumgrams.gram import Gram
from sumlens.methods.sumgrams.models import Reason
from sumlens.methods.sumgrams.ngrams import Ngrams

_MOSTLY = 0.5
_WHOLE_SHARE = 0.15  # "law enforcement" mostly goes on to a noun; "U.S. District" always does


class Tidier:
    def __init__(self, ngrams: Ngrams) -> None:
        evidence = ngrams.evidence
        corpus, content = evidence.corpus, ngrams.content
        self.evidence, self._content = evidence, ngrams.stream
        self.shape = NounPhrases(corpus, content)
        self.boilerplate = Boilerplate(corpus)
        self._check_grammar = ngrams.stopwords.default  # without function words there is none
        dated = corpus.listed(lambda lexicon: lexicon.calendar | lexicon.relative)
        self._substance_before = np.append(
            0, np.cumsum(content & ~dated & ~corpus.has(Flag.NUMBER), dtype=np.int32)
        )
        self._goes_on = np.append(tagged(corpus, "NOUN", "PROPN") & content & ~dated, False)
        self._goes_on[corpus.sentence_starts] = False

    def judge(self, grams: list[Gram]) -> None:
        """Note how often the evidence has each phrase, and why it is hidden if it is."""
        spans = self.evidence.find([gram.words for gram in grams])
        bare = self._substance_before[spans.end] == self._substance_before[spans.start]
        verdicts: dict[Reason, Mask] = {
            "boilerplate": self.boilerplate.hides(spans),
            "date or number": spans.share(bare) >= _MOSTLY,
        }
        if self._check_grammar:
            verdicts["not a noun phrase"] = spans.share(self.shape.hold(spans)) < _MOSTLY
            verdicts["fragment"] = spans.share(~self._goes_on[spans.end]) < _WHOLE_SHARE
        votes, occurrences = spans.votes(self.evidence.voters).tolist(), spans.counts().tolist()
        for owner, gram in enumerate(grams):
            gram.votes, gram.occurrences = votes[owner], occurrences[owner]
            gram.salience = self._salience(gram)
            gram.hidden = next((reason for reason, hit in verdicts.items() if hit[owner]), None)

    def _salience(self, gram: Gram) -> float:
        """High for a compact phrase, often repeated, whose words the documents dwell on."""
        index, counts = self.evidence.corpus.word_index, self._content.word_counts
        dwelling = sum(log1p(counts[index[word]]) for word in gram.base) / len(gram.base)
        stopwords = sum(not counts[index[word]] for word in gram.words)
        return log(gram.occurrences) + dwelling - stopwords

    def without_twins(self, ranked: list[Gram]) -> list[Gram]:
        """Drop a phrase that overlaps a better one in the text, or names the same person."""
        corpus = self.evidence.corpus
        spans = self.evidence.find([gram.words for gram in ranked])
        bounds = offsets(spans.counts()).tolist()
        twins = self._same_person([gram.words for gram in ranked])
        covered = np.zeros(len(corpus), bool)
        kept: dict[Phrase, Gram] = {}
        for owner, gram in enumerate(ranked):
            start, end = (column[bounds[owner] : bounds[owner + 1]] for column in spans[1:3])
            overlaps = np.count_nonzero(covered[start] | covered[end - 1]) >= _MOSTLY * len(start)
            if not overlaps and kept.keys().isdisjoint(twins[gram.words]):
                covered[ranges(start, end - start)] = True
                kept[gram.words] = gram
        return list(kept.values())

    def _same_person(self, phrases: list[Phrase]) -> dict[Phrase, set[Phrase]]:
        """President Trump is Donald Trump where the text says "President Donald Trump"."""
        by_surname = defaultdict(list)
        for phrase in phrases:
            if len(phrase) > 1:
                by_surname[phrase[-1]].append(phrase)
        pairs = [pair for group in by_surname.values() for pair in permutations(group, 2)]
        found = self.evidence.find([titled[:-1] + named[-2:] for titled, named in pairs])
        proper = tagged(self.evidence.corpus, "PROPN")
        joined = found.where(proper[found.end - 3] & proper[found.end - 2] & proper[found.end - 1])
        twins = defaultdict(set)
        for (titled, named), evidence in zip(pairs, joined.counts().tolist(), strict=True):
            if evidence or (len(titled) == 2 and titled[0] in TITLES):
                twins[titled].add(named)
                twins[named].add(titled)
        return twins
