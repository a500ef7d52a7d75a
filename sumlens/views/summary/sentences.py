"""Choose the sentences of a summary, and the examples of each phrase."""

from collections.abc import Mapping, Sequence
from itertools import islice

import numpy as np

from sumlens.analysis.arrays import Floats, Ints, Mask, distinct, gaps, offsets
from sumlens.analysis.corpus import Corpus, Phrase
from sumlens.analysis.matching import Spans, Stream, document_scores
from sumlens.analysis.quoting import quote
from sumlens.limits import check_entries
from sumlens.text.boilerplate import Boilerplate
from sumlens.text.prose import Prose
from sumlens.views.summary.models import ParentSentence, RankedSentence

MOST_WORDS = 100  # as in the published method
_REPEATED_SHARE = 0.4  # of the shorter sentence's content words
_REPEATED_WORDS = 3  # two shared words may be no more than the name of the subject
_NEAR = 4  # sentences: a caption, its credit and the gallery's controls
_MOST_COMPARED = 3000  # each is compared with all chosen before it
# Beside `Prose.awkwardness`: worse than any flaw of its own, and as bad as a poor start.
_TAINTED, _AMONG_TEMPLATES = 8, 2


def typical_sentences(
    words: Stream,
    points: Mapping[Phrase, int],
    count: int,
    boilerplate: Boilerplate | None,
    hidden: Sequence[Phrase],
) -> list[int]:
    """In the order of their overlap. Without `boilerplate`, this is the raw method: any will do."""
    corpus = words.corpus
    prose = boilerplate.prose_of(corpus) if boilerplate else Prose(corpus)
    scores = document_scores(words, points)
    doc_ranks = ranks_of(corpus, scores)[corpus.sentence_docs]
    overlap = _average_overlap(words, list(points))
    allowed = (scores[corpus.sentence_docs] > 0) & (overlap > 0) & (prose.word_counts <= MOST_WORDS)
    tier: Ints = np.zeros(len(allowed), np.int64)
    merit = overlap
    if boilerplate:
        templates = boilerplate.sentences_of(prose)
        allowed &= ~templates
        tier, merit = flaws(words, prose, templates, hidden), _typicality(corpus)
    ranked = np.flatnonzero(allowed)
    ranked = ranked[np.lexsort((doc_ranks[ranked], -overlap[ranked], -merit[ranked], tier[ranked]))]
    admits = Unrepeated(corpus, in_substance=boilerplate is not None).admits
    chosen = islice(filter(admits, ranked[:_MOST_COMPARED].tolist()), count)
    return sorted(chosen, key=lambda sentence: -overlap[sentence])


def described(
    words: Stream,
    sentences: list[int],
    phrases: list[Phrase],
    doc_ranks: Ints,
    segmenter: str,
    starts: Ints | None,
) -> list[RankedSentence]:
    corpus, shown = words.corpus, words.find(phrases)
    chosen = np.zeros(len(corpus.sentence_docs), bool)
    chosen[sentences] = True
    their_words = Stream.of(corpus, corpus.is_word & chosen.repeat(gaps(corpus.sentence_starts)))
    overlap = _average_overlap(their_words, phrases)
    return [
        RankedSentence(
            *quote(corpus, shown, sentence, starts),
            float(overlap[sentence]),
            corpus.doc_ids[corpus.sentence_docs[sentence]],
            int(doc_ranks[corpus.sentence_docs[sentence]]),
            int(corpus.source_sentences[sentence]),
            segmenter,
        )
        for sentence in sentences
    ]


def ranks_of(corpus: Corpus, scores: Ints | Floats) -> Ints:
    """By document: its place, from 0, by score and then id."""
    keys = list(zip((-scores).tolist(), corpus.doc_ids, strict=True))
    ranks: Ints = np.argsort(sorted(range(len(keys)), key=keys.__getitem__))
    return ranks


def flaws(words: Stream, prose: Prose, templates: Mask, hidden: Sequence[Phrase]) -> Ints:
    """By sentence: zero if it reads well alone and has nothing to do with templates."""
    tainted = np.zeros(len(templates), bool)
    tainted[words.corpus.sentence_of[words.find(hidden).start]] = True
    among = _among_templates(words.corpus, templates | tainted)
    marks: Ints = prose.awkwardness() + _TAINTED * tainted + _AMONG_TEMPLATES * among
    return marks


def _among_templates(corpus: Corpus, templates: Mask) -> Mask:
    """By sentence: templates stand close on both sides, as a gallery's do around its captions."""
    passed = offsets(templates.astype(np.int64))
    place = np.arange(len(templates))
    first = place - corpus.sentence_numbers
    end = place + corpus.sentences_to_end
    above = passed[place] > passed[np.maximum(place - _NEAR, first)]
    among: Mask = above & (passed[np.minimum(place + 1 + _NEAR, end)] > passed[place])
    return among


def _average_overlap(words: Stream, phrases: list[Phrase]) -> Floats:
    """By sentence: the mean over the phrases of shared words ÷ the smaller set of words."""
    corpus = words.corpus
    sentence_count = len(corpus.sentence_docs)
    uses = distinct(words.word_ids.astype(np.int64) << 32 | corpus.sentence_of.take(words.tokens))
    users = uses & 0xFFFFFFFF  # for each word, the sentences that have it
    sizes = np.maximum(np.bincount(users, minlength=sentence_count), 1)
    total = np.zeros(sentence_count)
    for phrase in phrases:
        ids = np.array([corpus.word_index.get(word, 0) for word in set(phrase)])
        starts, ends = np.searchsorted(uses, [ids << 32, (ids + 1) << 32]).tolist()
        holders = np.concatenate([users[slice(*pair)] for pair in zip(starts, ends, strict=True)])
        total += np.bincount(holders, minlength=sentence_count) / np.minimum(sizes, len(ids))
    return (total / max(len(phrases), 1)).round(6)


def _typicality(corpus: Corpus) -> Floats:
    """By sentence: how many other documents use its content words, on average. Leads count more.

    Overlap alone would choose strings of names over the sentences that tell the story.
    """
    tokens = np.flatnonzero(corpus.is_content)
    word_ids, sentences = corpus.word_ids[tokens], corpus.sentence_of[tokens]
    holders = np.bincount(distinct(word_ids << 32 | corpus.doc_of[tokens]) >> 32)
    total = len(corpus.sentence_docs)
    sizes = np.bincount(sentences, minlength=total)
    typical: Floats = np.bincount(sentences, holders[word_ids] - 1, total) / (sizes + 3)
    return typical * (1 + 2 / (1 + corpus.sentence_numbers))


def _repeats(content: set[int], other: set[int]) -> bool:
    shared, fewer = len(content & other), min(len(content), len(other))
    return shared == fewer or shared >= max(_REPEATED_WORDS, _REPEATED_SHARE * fewer)


class Unrepeated:
    """Admits each sentence unless it repeats one admitted before, word for word or in substance."""

    def __init__(self, corpus: Corpus, in_substance: bool) -> None:
        self._corpus, self._in_substance = corpus, in_substance
        self._seen: set[int] = set()
        self._contents: list[set[int]] = []

    def admits(self, sentence: int) -> bool:
        corpus = self._corpus
        if (signature := int(corpus.sentence_hashes[sentence])) in self._seen:
            return False
        self._seen.add(signature)
        if self._in_substance:
            tokens = slice(*corpus.sentence_starts[sentence : sentence + 2])
            content = set(corpus.word_ids[tokens][corpus.is_content[tokens]].tolist())
            if any(_repeats(content, other) for other in self._contents):
                return False
            self._contents.append(content)
        return True


def parent_sentences(
    corpus: Corpus, spans: Spans, count: int, preferred: Mask | None, starts: Ints | None
) -> list[list[ParentSentence]]:
    """For each phrase, distinct sentences that hold it; the preferred ones first."""
    held_by = spans.votes(corpus.sentence_of)
    check_entries(int(np.minimum(held_by, count).sum()), "parent_sentences_count")
    sentences = corpus.sentence_of[spans.start]
    if preferred is not None:
        sentences = sentences[np.lexsort((~preferred[sentences], spans.owner))]
    bounds = offsets(spans.counts())
    return [
        [
            ParentSentence(
                *quote(corpus, own, sentence, starts),
                corpus.doc_ids[corpus.sentence_docs[sentence]],
                int(corpus.source_sentences[sentence]),
            )
            for sentence in islice(filter(Unrepeated(corpus, False).admits, held.tolist()), count)
        ]
        for own, held in zip(spans.by_owner(), np.split(sentences, bounds[1:]), strict=False)
    ]
