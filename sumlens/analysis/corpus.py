"""Documents as one run of tokens, held in parallel arrays."""

from collections.abc import Callable, Container, Iterable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import chain, compress, pairwise
from operator import add
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from sumlens.analysis.arrays import (
    Bytes,
    Hashes,
    Ints,
    Mask,
    each,
    gaps,
    group_hashes,
    number,
    offsets,
    owners,
    ranges,
)
from sumlens.analysis.lexicon import Lexicon, lexicon, read_as
from sumlens.analysis.vocabulary import PUNCTUATION, Vocabulary

Phrase = tuple[str, ...]


class Flag:
    """Bits of a token's flags. Plain integers, since NumPy is slow to convert an enum."""

    SPACE = 1  # white space comes before the token
    SENTENCE = 2  # it starts a sentence
    PARAGRAPH = 4  # it starts a paragraph
    STOP = 8
    CAPITAL = 16
    HEADLINE = 32  # its sentence is in title case or capitals, so capitals mean nothing
    NUMBER = 64
    END_MARK = 128


_SPACE_BY_FLAGS = [" " * (flags & Flag.SPACE) for flags in range(256)]


class Places(NamedTuple):
    """By sentence: where it stands in its whole document."""

    number: Ints
    to_end: Ints  # 1 for the last
    document_tokens: Ints


class Edges(NamedTuple):
    """By form id: its first and last character, which NumPy tests far faster than Python."""

    first: NDArray[np.str_]
    last: NDArray[np.str_]


@dataclass(eq=False)
class Corpus:
    """A *form* is a token as written; a *word* is a form folded for matching.

    Ids of forms and words differ from one corpus to the next, so no result may depend on them.
    """

    doc_ids: list[str]
    languages: list[str]  # by document
    days: list[list[str]]  # by document: none, its date, or the days of its captures
    doc_starts: Ints  # each document's first token, then the token count
    forms: list[str]
    form_ids: Ints  # by token, as are tags and flags
    tags: Bytes
    flags: Bytes
    excerpted: Places | None = None

    def __len__(self) -> int:
        return len(self.form_ids)

    def uncached(self) -> "Corpus":
        """A copy whose derived arrays, several times its own size, are freed with it."""
        copy = replace(self)
        copy._vocabulary = self._vocabulary
        return copy

    def has(self, flag: int) -> Mask:
        flagged: Mask = (self.flags & flag).astype(bool)
        return flagged

    @cached_property
    def _vocabulary(self) -> "Vocabulary":
        return Vocabulary.of(self.forms)

    @property
    def words(self) -> list[str]:
        return self._vocabulary.words

    @property
    def word_index(self) -> dict[str, int]:
        return self._vocabulary.index

    @property
    def word_hashes(self) -> Hashes:
        """By word id. Unlike ids, they are the same in every corpus."""
        return self._vocabulary.hashes

    @cached_property
    def word_ids(self) -> Ints:
        return self._vocabulary.form_words.take(self.form_ids)

    @cached_property
    def token_hashes(self) -> Hashes:
        return self.word_hashes.take(self.word_ids)

    @cached_property
    def is_word(self) -> Mask:
        return np.not_equal(self.word_ids, PUNCTUATION)

    @cached_property
    def is_content(self) -> Mask:
        return self.is_word & ~self.has(Flag.STOP)

    @cached_property
    def doc_of(self) -> Ints:
        return owners(gaps(self.doc_starts))

    @cached_property
    def sentence_starts(self) -> Ints:
        """Each sentence's first token, then the token count."""
        return np.append(np.flatnonzero(self.has(Flag.SENTENCE)), len(self))

    @cached_property
    def sentence_of(self) -> Ints:
        return owners(gaps(self.sentence_starts))

    @cached_property
    def sentence_docs(self) -> Ints:
        return owners(gaps(np.searchsorted(self.sentence_starts, self.doc_starts)))

    @cached_property
    def sentence_numbers(self) -> Ints:
        """Each sentence's place in its document."""
        firsts = np.searchsorted(self.sentence_starts, self.doc_starts[:-1])
        return np.arange(len(self.sentence_docs)) - firsts[self.sentence_docs]

    @property
    def source_sentences(self) -> Ints:
        """The same, but in an excerpt counting the sentences left out too."""
        return self.places.number

    @cached_property
    def places(self) -> Places:
        return self.excerpted or Places(
            self.sentence_numbers, self.sentences_to_end, gaps(self.doc_starts)[self.sentence_docs]
        )

    @property
    def sentences_to_end(self) -> Ints:
        """By sentence: its place from the end of its document, where the last is 1."""
        return np.bincount(self.sentence_docs)[self.sentence_docs] - self.sentence_numbers

    @cached_property
    def run_of(self) -> Ints:
        """Words share a run when no punctuation or sentence end stands between them."""
        breaks = self.has(Flag.SENTENCE) | ~self.is_word
        breaks[1:] |= ~self.is_word[:-1]
        return np.cumsum(breaks, dtype=np.int32)

    @cached_property
    def sentence_hashes(self) -> Hashes:
        starts = self.sentence_starts
        return span_hashes(self.token_hashes, starts[:-1], gaps(starts))

    @cached_property
    def first_of_its_kind(self) -> Mask:
        """By sentence: false for one whose words repeat an earlier one's."""
        first = np.zeros(len(self.sentence_hashes), bool)
        order, heads = group_hashes(self.sentence_hashes)
        first[order] = heads
        return first

    @cached_property
    def _form_lengths(self) -> Ints:
        return np.fromiter(map(len, self.forms), np.int32, len(self.forms))

    @cached_property
    def token_lengths(self) -> Ints:
        return self._form_lengths.take(self.form_ids)

    @cached_property
    def edges(self) -> Edges:
        letters = np.frombuffer("".join(self.forms).encode("utf-32-le"), "<U1")
        starts = offsets(self._form_lengths)
        return Edges(letters.take(starts[:-1]), letters.take(starts[1:] - 1))

    def forms_where(self, test: Callable[[str], object]) -> Mask:
        return each(test, self.forms).take(self.form_ids)

    def marks(self, forms: Container[str]) -> Mask:
        """The tokens that are one of these punctuation marks."""
        return self._marks_by_form(forms).take(self.form_ids)

    def written_as(self, tokens: Ints, forms: Container[str]) -> Mask:
        """The same for a few tokens."""
        return self._marks_by_form(forms).take(self.form_ids[tokens])

    def _marks_by_form(self, forms: Container[str]) -> Mask:
        listed = np.zeros(len(self.forms), bool)
        listed[[place for place in self._vocabulary.marks if self.forms[place] in forms]] = True
        return listed

    @property
    def is_handle(self) -> Mask:
        """The tokens that name an account: "@ann"."""
        return self._vocabulary.handles.take(self.form_ids)

    def among(self, words: Iterable[str], tokens: Ints | slice = slice(None)) -> Mask:
        """Which tokens are one of these words."""
        listed = np.zeros(len(self.words), bool)
        listed[self._ids_of(frozenset(words))] = True
        return listed.take(self.word_ids[tokens])

    def _ids_of(self, words: frozenset[str]) -> list[int]:
        index = self.word_index
        held = words.intersection(index) if len(index) < len(words) else filter(index.get, words)
        return list(map(index.__getitem__, held))

    def read_in(self, language: str) -> Mask:
        """The tokens of the documents to which this language's data applies."""
        own = each(language.__eq__, list(map(read_as, self.languages)))
        return own.repeat(gaps(self.doc_starts))

    def docs_where(self, trait: Callable[[Lexicon], bool]) -> Mask:
        """By document: its language has the trait."""
        having = {language for language in set(self.languages) if trait(lexicon(language))}
        return each(having.__contains__, self.languages)

    def where(self, trait: Callable[[Lexicon], bool]) -> Mask:
        """The same by token."""
        return self.docs_where(trait).repeat(gaps(self.doc_starts))

    def listed(self, kind: Callable[[Lexicon], frozenset[str]]) -> Mask:
        """The tokens of one word class, by the lexicon of each document's language."""
        languages, language_ids = number(self.languages, len(self.languages))
        if len(languages) == 1:
            return self.among(kind(lexicon(languages[0])))
        table = np.zeros((len(languages), len(self.words)), bool)
        for row, language in zip(table, languages, strict=True):
            row[self._ids_of(kind(lexicon(language)))] = True
        rows = (language_ids * len(self.words)).repeat(gaps(self.doc_starts))
        return table.take(rows + self.word_ids)

    def phrase(self, tokens: slice | Ints) -> Phrase:
        return tuple(map(self.words.__getitem__, self.word_ids[tokens].tolist()))

    def phrases(self, start: Ints, end: Ints) -> list[Phrase]:
        """Quicker than `phrase` for each."""
        words = self.phrase(ranges(start, end - start))
        return [words[first:stop] for first, stop in pairwise(offsets(end - start).tolist())]

    def text(self, start: int, end: int) -> str:
        """These tokens as written, with one space for each run of white space."""
        return self.spaced(start, end).lstrip()

    def spaced(self, start: int, end: int) -> str:
        return "".join(self.pieces(start, end))

    def pieces(self, start: int, end: int) -> list[str]:
        """Each token's form, after a space if white space comes before it."""
        forms = map(self.forms.__getitem__, self.form_ids[start:end].tolist())
        spaces = map(_SPACE_BY_FLAGS.__getitem__, self.flags[start:end].tobytes())
        return list(map(add, spaces, forms))

    def sentence(self, index: int) -> str:
        return self.text(*self.sentence_starts[index : index + 2])

    def take(self, docs: Sequence[int]) -> "Corpus":
        chosen = np.asarray(docs, np.int64)
        lengths = gaps(self.doc_starts)[chosen]
        return self._part(docs, lengths, ranges(self.doc_starts[chosen], lengths))

    def without(self, docs: Mask) -> "Corpus":
        """The other documents. For dropping a few it is quicker than `take`: the forms all stay."""
        if not docs.any():
            return self
        kept, lengths = (~docs).tolist(), gaps(self.doc_starts)
        tokens = (~docs).repeat(lengths)
        rest = Corpus(
            list(compress(self.doc_ids, kept)),
            list(compress(self.languages, kept)),
            list(compress(self.days, kept)),
            offsets(lengths[~docs]),
            self.forms,
            self.form_ids[tokens],
            self.tags[tokens],
            self.flags[tokens],
        )
        rest._vocabulary = self._vocabulary
        return rest

    def excerpt(self, sentences: Mask) -> "Corpus":
        """These sentences alone. A document with none of them is left out."""
        sizes = gaps(self.sentence_starts)[sentences]
        tokens = ranges(self.sentence_starts[:-1][sentences], sizes)
        docs, lengths = np.unique(self.sentence_docs[sentences].repeat(sizes), return_counts=True)
        part = self._part(docs.tolist(), lengths, tokens)
        part.excerpted = Places(*(column[sentences] for column in self.places))
        return part

    def _part(self, docs: Sequence[int], lengths: Ints, tokens: Ints) -> "Corpus":
        form_ids, used = self.form_ids.take(tokens), np.zeros(len(self.forms), bool)
        used[form_ids] = True
        part = Corpus(
            [self.doc_ids[doc] for doc in docs],
            [self.languages[doc] for doc in docs],
            [self.days[doc] for doc in docs],
            offsets(lengths),
            list(compress(self.forms, used.tolist())),
            (np.cumsum(used, dtype=np.int32) - 1).take(form_ids),
            self.tags.take(tokens),
            self.flags.take(tokens),
        )
        if "_vocabulary" in vars(self):
            part._vocabulary = self._vocabulary.of_forms(used)
        return part


def join(parts: Sequence[Corpus]) -> Corpus:
    if len(parts) == 1:
        return parts[0]
    firsts = offsets([len(part.forms) for part in parts]).tolist()
    forms, merged = number(chain.from_iterable(part.forms for part in parts), firsts[-1])
    no_ints, no_bytes = np.zeros(0, np.int32), np.zeros(0, np.uint8)
    form_ids = (merged[at:].take(part.form_ids) for at, part in zip(firsts, parts, strict=False))
    return Corpus(
        [doc_id for part in parts for doc_id in part.doc_ids],
        [language for part in parts for language in part.languages],
        [days for part in parts for days in part.days],
        offsets(np.concatenate([no_ints, *(gaps(p.doc_starts) for p in parts)])),
        forms,
        np.concatenate([no_ints, *form_ids]),
        np.concatenate([no_bytes, *(part.tags for part in parts)]),
        np.concatenate([no_bytes, *(part.flags for part in parts)]),
    )


def span_hashes(items: Hashes, starts: Ints, lengths: Ints) -> Hashes:
    """A hash of each of consecutive, non-empty spans. It groups spans; it never counts them."""
    weights = np.arange(1, 2 * len(items), 2) - (2 * starts).repeat(lengths)
    return np.add.reduceat(items * weights.view(np.uint64), starts)
