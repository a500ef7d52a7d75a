"""The words that a user asks a view to ignore, and the phrases to hide."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property
from itertools import chain

from sumlens.analysis.arrays import Mask
from sumlens.analysis.corpus import Corpus, Phrase
from sumlens.analysis.matching import all_words, in_order
from sumlens.analysis.tokenizer import words_of


@dataclass(frozen=True)
class Stopwords:
    words: frozenset[str] = frozenset()
    phrases: frozenset[Phrase] = frozenset()
    default: bool = True  # the function words of each language are stopwords too

    @classmethod
    def of(cls, texts: Iterable[str]) -> "Stopwords":
        added = set(map(words_of, texts))
        words = frozenset(phrase[0] for phrase in added if len(phrase) == 1)
        return cls(words, frozenset(phrase for phrase in added if phrase[1:]))

    @property
    def as_indexed(self) -> bool:
        return self.default and not self.words

    def hide(self, words: Phrase) -> bool:
        """Whether they hold a stop phrase."""
        possible = (phrase for word in set(words) for phrase in self._by_rarest.get(word, ()))
        return any(in_order(phrase, words) for phrase in possible)

    @cached_property
    def _by_rarest(self) -> dict[str, list[Phrase]]:
        """Each stop phrase under that of its words which the fewest others have."""
        uses = Counter(chain.from_iterable(self.phrases))
        filed: dict[str, list[Phrase]] = {}
        for phrase in self.phrases:
            filed.setdefault(min(phrase, key=uses.__getitem__), []).append(phrase)
        return filed

    def content(self, corpus: Corpus) -> Mask:
        content = corpus.is_content if self.default else corpus.is_word
        return content & ~corpus.among(self.words) if self.words else content

    def tokens(self, corpus: Corpus) -> Mask:
        """By token: it is an added word, or stands in an added phrase."""
        added = corpus.among(self.words)
        if self.phrases:
            added |= all_words(corpus).find(sorted(self.phrases)).covered(len(corpus))
        return added
