"""Query DSL for selections and phrases."""

import re
from calendar import monthrange
from datetime import date
from typing import NamedTuple

from sumlens.analysis.corpus import Phrase
from sumlens.analysis.shingles import bigram_shingles, implied_shingles, phrase_terms
from sumlens.analysis.tokenizer import words_of
from sumlens.errors import InvalidInput
from sumlens.selection import Selection
from sumlens.store.cluster import Json
from sumlens.store.collection import Collection
from sumlens.store.records import facet_value
from sumlens.store.search_syntax import search_query

MAX_PHRASE_WORDS = 50
MAX_FILTER_VALUES = 10_000
_NEWEST: Json = {"bool": {"must_not": {"term": {"superseded": True}}}}
_PERIOD = re.compile(r"(\d{4})(?:-(\d\d?)(?:-(\d\d?))?)?", re.ASCII)


class SubsetQuery(NamedTuple):
    search: list[Json]  # the clauses that give relevance
    filters: list[Json]
    dates: list[Json]
    versions: list[Json]

    @property
    def clauses(self) -> list[Json]:
        return [*self.search, *self.filters, *self.dates, *self.versions]


def all_of(clauses: list[Json]) -> Json:
    return {"bool": {"filter": clauses}}


def subset_query(collection: Collection, selection: Selection) -> SubsetQuery:
    filters: list[Json] = [
        {"terms": {field: values}} for field, values in _filters(collection, selection).items()
    ]
    filters += [phrase_query(parse_phrase(phrase)) for phrase in selection.phrases]
    if selection.ids is not None:
        filters.append({"terms": {"id": list(map(str, selection.ids))}})
    search = [search_query(selection.q)] if selection.q.strip() else []
    days = day_range(selection)
    dates: list[Json] = [{"range": {"days": days}}] if days else []
    return SubsetQuery(search, filters, dates, [_NEWEST] * (selection.chosen_captures == "newest"))


def phrase_query(phrase: Phrase) -> Json:
    shingles: list[Json] = [{"term": {"shingles": term}} for term in implied_shingles(phrase)]
    if len(phrase) == 2 and shingles:
        return shingles[0]
    adjacent = {"match_phrase": {"words": phrase_terms(phrase)}}
    # A shingle is much rarer than its words, so positions are read for few documents.
    return all_of([*shingles[:2], adjacent]) if shingles else adjacent


def bigram_query(bigram: Phrase) -> Json:
    return {"bool": {"should": [{"term": {"shingles": term}} for term in bigram_shingles(bigram)]}}


def parse_phrase(text: str) -> Phrase:
    phrase = words_of(text[: 100 * MAX_PHRASE_WORDS])
    if not 0 < len(phrase) <= MAX_PHRASE_WORDS:
        raise InvalidInput(
            f"The phrase {text[:80]!r} has {len(phrase)} words.",
            f"Give from 1 to {MAX_PHRASE_WORDS}.",
            "phrase",
        )
    return phrase


def _filters(collection: Collection, selection: Selection) -> dict[str, list[str]]:
    if isinstance(selection.filter, dict):
        given = list(selection.filter.items())
    else:
        given = [_split_filter(collection, item) for item in selection.filter]
    filters: dict[str, list[str]] = {}
    for field, values in given:
        listed = values if isinstance(values, list) else [values]
        accepted = filters.setdefault(collection.facet(field, "filter"), [])
        accepted += map(facet_value, listed)
        if len(accepted) > MAX_FILTER_VALUES:
            raise InvalidInput(
                f"The filter on {field!r} has over {MAX_FILTER_VALUES:,} values.",
                "Use fewer.",
                "filter",
            )
    return filters


def _split_filter(collection: Collection, item: str) -> tuple[str, str]:
    if ":" not in item:
        raise InvalidInput(
            f"The filter {item[:80]!r} names no field.", "Write it as FIELD:VALUE.", "filter"
        )
    # Both a field's name ("dc:creator") and its value may hold colons.
    named = [field for field in collection.fields if item.startswith(f"{field}:")]
    field = max(named, key=len, default=item.partition(":")[0])
    return field, item[len(field) + 1 :]


def day_range(selection: Selection) -> dict[str, str]:
    days = {}
    if selection.from_:
        days["gte"] = _period(selection.from_, "from")[0]
    if selection.to:
        days["lte"] = _period(selection.to, "to")[1]
    if len(days) == 2 and days["gte"] > days["lte"]:
        raise InvalidInput(
            f"The period starts ({selection.from_}) after it ends ({selection.to}).",
            "Swap `from` and `to`.",
            "from",
        )
    return days


def _period(text: str, parameter: str) -> tuple[str, str]:
    """The first and last day of a year, month or day."""
    try:
        if not (parts := _PERIOD.fullmatch(text.strip())):
            raise ValueError(text)
        year, first_month, last_month = int(parts[1]), int(parts[2] or 1), int(parts[2] or 12)
        first = date(year, first_month, int(parts[3] or 1))
        last = date(year, last_month, int(parts[3] or monthrange(year, last_month)[1]))
    except ValueError:
        raise InvalidInput(
            f"{text[:40]!r} is not a date.",
            "Give a year, month or day: 2017, 2017-08 or 2017-08-25.",
            parameter,
        ) from None
    return first.isoformat(), last.isoformat()
