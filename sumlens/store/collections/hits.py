"""Read a document, its details or its tokens from a search hit."""

from typing import Any

import msgspec
import pybase64

from sumlens.analysis import stored
from sumlens.analysis.corpus import Corpus
from sumlens.model.captures import replay_url
from sumlens.model.document import Document, fingerprint
from sumlens.model.periods import ALL_TIME, day_of
from sumlens.model.selection import Selection
from sumlens.store.client.cluster import Json

DETAILS = [name for name in Document.__struct_fields__ if name != "text"]
_LINKED = 100  # other captures, those around the one shown. A front page may have thousands


def document_of(hit: Json) -> Document:
    return msgspec.convert({"text": ""} | hit["_source"], Document)


def document_as_given(hit: Json) -> Document:
    """A language that was detected is detected again, and the fingerprint stays the same."""
    document = document_of(hit)
    undetected = msgspec.structs.replace(document, language=None)
    return undetected if [fingerprint(undetected)] == hit["fields"]["fingerprint"] else document


def details_of(hit: Json, replay: str | None, selection: Selection) -> dict[str, Any]:
    """An archived page is shown as its last capture in the period, or else as its very last."""
    document = document_of(hit)
    details, url, captures = document.details(), document.url, document.captures
    if not captures:
        return details

    def link(capture: str) -> dict[str, str]:
        return {"replay_url": replay_url(replay, url, capture)} if replay and url else {}

    period = selection.period
    counted = captures[:1] if selection.captures == "first" else captures
    within = [capture for capture in counted if period[0] <= day_of(capture) <= period[1]]
    shown = (within or captures)[-1]
    if len(captures) > 1:
        start = max(min(captures.index(shown) - _LINKED // 2, len(captures) - _LINKED - 1), 0)
        others = [each for each in captures[start : start + _LINKED + 1] if each != shown]
        details["shown_capture"] = shown
        details["other_captures"] = [{"date": each} | link(each) for each in others]
        if within and period != ALL_TIME:
            details["date"] = shown
    return details | link(shown)


def corpus_of(hits: list[Json]) -> Corpus:
    # OpenSearch leaves the padding off.
    encoded = (hit["fields"]["tokens"][0] for hit in hits)
    return stored.decode(pybase64.b64decode(text + "=" * (-len(text) % 4)) for text in encoded)
