"""The options and the result of the events view."""

from typing import Annotated, Literal

import msgspec
from msgspec import Meta

from sumlens.model.view import Options, Result

Unit = Literal["day", "week", "month", "year"]


class EventsOptions(Options, kw_only=True):
    top: Annotated[int, Meta(ge=1, le=50, description="The most events to return.")] = 20
    interval: Annotated[
        Unit | None, Meta(description="An event is made of whole ones. Default: to fit the dates.")
    ] = None


class EventPhrase(msgspec.Struct):
    ngram: str
    display: str
    term_freq: int  # the documents of the event's period that have it


class EventSentence(msgspec.Struct):
    sentence: str
    doc_id: str


class Event(msgspec.Struct, rename={"from_": "from"}):
    from_: str
    to: str
    documents: int  # all that the subset has in these days
    phrases: list[EventPhrase]  # the first names the event
    sentence: EventSentence
    rank: int  # 1 for the strongest


class Events(Result, kw_only=True):
    interval: Unit
    events: list[Event]
    params: EventsOptions
