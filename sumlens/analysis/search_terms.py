"""Find a search's words in a corpus, as loosely as a reader would."""

import re
import unicodedata
from collections.abc import Callable, Sequence
from typing import NamedTuple

import numpy as np

from sumlens.analysis.arrays import Mask
from sumlens.analysis.corpus import Corpus, Phrase
from sumlens.analysis.matching import Spans
from sumlens.analysis.stems import stemmer_for
from sumlens.analysis.tokenizer import fold

_PART = re.compile(r"[^-/_&#@']+")
_ACCENTS = re.compile("[\u0300-\u036f\u200c\u200d]")  # and the joiners, which `fold` drops
_SHARED_LETTERS = 3  # words of one stem start alike, so only those that do are stemmed


class SearchTerm(NamedTuple):
    words: Phrase
    prefix: bool = False  # its last word may go on


def find_terms(corpus: Corpus, terms: Sequence[SearchTerm]) -> Spans:
    """Whatever their accents and inflection, and also in compounds such as "anti-abortion"."""
    forms = _Forms(corpus)
    columns = [np.zeros((3, 0), np.int64)]
    for owner, (words, prefix) in enumerate(terms):
        parts = _PART.findall(" ".join(filter(None, words)).replace(" ", "-"))
        start = last = np.zeros(0, np.int64)
        for place, part in enumerate(parts, 1):
            holds = forms.holding(part, prefix and place == len(parts))
            if place == 1:
                start = last = np.flatnonzero(holds.take(corpus.form_ids))
                continue
            following = np.minimum(last + 1, len(corpus) - 1)
            last = np.where(holds[corpus.form_ids[following]], following, last)
            kept = holds[corpus.form_ids[last]]
            kept &= corpus.sentence_of[last] == corpus.sentence_of[start]
            start, last = start[kept], last[kept]
        columns.append(np.array([np.full(len(start), owner), start, last + 1]))
    owners, starts, ends = np.hstack(columns)
    return Spans(owners, starts, ends, len(terms))


class _Forms:
    """It folds only the forms that may match, since most of a hit's text is not read further."""

    def __init__(self, corpus: Corpus) -> None:
        self._forms = corpus.forms
        self._text = unaccented(" ".join(corpus.forms).casefold())
        characters = np.frombuffer(self._text.encode("utf-32-le"), "<u4")
        self._spaces = np.flatnonzero(characters == ord(" "))
        self._stems: Callable[[Sequence[str]], list[str]] = stemmer_for(corpus)

    def holding(self, wanted: str, prefix: bool) -> Mask:
        """By form id."""
        wanted = unaccented(wanted)
        (stem,) = self._stems([wanted])
        opening = re.escape(wanted if prefix else wanted[:_SHARED_LETTERS])
        places = [found.start() for found in re.finditer(opening, self._text)]
        holds = np.zeros(len(self._forms), bool)
        for form in set(np.searchsorted(self._spaces, places).tolist()):
            parts = _PART.findall(unaccented(fold(self._forms[form])))
            if prefix:
                holds[form] = any(part.startswith(wanted) for part in parts)
            else:
                holds[form] = stem in self._stems(parts)
        return holds


def unaccented(text: str) -> str:
    return text if text.isascii() else _ACCENTS.sub("", unicodedata.normalize("NFD", text))
