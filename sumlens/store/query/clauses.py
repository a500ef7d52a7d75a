"""Query DSL for selections and phrases."""

from collections.abc import Iterable
from typing import NamedTuple, Protocol

from sumlens.analysis.corpus import Phrase
from sumlens.analysis.shingles import bigram_shingles, implied_shingles, phrase_terms
from sumlens.analysis.tokenizer import words_of
from sumlens.errors import InvalidInput
from sumlens.model.document import facet_value
from sumlens.model.periods import ALL_TIME, days_of
from sumlens.model.scalars import scalar_of
from sumlens.model.search import AllOf, Search, Text, joined, sought_by
from sumlens.model.selection import Filters, Selection, nothing_to_rank
from sumlens.store.client.cluster import Json
from sumlens.store.query.dsl import checked_query
from sumlens.store.query.layout import Field, Layout, read_buckets
from sumlens.store.query.ranges import number_in, range_queries
from sumlens.store.query.search_syntax import search_in, search_query, text_match
from sumlens.store.query.text_clauses import scoring, sought_in

MAX_PHRASE_WORDS = 50
MAX_FILTER_VALUES = 10_000
_NEWEST: Json = {"bool": {"must_not": {"term": {"superseded": True}}}}


class Searchable(Protocol):
    @property
    def layout(self) -> Layout: ...

    def search(self, body: Json) -> Json: ...

    def searches(self, bodies: Iterable[Json]) -> list[Json]: ...


class SubsetQuery(NamedTuple):
    search: list[Json]  # the clauses that give relevance
    filters: list[Json]
    dates: list[Json]
    versions: list[Json]
    phrases: list[Json]  # they narrow what `cut` leaves
    leading: int  # how many phrases are among `filters` instead, as the search that is cut
    boosts: list[Json]  # they give relevance to all phrases
    sought: Search | None  # what the text is searched for
    cut: list[Json]  # it leaves the best hits

    @property
    def widest(self) -> list[Json]:
        """The clauses that hold whatever the dates, the versions and the cut."""
        return [*self.search, *self.filters, *self.phrases]

    @property
    def clauses(self) -> list[Json]:
        return [*self.widest, *self.dates, *self.versions, *self.cut]

    def before_cut(self) -> "SubsetQuery":
        """What `best` ranks. Further phrases are left out, so that a click finds its count."""
        return self._replace(phrases=[], boosts=self.boosts[: self.leading])

    def by_relevance(self, *optional: Json) -> Json:
        # With no other clause, one of `should` would have to match.
        filters = self._replace(search=[]).clauses or [{"match_all": {}}]
        should = [*self.boosts, *optional]
        return {"bool": {"must": self.search, "filter": filters, "should": should}}


def all_of(clauses: list[Json]) -> Json:
    return {"bool": {"filter": clauses}}


def none_of(clause: Json) -> Json:
    return {"bool": {"must_not": clause}}


def counting(clauses: list[Json]) -> Json:
    """A search for the exact total alone."""
    return {"size": 0, "track_total_hits": True, "query": all_of(clauses)}


def subset_query(collection: Searchable, selection: Selection) -> SubsetQuery:
    layout = collection.layout
    filters = _facet_queries(collection, selection.filter, "filter")
    filters += map(none_of, _facet_queries(collection, selection.exclude, "exclude"))
    filters += range_queries(layout, selection.ranges)
    phrases = [written_phrase_query(layout, phrase) for phrase in selection.phrases]
    if selection.ids is not None:
        filters.append(layout.ids_query(filter(None, map(str, selection.ids))))
    search, sought = [], []
    if selection.q.strip():
        parsed = search_in(selection.q, layout)
        search.append(search_query(parsed, layout))
        sought.append(sought_by(parsed))
    if selection.query is not None:
        checked = checked_query(selection.query, layout)
        search.append(scoring(checked, layout))
        sought.append(sought_in(checked, layout))
    leading = int(bool(selection.best) and not any(sought))
    if leading and not phrases:
        raise nothing_to_rank("`q`, `phrase` or `query`")
    filters += phrases[:leading]
    sought += [sought_by(Text(phrase, quoted=True)) for phrase in selection.phrases]
    boosts = [text_match(phrase, layout) for phrase in selection.phrases]
    dates = []
    if selection.from_ or selection.to:
        dates.append(period_query(layout, *selection.period, selection))
    newest = layout.own and selection.chosen_captures == "newest"
    return SubsetQuery(
        search,
        filters,
        dates,
        [_NEWEST] * newest,
        phrases[leading:],
        leading,
        boosts,
        joined(AllOf, sought),
        cut=[],
    )


def days_query(field: Field, first: str, last: str) -> Json:
    edges = {"gte": first, "lte": last}
    given = {edge: day for edge, day in edges.items() if day not in ALL_TIME}
    return field.query("range", given | {"format": "strict_date"})


def counts_once(layout: Layout, selection: Selection) -> bool:
    """Whether a web page counts only on the day of its first capture."""
    return layout.own and selection.captures == "first"


def period_query(layout: Layout, first: str, last: str, selection: Selection) -> Json:
    """The documents that count in these days."""
    field = layout.dates("from")
    within = days_query(field, first, last)
    if not counts_once(layout, selection) or first == ALL_TIME[0]:
        return within
    earlier = field.query("range", {"lt": first, "format": "strict_date"})
    return {"bool": {"filter": within, "must_not": earlier}}


def any_of(clauses: list[Json]) -> Json:
    return {"bool": {"should": clauses}} if clauses else {"match_none": {}}


def facet_query(field: Field, values: list[str], parameter: str = "filter") -> Json:
    if field.kind == "date":
        return any_of([days_query(field, *days_of(value, parameter)) for value in values])
    if field.kind == "number":
        return field.query("terms", [number_in(value, parameter) for value in values])
    return field.query("terms", values)


def written_phrase_query(layout: Layout, text: str, parameter: str = "phrase") -> Json:
    phrase = parse_phrase(text, parameter)
    return phrase_query(phrase) if layout.own else layout.searched[0].query("match_phrase", text)


def phrase_query(phrase: Phrase, one_clause: bool = False) -> Json:
    shingles: list[Json] = [{"term": {"shingles": term}} for term in implied_shingles(phrase)]
    if len(phrase) == 2 and shingles:
        return shingles[0]
    adjacent = {"match_phrase": {"words": phrase_terms(phrase)}}
    # A shingle is much rarer than its words, so positions are read for few documents.
    return all_of([*shingles[:2], adjacent]) if shingles and not one_clause else adjacent


def bigram_query(bigram: Phrase) -> Json:
    return {"bool": {"should": [{"term": {"shingles": term}} for term in bigram_shingles(bigram)]}}


def parse_phrase(text: str, parameter: str = "phrase") -> Phrase:
    phrase = words_of(text) if len(text) <= 100 * MAX_PHRASE_WORDS else text.split()
    if not 0 < len(phrase) <= MAX_PHRASE_WORDS or isinstance(phrase, list):
        raise InvalidInput(
            f"The phrase {text[:80]!r} has {len(phrase)} words.",
            f"Give from 1 to {MAX_PHRASE_WORDS}, of ordinary length.",
            parameter,
        )
    return phrase


def _facet_queries(collection: Searchable, chosen: Filters, parameter: str) -> list[Json]:
    """One for each field that is named."""
    return [
        facet_query(field, _as_stored(collection, field, values), parameter)
        for field, values in _values_by_field(collection.layout, chosen, parameter).items()
    ]


def _values_by_field(layout: Layout, chosen: Filters, parameter: str) -> dict[Field, list[str]]:
    given: Iterable[tuple[str, object]]
    if isinstance(chosen, dict):
        given = chosen.items()
    else:  # lazily, so that too long a list is refused before it is all read
        given = (_split_filter(layout, item, parameter) for item in chosen)
    filters: dict[Field, list[str]] = {}
    for name, values in given:
        field = layout.facet(name, parameter)
        accepted = filters.setdefault(field, [])
        listed = values if isinstance(values, list) else [values]
        accepted += map(facet_value if layout.own else _as_given, listed)
        most = 100 if field.kind == "date" else MAX_FILTER_VALUES
        if len(accepted) > most:
            raise InvalidInput(
                f"The filter on {name!r} has over {most:,} values.", "Use fewer.", parameter
            )
    return filters


def _as_stored(collection: Searchable, field: Field, values: list[str]) -> list[str]:
    """A table's TRUE and 5.0 are stored as true and 5; the same strings in JSON are not."""
    if not collection.layout.own or field.kind == "number":
        return values
    stored = {value: facet_value(scalar_of(value)) for value in values}
    if unsure := [value for value in stored if stored[value] != value]:
        held = field.buckets("terms", {"include": unsure, "size": len(unsure)})
        found = collection.search({"size": 0, "aggs": {"held": held}})["aggregations"]["held"]
        stored |= {value: value for value, _ in read_buckets(found)}
    return list(stored.values())


def _as_given(value: object) -> str:
    return value if isinstance(value, str) else facet_value(value)


def _split_filter(layout: Layout, item: str, parameter: str) -> tuple[str, str]:
    if ":" not in item:
        raise InvalidInput(
            f"The filter {item[:80]!r} names no field.", "Write it as FIELD:VALUE.", parameter
        )
    # Both a field's name ("dc:creator") and its value may hold colons.
    named = [field for field in layout.facets if item.startswith(f"{field}:")]
    field = max(named, key=len, default=item.partition(":")[0])
    return field, item[len(field) + 1 :]
