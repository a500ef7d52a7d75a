"""A user's own rules for tokens and sentences, for documents that are not indexed."""

from itertools import pairwise
from typing import Annotated, Literal

import msgspec
import numpy as np
from msgspec import Meta

from sumlens.analysis.arrays import Ints
from sumlens.analysis.paragraphs import paragraphs
from sumlens.analysis.patterns import UserPattern
from sumlens.analysis.tokenizer import split_chunk

_PLAIN_SENTENCE_END = r"[.?!]\s|\n"


class Splitting(msgspec.Struct, kw_only=True):
    token_pattern: Annotated[
        str,
        Meta(max_length=500, description="A regular expression: only its matches make n-grams."),
    ] = ""
    sentence_pattern: Annotated[
        str, Meta(max_length=500, description="A regular expression that ends a sentence.")
    ] = ""
    sentence_tokenizer: Annotated[
        Literal["ssplit", "regex"] | None,
        Meta(
            description="ssplit: the built-in rules. regex: sentence_pattern, or . ? ! and lines."
        ),
    ] = None


class Splitter:
    def __init__(self, rules: Splitting) -> None:
        token = rules.token_pattern
        self._token = UserPattern("token_pattern", token) if token else None
        pattern = "" if rules.sentence_tokenizer == "ssplit" else rules.sentence_pattern
        if rules.sentence_tokenizer == "regex":
            pattern = pattern or _PLAIN_SENTENCE_END
        self._sentence = UserPattern("sentence_pattern", pattern) if pattern else None
        self.has_token_pattern = self._token is not None
        self.blocks_are_sentences = self._sentence is not None
        self.name = pattern or "sumlens"

    def blocks(self, text: str) -> list[str]:
        if self._sentence is None:
            return paragraphs(text)
        ends = [end for _, end in self._sentence.spans(text)]
        return [text[start:end] for start, end in pairwise([0, *ends, len(text)])]

    def tokens(self, chunks: list[str]) -> tuple[list[str], Ints]:
        """All their tokens, and where each chunk's start. A list for each would busy the GC."""
        pattern = self._token
        split = (lambda chunk: _cut(chunk, pattern.spans(chunk))) if pattern else split_chunk
        tokens: list[str] = []
        starts = [0]
        for chunk in chunks:
            tokens += split(chunk)
            starts.append(len(tokens))
        return tokens, np.array(starts)

    def is_token(self, form: str) -> bool:
        return self._token is None or self._token.spans(form) == [(0, len(form))]


def _cut(chunk: str, matches: list[tuple[int, int]]) -> list[str]:
    """The matches, and what lies between them as the built-in tokenizer cuts it."""
    tokens, done = [], 0
    for start, end in matches:
        tokens += [*split_chunk(chunk[done:start]), chunk[start:end]]
        done = end
    return tokens + split_chunk(chunk[done:])


BUILT_IN = Splitter(Splitting())
