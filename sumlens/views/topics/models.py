"""The options and the result of a topic model."""

from typing import Annotated, Any, Literal

import msgspec
from msgspec import Meta

from sumlens.model.view import Options, Result
from sumlens.text.new_texts import NewTexts


class TopicsOptions(Options, kw_only=True):
    count: Annotated[
        Annotated[int, Meta(ge=1, le=100)] | Literal["auto"],
        Meta(description="How many topics, or auto for the elbow of the fit."),
    ] = 8
    top: Annotated[int, Meta(ge=1, le=200, description="Words for each topic.")] = 15
    seed: Annotated[int, Meta(ge=0, le=2**32, description="Another seed, another start.")] = 0
    assignments_count: Annotated[
        int, Meta(ge=0, le=10_000, description="The most documents to list with their topics.")
    ] = 5000
    apply: NewTexts = []


class TopicWord(msgspec.Struct):
    word: str
    display: str
    weight: float  # its chance in the topic


class TypicalDocument(msgspec.Struct):
    doc_id: str
    share: float
    doc_details: dict[str, Any]
    first_words: str  # of what was read: with a search, its passages


class Topic(msgspec.Struct):
    label: str
    weight: float
    words: list[TopicWord]
    documents: list[TypicalDocument]
    doc_ids: list[str]  # the sampled documents in which it is the largest topic


class Assignment(msgspec.Struct):
    doc_id: str
    topic: int | None  # its place in `topics`; none for a text without a known term
    mixture: list[float]


class AppliedTopics(msgspec.Struct):
    id: str
    topic: int | None
    mixture: list[float]


class Period(msgspec.Struct):
    period: str
    documents: int
    shares: list[float]


class CurvePoint(msgspec.Struct):
    count: int
    log_likelihood: float


class Topics(Result, kw_only=True):
    topics: list[Topic] = []
    assignments: list[Assignment] = []
    timeline: list[Period] = []
    curve: list[CurvePoint] = []
    applied: list[AppliedTopics] = []
    params: TopicsOptions
