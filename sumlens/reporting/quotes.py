"""Choose the quotes that show each phrase, and cut them to fit a page."""

from collections import Counter
from collections.abc import Sequence

import numpy as np

from sumlens.analysis.pipeline import analyze_documents
from sumlens.model.document import Document
from sumlens.text.prose import Prose
from sumlens.views.summary.models import ParentSentence, Sumgram

_QUOTES = 2  # for each phrase
_FEWEST_WORDS = 14  # a shorter sentence seldom makes sense alone
_LONGEST_QUOTE, _LEAD_IN = 450, 150  # characters: about five printed lines


def choose_quotes(phrases: list[Sumgram]) -> list[list[ParentSentence]]:
    """Sentences that read well alone, from many documents, and new to the page if possible."""
    flaws = _flaws([quote.sentence for phrase in phrases for quote in phrase.parent_sentences])
    chosen: list[list[ParentSentence]] = [[] for _ in phrases]
    quoted, cited = set[str](), Counter[str]()
    for phrase, own in zip(phrases, chosen, strict=True):
        left = [quote for quote in phrase.parent_sentences if quote.matches]
        while left and len(own) < _QUOTES:
            best = min(
                left, key=lambda q: (q.sentence in quoted, flaws[q.sentence], cited[q.doc_id])
            )
            own.append(best)
            quoted.add(best.sentence)
            cited[best.doc_id] += 1
            left = [quote for quote in left if quote.sentence not in quoted]
            left = [quote for quote in left if quote.doc_id != best.doc_id] or left
    return chosen


def _flaws(texts: list[str]) -> dict[str, int]:
    if not (texts := list(dict.fromkeys(texts))):
        return {}
    documents = [Document(str(at), text[:_LONGEST_QUOTE]) for at, text in enumerate(texts)]
    prose = Prose(corpus := analyze_documents(documents))
    flaws = prose.awkwardness() + (prose.word_counts < _FEWEST_WORDS)
    summed = np.bincount(corpus.sentence_docs, flaws, len(texts)).astype(int)
    return dict(zip(texts, summed.tolist(), strict=True))


def pieces(text: str, matches: Sequence[tuple[int, int]]) -> list[tuple[str, bool]]:
    """Each piece of a quote, and whether it is a match. A long one is cut around its first."""
    start, stop = 0, len(text)
    if stop > _LONGEST_QUOTE:
        first, last = matches[0] if matches else (0, 0)
        if last > _LONGEST_QUOTE - _LEAD_IN:
            start = max(first - _LEAD_IN, 0)
            start = max(text.find(" ", start, first) + 1, start)
        if stop > (limit := max(start + _LONGEST_QUOTE, last)):
            space = text.rfind(" ", max(last, limit - _LEAD_IN), limit)
            stop = space if space > 0 else limit
    edges = [start, *(edge for match in matches if match[1] <= stop for edge in match), stop]
    inner = [(text[edges[at] : edges[at + 1]], at % 2 == 1) for at in range(len(edges) - 1)]
    return [("… " * (start > 0), False), *inner, (" …" * (stop < len(text)), False)]
