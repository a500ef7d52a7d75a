"""Turn all the rows of one file into documents, with what only the whole file can tell."""

from collections.abc import Iterable, Iterator
from functools import lru_cache, partial
from itertools import chain

from sumlens.indexer.items import Failure, Item, Noted, Skipped
from sumlens.indexer.streams.source import Source, Unreadable
from sumlens.indexer.tables.columns import (
    NO_COLUMN,
    NoColumns,
    NoText,
    find_columns,
    flagged,
    folded,
    listed,
    no_text,
    not_found,
    text_rank,
)
from sumlens.indexer.tables.date_columns import best_dates, hold_dates
from sumlens.indexer.tables.dates import Order, possible_orders
from sumlens.indexer.tables.nesting import dotted_names, unnested
from sumlens.indexer.tables.platforms import is_notice, records_in
from sumlens.indexer.tables.records import BadRecord, RecordReader, Row, fields_of
from sumlens.iterating import in_batches, spooled, until_error

Entry = Row | Failure | Skipped | Noted
_MOST_WITHOUT_TEXT = 1000
_BATCH_ROWS = 200
_BATCH_CHARACTERS = 1_000_000


def read_rows(source: Source, *tables: Iterable[Entry]) -> Iterator[Item]:
    if not source.options.date_field:
        tables = tuple(_with_date_column(iter(table)) for table in tables)
    entries = chain(*tables)
    reader = RecordReader(source.name, source.options)
    given = source.options.date_order
    ordered = ((entry, given) for entry in entries) if given else _with_order(entries)
    for entry, order in ordered:
        if isinstance(entry, Row):
            yield from reader.read_row(entry, order)
        else:
            yield entry


def rows_of_records(
    source: Source, records: Iterable[tuple[str, object] | Failure | Noted]
) -> Iterator[Entry]:
    """Records name their own fields, yet a fault that they all share is told once."""
    find = lru_cache(256)(partial(find_columns, options=source.options, sparse=True))
    flags = flagged(source.options)
    unmet = {role: name for role, name in flags.items() if name != NO_COLUMN}
    first: tuple[str, ...] = ()  # the names in the first record that has a text
    text_name = ""
    held: list[Failure] = []  # records without a text, before that one
    for record in _unpaged(records, source.options.text_field):
        if isinstance(record, Failure | Noted):
            yield record
            continue
        place, value = record
        try:
            fields = unnested(fields_of(value), flags)
            columns = find(tuple(fields))
        except BadRecord as error:
            yield Failure(source.name, place, str(error))
        except NoText:
            if is_notice(fields):
                yield Skipped("notice between records")
                continue
            names, wanted = dotted_names(fields), flags.get("text")
            reason = not_found("text", wanted, names) if wanted else no_text(names)
            held.append(Failure(source.name, place, reason))
            if first:
                yield held.pop()
            elif len(held) == _MOST_WITHOUT_TEXT:
                break
        except NoColumns as error:
            yield from held
            raise Unreadable(f"Reading stopped at {place}. {error}" if first else error) from None
        else:
            if not first:
                first, text_name = tuple(fields), columns["text"]
                yield from held
                held.clear()
            name = columns["text"]
            if text_rank(name) not in (0, 1) and folded(name) != folded(text_name):
                # Where a body is missing, a description must not quietly stand in for it.
                reason = f'It has no "{text_name}" field, as earlier records do. Rename its text.'
                yield Failure(source.name, place, reason)
                continue
            unmet = {role: name for role, name in unmet.items() if role not in columns}
            yield Row(fields, columns, place)
    if held:
        raise Unreadable(held[0].reason)
    if first and unmet:
        raise Unreadable(not_found(*unmet.popitem(), first))


def _unpaged(
    records: Iterable[tuple[str, object] | Failure | Noted], text_field: str
) -> Iterator[tuple[str, object] | Failure | Noted]:
    for record in records:
        if isinstance(record, Failure | Noted):
            yield record
        else:
            yield from ((record[0], each) for each in records_in(record[1], text_field))


def _with_date_column(entries: Iterator[Entry]) -> Iterator[Entry]:
    """Where none is named as the date, the one column that holds dates is taken.

    Each column is judged by the first batch in which it has values.
    """
    verdicts: dict[str, bool] = {}
    dated: list[str] = []
    with until_error(entries) as good:
        for batch in in_batches(good, _characters, _BATCH_ROWS, _BATCH_CHARACTERS):
            rows = [entry for entry in batch if isinstance(entry, Row)]
            if not dated and any("date" in row.columns for row in rows):
                yield from chain(batch, good)
                return
            if not dated:
                verdicts |= hold_dates(
                    (name, value)
                    for row in rows
                    for name, value in row.fields.items()
                    if name not in verdicts and name not in row.columns.values()
                )
                dated = best_dates(verdicts)
            for entry in batch:
                if len(dated) == 1 and isinstance(entry, Row):
                    yield entry._replace(columns={"date": dated[0]} | entry.columns)
                else:
                    yield entry
    if len(dated) == 1:
        yield Noted(f"table dated by its column {listed(dated)} (--date-field names another)")
    elif dated:
        yield Noted(f"undated table with dates in {listed(dated)} (choose one with --date-field)")


def _characters(entry: Entry) -> int:
    return len(str(entry.fields.get(entry.columns["text"]))) if isinstance(entry, Row) else 0


def _with_order(entries: Iterator[Entry]) -> Iterator[tuple[Entry, Order | None]]:
    """Each entry with the order of day and month that the file's dates prove, if they agree.

    The proof may come last, so from the first date in doubt the rows wait on disk.
    """
    proved: set[Order] = set()

    def in_doubt(entry: Entry) -> bool:
        if not isinstance(entry, Row) or "date" not in entry.columns:
            return False
        written = entry.fields.get(entry.columns["date"])
        orders = possible_orders(written) if isinstance(written, str) else ()
        if len(orders) == 1:
            proved.update(orders)
        return len(orders) == 2

    with until_error(entries) as good:
        checked = ((entry, in_doubt(entry)) for entry in good)
        for first, doubted in checked:
            if doubted:
                waiting = spooled(chain([first], (entry for entry, _ in checked)))
                order = proved.pop() if len(proved) == 1 else None
                yield from ((entry, order) for entry in waiting)
            else:
                yield first, None
