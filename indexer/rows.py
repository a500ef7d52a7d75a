"""Turn all the rows of one file into documents, with what only the whole file can tell."""

import pickle
import tempfile
from collections.abc import Iterable, Iterator
from functools import lru_cache, partial
from itertools import chain

from sumlens.indexer.columns import (
    NO_COLUMN,
    NoColumns,
    NoText,
    find_columns,
    flagged,
    folded,
    not_found,
)
from sumlens.indexer.dates import Order, possible_orders
from sumlens.indexer.records import BadRecord, RecordReader, Row, fields_of
from sumlens.indexer.report import Failure, Item, Noted, Skipped
from sumlens.indexer.source import Source, Unreadable

Entry = Row | Failure | Skipped | Noted
_MOST_WITHOUT_TEXT = 1000


def read_rows(source: Source, entries: Iterable[Entry]) -> Iterator[Item]:
    reader = RecordReader(source.name, source.options)
    given = source.options.date_order
    ordered = ((entry, given) for entry in entries) if given else _with_order(iter(entries))
    for entry, order in ordered:
        if isinstance(entry, Row):
            yield from reader.read_row(entry, order)
        else:
            yield entry


def rows_of_records(
    source: Source, records: Iterable[tuple[str, object] | Failure]
) -> Iterator[Entry]:
    """Records name their own fields, yet a fault that they all share is told once."""
    find = lru_cache(256)(partial(find_columns, options=source.options, sparse=True))
    unmet = {role: name for role, name in flagged(source.options).items() if name != NO_COLUMN}
    first: tuple[str, ...] = ()  # the names in the first record that has a text
    text_name = ""
    held: list[Failure] = []  # records without a text, before that one
    for record in records:
        if isinstance(record, Failure):
            yield record
            continue
        place, value = record
        try:
            fields = fields_of(value)
            columns = find(tuple(fields))
        except BadRecord as error:
            yield Failure(source.name, place, str(error))
        except NoText as error:
            held.append(Failure(source.name, place, str(error)))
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
            if folded(columns["text"]) not in ("text", folded(text_name)):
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

    for first in entries:
        if in_doubt(first):
            break
        yield first, None
    else:
        return
    with tempfile.TemporaryFile() as waiting:
        count, damage = 0, None
        try:
            for entry in chain([first], entries):
                in_doubt(entry)
                waiting.write(pickle.dumps(entry))
                count += 1
        except Exception as error:  # noqa: BLE001 - raised again once the good rows are given
            damage = error
        order = proved.pop() if len(proved) == 1 else None
        waiting.seek(0)
        for _ in range(count):
            yield pickle.load(waiting), order
        if damage:
            raise damage
