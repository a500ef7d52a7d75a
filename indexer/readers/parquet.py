"""Parquet, a few rows at a time."""

from collections.abc import Iterator
from typing import Any

from sumlens.indexer.items import Item
from sumlens.indexer.streams.source import Source, Unreadable
from sumlens.indexer.tables.cells import tidy_row
from sumlens.indexer.tables.columns import NoColumns, find_columns
from sumlens.indexer.tables.header import column_names
from sumlens.indexer.tables.records import Row
from sumlens.indexer.tables.rows import Entry, read_rows, rows_of_records

_BATCH_ROWS = 128
_BUFFER_BYTES = 1 << 20


def read_parquet(source: Source) -> Iterator[Item]:
    try:
        import pyarrow
        from pyarrow.parquet import ParquetFile
    except ImportError:
        raise Unreadable(
            "Parquet needs an extra. Install it with: pip install 'sumlens[parquet]'"
        ) from None
    with source.seekable() as file:
        try:
            # Unbuffered, a whole row group is read at once, and that may be the whole file.
            table = ParquetFile(file, buffer_size=_BUFFER_BYTES, pre_buffer=False)
            groups = map(table.metadata.row_group, range(table.num_row_groups))
            source.expansion.add(sum(group.total_byte_size for group in groups))
            yield from read_rows(source, _rows(source, table))
        except NoColumns as error:
            raise Unreadable(error) from None
        except (pyarrow.ArrowException, ValueError, OverflowError) as error:
            raise Unreadable(f"It cannot be read as Parquet ({error}). Check the file.") from None


def _rows(source: Source, table: Any) -> Iterator[Entry]:
    names = column_names(table.schema_arrow.names)
    batches = table.iter_batches(_BATCH_ROWS, use_threads=False)
    rows = (row for batch in batches for row in zip(*map(_values, batch.columns), strict=True))
    records = ((f"row {n}", dict(zip(names, row, strict=True))) for n, row in enumerate(rows, 1))
    if any("struct<" in str(kind) for kind in table.schema_arrow.types):
        entries = rows_of_records(source, records)
        return (tidy_row(*entry) if isinstance(entry, Row) else entry for entry in entries)
    columns = find_columns(names, source.options)
    return (tidy_row(cells, columns, place) for place, cells in records)


def _values(column: Any) -> Any:
    import pyarrow

    if pyarrow.types.is_timestamp(column.type):  # Python has no nanoseconds
        column = column.cast(pyarrow.timestamp("us", column.type.tz), safe=False)
    elif pyarrow.types.is_float32(column.type):  # or 0.1 would be 0.10000000149
        column = column.cast(pyarrow.string()).cast(pyarrow.float64())
    return column.to_pylist(maps_as_pydicts="lossy")
