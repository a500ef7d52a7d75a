"""With `rank=relevant`: sentences that tell the subject on their own, each another side of it."""

import numpy as np

from sumlens.analysis.arrays import Floats, distinct, sums_by
from sumlens.analysis.corpus import Phrase
from sumlens.text.boilerplate import Boilerplate
from sumlens.text.evidence import Evidence
from sumlens.views.summary.candidate import Candidate
from sumlens.views.summary.sentences import MOST_WORDS, Unrepeated, flaws

_ABOUTNESS_POWER = (
    2.5  # steep: one sentence from a hit that only mentions the search is one too many
)
_LEAD, _LEAD_POWER = 4, 1.3  # a first sentence is written to be read alone
_WITHOUT_SEARCH = 0.08  # a sentence without its words may be about something else
_FLAW = 0.2  # for each step of `flaws`
_NO_PHRASE = 0.15  # a sentence without a top phrase, beside one with the best
_SEARCH_COVERAGE = 0.35  # for a search, being about it matters more than having many phrases
_SPENT = 0.25  # what is left of a phrase, or a document, that a chosen sentence has
_SAME_DOCUMENT = 0.1
_FEWEST_CONTENT_WORDS = 8  # with fewer, a sentence seldom says who did what
_CANDIDATES = 300  # beyond those asked for


def document_merits(evidence: Evidence, phrases: list[Candidate]) -> Floats:
    """By document of the evidence, up to 1: how much it is about the search and the top phrases."""
    corpus = evidence.corpus
    owners, docs = _holdings(evidence, phrases, corpus.doc_of)
    merits = sums_by(docs, _weights(phrases)[owners], len(corpus.doc_ids))
    merits = np.sqrt(merits + _NO_PHRASE) * evidence.originals
    if evidence.passages:
        merits *= evidence.passages.aboutness**_ABOUTNESS_POWER
    scaled: Floats = merits / max(merits.max(initial=0), 1e-9)
    return scaled


def telling_sentences(
    evidence: Evidence,
    phrases: list[Candidate],
    count: int,
    boilerplate: Boilerplate,
    hidden: list[Phrase],
) -> list[int]:
    """The best first. Each makes the phrases that it has worth less to the next."""
    corpus = evidence.corpus
    owners, sentences = _holdings(evidence, phrases, corpus.sentence_of)
    merits = _sentence_merits(evidence, boilerplate, hidden)
    merits *= document_merits(evidence, phrases)[corpus.sentence_docs]
    weights = _weights(phrases)
    coverage = sums_by(sentences, weights[owners], len(merits))
    if not evidence.passages:
        merits *= coverage > 0
    pool = np.argsort(-(merits * (coverage + _NO_PHRASE)).round(15), kind="stable")
    pool = pool[merits[pool] > 0][: count + _CANDIDATES]
    places = np.full(len(merits), len(pool))
    places[pool] = np.arange(len(pool))
    holds = np.zeros((len(pool) + 1, len(phrases)))
    holds[places[sentences], owners] = 1
    merits, docs, unrepeated = merits[pool], corpus.sentence_docs[pool], Unrepeated(corpus, True)
    power = _SEARCH_COVERAGE if evidence.passages else 1
    chosen: list[int] = []
    while len(chosen) < count and merits.any():
        best = int(np.argmax(merits * (holds[:-1] @ weights + _NO_PHRASE) ** power))
        merits[best] = 0
        if unrepeated.admits(int(pool[best])):
            chosen.append(int(pool[best]))
            weights = np.where(holds[best], weights * _SPENT, weights)
            merits[docs == docs[best]] *= _SAME_DOCUMENT
    return chosen


def _sentence_merits(evidence: Evidence, boilerplate: Boilerplate, hidden: list[Phrase]) -> Floats:
    corpus, prose = evidence.corpus, boilerplate.prose
    merits: Floats = _FLAW ** flaws(evidence.words, prose, boilerplate.sentences, hidden)
    merits *= ~boilerplate.sentences & (prose.word_counts <= MOST_WORDS)
    merits *= np.minimum(prose.count(corpus.is_content) / _FEWEST_CONTENT_WORDS, 1) ** 2
    merits *= 1 + _LEAD * evidence.leading**_LEAD_POWER
    if evidence.passages:
        merits *= np.maximum(evidence.passages.strength**2, _WITHOUT_SEARCH)
    return merits


def _weights(phrases: list[Candidate]) -> Floats:
    scores = np.sqrt([phrase.score for phrase in phrases])
    weights: Floats = scores / max(scores.max(initial=0), 1e-9)
    return weights


def _holdings(
    evidence: Evidence, phrases: list[Candidate], units: np.ndarray
) -> tuple[np.ndarray, np.ndarray]:
    """Which phrase, in any spelling, is in which sentence or document. Each pair comes once."""
    spelled = [
        (at, words) for at, row in enumerate(phrases) for words in (row.words, *row.variants)
    ]
    spans = evidence.find([words for _, words in spelled])
    rows = np.array([at for at, _ in spelled], np.int64)[spans.owner]
    pairs = distinct(rows << 32 | units[spans.start])
    return pairs >> 32, pairs & 0xFFFFFFFF
