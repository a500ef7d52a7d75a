"""Choose the sentences of a summary, and the examples of each phrase."""

from collections.abc import Iterator, Mapping, Sequence
from itertools import islice

import numpy as np

from sumlens.analysis.arrays import Floats, Ints, Mask, distinct, offsets
from sumlens.analysis.corpus import Corpus, Phrase
from sumlens.analysis.matching import Spans, Stream, document_scores
from sumlens.analysis.quoting import quote
from sumlens.limits import check_entries
from sumlens.text.boilerplate import Boilerplate
from sumlens.text.prose import Prose
from sumlens.views.summary.models import ParentSentence, RankedSentence

_MOST_WORDS = 100  # as in the published method
_REPEATED_SHARE = 0.4  # of the shorter sentence's content words
_REPEATED_WORDS = 3  # two shared words may be no more than the name of the subject
_NEAR = 4  # sentences: a caption, its credit and the gallery's controls
_MOST_COMPARED = 3000  # each is compared with all chosen before it
# Beside `Prose.awkwardness`: worse than any flaw of its own, and as bad as a poor start.
_TAINTED, _AMONG_TEMPLATES = 8, 2


def choose_sentences(
    words: Stream,
    points: Mapping[Phrase, int],
    count: int,
    boilerplate: Boilerplate | None,
    hidden: Sequence[Phrase],
    segmenter: str,
) -> list[RankedSentence]:
    """Without `boilerplate`, this is the raw method: any sentence will do."""
    corpus = words.corpus
    prose = boilerplate.prose if boilerplate and boilerplate.corpus is corpus else Prose(corpus)
    scores = document_scores(words, points).tolist()
    by_rank = sorted(range(len(scores)), key=lambda doc: (-scores[doc], corpus.doc_ids[doc]))
    doc_ranks = np.argsort(by_rank)[corpus.sentence_docs]
    overlap = _average_overlap(words, list(points))
    allowed = (np.array(scores)[corpus.sentence_docs] > 0) & (overlap > 0)
    allowed &= prose.word_counts <= _MOST_WORDS
    tier, merit = np.zeros(len(allowed), np.int64), overlap
    if boilerplate:
        templates = boilerplate.sentences_of(prose)
        allowed &= ~templates
        tainted = np.zeros(len(allowed), bool)
        tainted[corpus.sentence_of[words.find(hidden).start]] = True
        tier = prose.awkwardness() + _TAINTED * tainted
        tier += _AMONG_TEMPLATES * _among_templates(corpus, templates | tainted)
        merit = _typicality(corpus)
    ranked = np.flatnonzero(allowed)
    ranked = ranked[np.lexsort((doc_ranks[ranked], -overlap[ranked], -merit[ranked], tier[ranked]))]
    fresh = _unrepeated(corpus, ranked[:_MOST_COMPARED], in_substance=boilerplate is not None)
    chosen = list(islice(fresh, count))
    shown = words.find(list(points))
    return [
        RankedSentence(
            *quote(corpus, shown, sentence),
            float(overlap[sentence]),
            corpus.doc_ids[corpus.sentence_docs[sentence]],
            int(doc_ranks[sentence]),
            int(corpus.sentence_numbers[sentence]),
            segmenter,
        )
        for sentence in sorted(chosen, key=lambda sentence: -overlap[sentence])
    ]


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
    return (total / len(phrases)).round(6)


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


def _unrepeated(corpus: Corpus, sentences: Ints, in_substance: bool) -> Iterator[int]:
    seen: set[int] = set()
    contents: list[set[int]] = []
    for sentence in sentences.tolist():
        if (signature := int(corpus.sentence_hashes[sentence])) in seen:
            continue
        seen.add(signature)
        if in_substance:
            tokens = slice(*corpus.sentence_starts[sentence : sentence + 2])
            content = set(corpus.word_ids[tokens][corpus.is_content[tokens]].tolist())
            if any(_repeats(content, other) for other in contents):
                continue
            contents.append(content)
        yield sentence


def parent_sentences(
    corpus: Corpus, spans: Spans, count: int, preferred: Mask | None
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
                *quote(corpus, own, sentence),
                corpus.doc_ids[corpus.sentence_docs[sentence]],
                int(corpus.sentence_numbers[sentence]),
            )
            for sentence in islice(_unrepeated(corpus, held, in_substance=False), count)
        ]
        for own, held in zip(spans.by_owner(), np.split(sentences, bounds[1:]), strict=False)
    ]
