"""Hide what a person would not list: templates, dates, clauses and pieces of longer phrases."""

from collections import defaultdict
from functools import cached_property
from itertools import compress, permutations
from math import log, log1p

import numpy as np

from sumlens.analysis.arrays import Floats, Mask, offsets, ranges
from sumlens.analysis.corpus import Flag, Phrase
from sumlens.analysis.lexicon import lexicon
from sumlens.analysis.matching import Spans
from sumlens.analysis.tokenizer import TITLES
from sumlens.methods.boilerplate import Boilerplate
from sumlens.methods.noun_phrases import NounPhrases, tagged
from sumlens.methods.sumgrams.gram import Gram
from sumlens.methods.sumgrams.models import Reason
from sumlens.methods.sumgrams.ngrams import Ngrams

_OFFICES = TITLES | frozenset(
    "president senator governor chancellor mayor judge secretary speaker pope king queen".split()
)
_NAMESAKES = 40  # the best ranked are compared in pairs; thousands may end in one word
_MOSTLY = 0.5
_WHOLE_SHARE = 0.15  # "law enforcement" mostly goes on to a noun; "U.S. District" always does
_LEAD_WEIGHT, _LEAD_SENTENCES = 3, 3


def _ends_in_date(words: Phrase) -> bool:
    """As in "told CNN on Monday", which is tagged just as a name is."""
    return words[-2:-1] in (("on",), ("in",)) and words[-1] in lexicon("en").calendar


class Tidier:
    def __init__(self, ngrams: Ngrams) -> None:
        evidence = ngrams.evidence
        corpus, content = evidence.corpus, ngrams.content
        self.evidence, self._content = evidence, ngrams.stream
        self.shape = NounPhrases(corpus, content)
        self._check_grammar = ngrams.stopwords.default  # without function words there is none
        self._proper = tagged(corpus, "PROPN")
        dated = corpus.listed(lambda lexicon: lexicon.calendar | lexicon.relative)
        substance = content & ~dated & ~corpus.has(Flag.NUMBER)
        self._substance_before = offsets(substance)
        nouns = tagged(corpus, "NOUN", "PROPN") & ~dated | tagged(corpus, "NNS")  # "waiting times"
        self._goes_on = np.append(nouns & content, False)
        self._goes_on[corpus.sentence_starts] = False

    @cached_property
    def boilerplate(self) -> Boilerplate:
        return Boilerplate(self.evidence.corpus)

    def hide_boilerplate(self, grams: list[Gram], spans: Spans) -> None:
        for gram in compress(grams, self.boilerplate.hides(spans)):
            gram.hidden = "boilerplate"

    def judge(self, grams: list[Gram], spans: Spans) -> None:
        """Note how often the evidence has each phrase, and whether its own words hide it."""
        bare = self._substance_before[spans.end] == self._substance_before[spans.start]
        verdicts: dict[Reason, Mask] = {"date or number": spans.share(bare) >= _MOSTLY}
        if self._check_grammar:
            verdicts["not a noun phrase"] = spans.share(self.shape.hold(spans)) < _MOSTLY
            verdicts["fragment"] = spans.share(~self._goes_on[spans.end]) < _WHOLE_SHARE
        votes, occurrences = spans.votes(self.evidence.voters).tolist(), spans.counts().tolist()
        prominence = self._prominence(spans).tolist()
        for owner, gram in enumerate(grams):
            gram.votes, gram.occurrences = votes[owner], occurrences[owner]
            gram.salience = self._salience(gram) + prominence[owner]
            gram.hidden = next((reason for reason, hit in verdicts.items() if hit[owner]), None)
            if not gram.hidden and _ends_in_date(gram.words):
                gram.hidden = "date or number"

    def _prominence(self, spans: Spans) -> Floats:
        """By owner: what a document opens with is its subject, and names come up in passing."""
        corpus = self.evidence.corpus
        places = corpus.sentence_numbers[corpus.sentence_of[spans.start]]
        lead = np.zeros(spans.owner_count)
        np.maximum.at(lead, spans.owner, _LEAD_WEIGHT / (1 + places / _LEAD_SENTENCES))
        return lead - spans.share(self._proper[spans.end - 1])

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
        twins = self._same_person([gram.words for gram in ranked])
        covered = np.zeros(len(corpus), bool)
        kept: dict[Phrase, Gram] = {}
        for gram, (_, start, end, _) in zip(ranked, spans.by_owner(), strict=True):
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
        pairs = [p for group in by_surname.values() for p in permutations(group[:_NAMESAKES], 2)]
        found = self.evidence.find([titled[:-1] + named[-2:] for titled, named in pairs])
        proper = self._proper
        joined = found.where(proper[found.end - 3] & proper[found.end - 2] & proper[found.end - 1])
        twins: dict[Phrase, set[Phrase]] = defaultdict(set)
        for (titled, named), evidence in zip(pairs, joined.counts().tolist(), strict=True):
            if evidence:
                twins[titled].add(named)
                twins[named].add(titled)
        for group in by_surname.values():
            # "Mrs. Clinton" can be only one of the Clintons: the best ranked, by any of her names.
            short = {phrase for phrase in group if len(phrase) == 2 and phrase[0] in _OFFICES}
            best = [phrase for phrase in group if phrase not in short][:1]
            person = short.union(best, *(twins[phrase] for phrase in best))
            for phrase in person if short else ():
                twins[phrase] |= person
        return twins
