"""Analyse texts. What a document becomes never depends on the others in its batch."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import chain
from typing import Protocol, TypeVar

import numpy as np

from sumlens.analysis.arrays import Bytes, Ints, Mask, each, gaps, number, offsets, ranges, run_sums
from sumlens.analysis.chunks import number_chunks
from sumlens.analysis.corpus import Corpus, Flag, join
from sumlens.analysis.invisible import visible
from sumlens.analysis.language_detection import detect_language, language_code
from sumlens.analysis.lexicon import read_as
from sumlens.analysis.long_texts import PIECE_CHARACTERS, cut_text
from sumlens.analysis.sentences import END_MARKS, sentence_starts
from sumlens.analysis.splitting import BUILT_IN, Splitter
from sumlens.analysis.stopwords import also_nouns, headlines, stop_tokens
from sumlens.analysis.tagging import tagger
from sumlens.iterating import in_batches

T = TypeVar("T")

BATCH_CHARACTERS = 2_000_000
BATCH_DOCUMENTS = 5000


class Text(Protocol):
    """What analysis needs of a document."""

    id: str
    text: str
    language: str | None

    @property
    def days(self) -> list[str]: ...


def batches(items: Iterable[T], characters: Callable[[T], int]) -> Iterator[list[T]]:
    """Groups large enough to share the work on each distinct form, and small in memory."""
    return in_batches(items, characters, BATCH_DOCUMENTS, BATCH_CHARACTERS)


def analyze_documents(
    documents: Sequence[Text], splitter: Splitter = BUILT_IN, all_tags: bool = True
) -> Corpus:
    """Tokens, sentences, tags and stopwords. A language that is not given is detected.

    Without `all_tags`, only the stopwords that depend on their tags are sure to have one.
    """
    if all(len(document.text) <= PIECE_CHARACTERS for document in documents):
        texts = [visible(document.text) for document in documents]
        corpus = _analyze(texts, list(map(_language_of, documents, texts)), splitter, all_tags)
    else:
        corpus = _analyze_in_pieces(documents, splitter, all_tags)
    corpus.doc_ids = [document.id for document in documents]
    corpus.days = [document.days for document in documents]
    return corpus


def _analyze_in_pieces(documents: Sequence[Text], splitter: Splitter, all_tags: bool) -> Corpus:
    shown = (d.text if len(d.text) > PIECE_CHARACTERS else visible(d.text) for d in documents)
    languages = list(map(_language_of, documents, shown))
    pieces = ((at, piece) for at, each in enumerate(documents) for piece in cut_text(each.text))
    parts, docs = [], []
    for batch in in_batches(pieces, lambda p: len(p[1]), BATCH_DOCUMENTS, PIECE_CHARACTERS // 2):
        texts, own = [visible(piece) for _, piece in batch], [languages[at] for at, _ in batch]
        parts.append(replace(_analyze(texts, own, splitter, all_tags)))  # without derived arrays
        docs += [at for at, _ in batch]
    corpus = join(parts)
    corpus.doc_starts = corpus.doc_starts[np.searchsorted(docs, range(len(documents) + 1))]
    corpus.languages = languages
    return corpus


def _analyze(texts: list[str], languages: list[str], splitter: Splitter, all_tags: bool) -> Corpus:
    corpus = _tokenize(texts, languages, splitter)
    corpus.flags |= _form_flags(corpus).take(corpus.form_ids)
    listed_stop = corpus.listed(lambda lexicon: lexicon.stopwords)
    if splitter.blocks_are_sentences:
        _set(corpus, Flag.SENTENCE, corpus.has(Flag.PARAGRAPH))
    else:
        _set(corpus, Flag.SENTENCE, sentence_starts(corpus, listed_stop))
    _set(corpus, Flag.HEADLINE, headlines(corpus))
    _tag(corpus, None if all_tags else also_nouns(corpus))
    _set(corpus, Flag.STOP, stop_tokens(corpus, listed_stop))
    if splitter.has_token_pattern:
        _set(corpus, Flag.STOP, ~corpus.forms_where(splitter.is_token))
    return corpus


def with_all_tags(corpus: Corpus) -> Corpus:
    _tag(corpus, None)
    return corpus


def _tag(corpus: Corpus, only: Mask | None) -> None:
    needed: Mask | bool = True
    if only is not None:
        needed = (run_sums(only, corpus.sentence_starts) > 0).repeat(gaps(corpus.sentence_starts))
    for language in filter(tagger.has_tagger, set(map(read_as, corpus.languages))):
        chosen = corpus.read_in(language) & needed
        if chosen.any():
            form_ids = corpus.form_ids[chosen].astype(np.int32, copy=False)
            starts = corpus.has(Flag.SENTENCE)[chosen]
            wanted = None if only is None else only[chosen]
            corpus.tags[chosen] = tagger.tag(corpus.forms, form_ids, starts, wanted, language)


def _tokenize(texts: list[str], languages: list[str], splitter: Splitter) -> Corpus:
    """Its documents have no ids or days yet."""
    # Each distinct chunk is tokenized once: most of a text is chunks seen before.
    blocks = [[_spaced(block) for block in splitter.blocks(text)] for text in texts]
    block_bytes = offsets([len(block) + 1 for block in chain.from_iterable(blocks)])
    distinct_chunks, chunk_ids, chunk_bytes = number_chunks(b" ".join(chain.from_iterable(blocks)))
    paragraph_chunks = np.searchsorted(chunk_bytes, block_bytes)
    doc_chunks = paragraph_chunks[offsets(list(map(len, blocks)))]
    tokens, firsts = splitter.tokens(distinct_chunks)
    forms, split_form_ids = number(tokens, len(tokens))
    sizes = gaps(firsts).take(chunk_ids)
    form_ids = split_form_ids.astype(np.int32).take(ranges(firsts.take(chunk_ids), sizes))

    # One spare slot takes the marks of empty paragraphs at the very end.
    flags = np.zeros(len(form_ids) + 1, np.uint8)
    chunk_starts = offsets(sizes)
    flags[chunk_starts] |= np.uint8(Flag.SPACE)
    flags[chunk_starts[paragraph_chunks]] |= np.uint8(Flag.PARAGRAPH)
    return Corpus(
        [""] * len(texts),
        languages,
        [[]] * len(texts),
        chunk_starts[doc_chunks],
        forms,
        form_ids,
        np.zeros(len(form_ids), np.uint8),
        flags[:-1],
    )


def _language_of(document: Text, text: str) -> str:
    return language_code(document.language or "") or detect_language(text)


def _spaced(paragraph: str) -> bytes:
    """With no white space but the plain one, the only kind that is printable."""
    return (paragraph if paragraph.isprintable() else " ".join(paragraph.split())).encode()


def _form_flags(corpus: Corpus) -> Bytes:
    first, last = corpus.edges
    number = ~np.strings.isalpha(first) & (np.strings.isdigit(last) | (last == "%"))
    flags: Ints = (
        np.strings.isupper(first) * Flag.CAPITAL
        + number * Flag.NUMBER
        + each(END_MARKS.__contains__, corpus.forms) * Flag.END_MARK
    )
    return flags.astype(np.uint8)


def _set(corpus: Corpus, flag: int, tokens: Mask) -> None:
    corpus.flags |= tokens.view(np.uint8) * flag
