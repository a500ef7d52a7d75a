"""Analyse texts. What a document becomes never depends on the others in its batch."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import chain
from typing import Protocol, TypeVar

import numpy as np

from sumlens.analysis.arrays import Mask, each, number, offsets, ranges, run_sums
from sumlens.analysis.chunks import number_chunks
from sumlens.analysis.corpus import Corpus, Flag
from sumlens.analysis.invisible import visible
from sumlens.analysis.languages.detection import detect_language, language_code
from sumlens.analysis.languages.lexicon import read_as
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
    corpus = _tokenize(documents, splitter)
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
        needed = (run_sums(only, corpus.sentence_starts) > 0).take(corpus.sentence_of)
    for language in filter(tagger.has_tagger, set(map(read_as, corpus.languages))):
        chosen = corpus.read_in(language) & needed
        if chosen.any():
            form_ids = corpus.form_ids[chosen].astype(np.int32, copy=False)
            starts = corpus.has(Flag.SENTENCE)[chosen]
            wanted = None if only is None else only[chosen]
            corpus.tags[chosen] = tagger.tag(corpus.forms, form_ids, starts, wanted, language)


def _tokenize(documents: Sequence[Text], splitter: Splitter) -> Corpus:
    texts = [visible(document.text) for document in documents]
    # Each distinct chunk is tokenized once: most of a text is chunks seen before.
    blocks = [[_spaced(block) for block in splitter.blocks(text)] for text in texts]
    block_bytes = offsets([len(block) + 1 for block in chain.from_iterable(blocks)])
    distinct_chunks, chunk_ids, chunk_bytes = number_chunks(b" ".join(chain.from_iterable(blocks)))
    paragraph_chunks = np.searchsorted(chunk_bytes, block_bytes)
    doc_chunks = paragraph_chunks[offsets(list(map(len, blocks)))]
    split = splitter.tokens(distinct_chunks)
    sizes = np.fromiter(map(len, split), np.int64, len(split))
    firsts = offsets(sizes)
    forms, split_form_ids = number(chain.from_iterable(split), firsts[-1])
    form_ids = split_form_ids[ranges(firsts[chunk_ids], sizes[chunk_ids])]

    form_flags = (
        each(lambda form: form[0].isupper(), forms) * Flag.CAPITAL
        + each(_is_number, forms) * Flag.NUMBER
        + each(END_MARKS.__contains__, forms) * Flag.END_MARK
    )
    # One spare slot takes the marks of empty paragraphs at the very end.
    flags = np.append(form_flags.astype(np.uint8).take(form_ids), np.uint8(0))
    chunk_starts = offsets(sizes[chunk_ids])
    flags[chunk_starts] |= np.uint8(Flag.SPACE)
    flags[chunk_starts[paragraph_chunks]] |= np.uint8(Flag.PARAGRAPH)
    return Corpus(
        [document.id for document in documents],
        list(map(_language_of, documents, texts)),
        [document.days for document in documents],
        chunk_starts[doc_chunks],
        forms,
        form_ids.astype(np.int32),
        np.zeros(len(form_ids), np.uint8),
        flags[:-1],
    )


def _language_of(document: Text, text: str) -> str:
    return language_code(document.language or "") or detect_language(text)


def _spaced(paragraph: str) -> bytes:
    """With no white space but the plain one, the only kind that is printable."""
    return (paragraph if paragraph.isprintable() else " ".join(paragraph.split())).encode()


def _is_number(form: str) -> bool:
    return not form[0].isalpha() and form[-1:].replace("%", "0").isdigit()


def _set(corpus: Corpus, flag: int, tokens: Mask) -> None:
    corpus.flags |= tokens.view(np.uint8) * flag
