"""Texts to which something learned from a subset is applied."""

from typing import Annotated

import msgspec
from msgspec import Meta

from sumlens.analysis.corpus import Corpus, join
from sumlens.analysis.pipeline import analyze_documents
from sumlens.errors import TooLarge
from sumlens.model.document import Document

_MOST_CHARACTERS = 5_000_000


class NewText(msgspec.Struct):
    text: str
    id: str | int | None = None


NewTexts = Annotated[
    list[NewText | str],
    Meta(max_length=10_000, description="A new text to apply the result to."),
]


def with_new_texts(corpus: Corpus, texts: list[NewText | str]) -> Corpus:
    """The corpus, then the texts. A text without an id has its place in the list."""
    if not texts:
        return corpus
    given = [NewText(text) if isinstance(text, str) else text for text in texts]
    if sum(len(each.text) for each in given) > _MOST_CHARACTERS:
        raise TooLarge(
            f"The texts have over {_MOST_CHARACTERS:,} characters.", "Send fewer.", "apply"
        )
    documents = [
        Document(str(place if each.id is None else each.id), each.text)
        for place, each in enumerate(given)
    ]
    return join([corpus, analyze_documents(documents)])
