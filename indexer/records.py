"""Turn a record, such as a line of JSON, into a document."""

from collections.abc import Iterable, Iterator, Mapping
from typing import Any, NamedTuple

from msgspec.structs import replace

from sumlens.document import Document, fingerprint, site_of
from sumlens.errors import InvalidInput
from sumlens.indexer.columns import (
    ROLES,
    Columns,
    NoColumns,
    find_columns,
    own_columns,
    roles_named,
    unused,
)
from sumlens.indexer.dates import Order, read_capture, read_date, why_unread
from sumlens.indexer.options import DEFAULTS, ReadOptions
from sumlens.indexer.report import Failure, Item, Noted, Read, Skipped

MAX_TEXT_CHARACTERS = 10_000_000
MAX_ID_BYTES = 512  # OpenSearch's limit
MAX_FIELDS = 200
MAX_NESTING = 10

# Not counted as fields, or a document at the limit could be exported but not read back.
_ADDED = {(name,) for name in (*ROLES, "site", "language", "date_as_written")}


class BadRecord(Exception):
    pass


class Row(NamedTuple):
    fields: dict[str, Any]
    columns: Columns
    place: str


class RecordReader:
    """Reads the records of one source. Without options, fields count only by their own names."""

    def __init__(self, source: str, options: ReadOptions | None = None) -> None:
        self.source = source
        self.options = options

    def read(self, record: object, place: str) -> Iterator[Item]:
        try:
            fields = fields_of(record)
            columns = self._columns(list(fields))
        except (BadRecord, NoColumns) as error:
            yield Failure(self.source, place, str(error))
        else:
            order = self.options.date_order if self.options else None
            yield from self.read_row(Row(fields, columns, place), order)

    def read_row(self, row: Row, order: Order | None) -> Iterator[Item]:
        try:
            yield from self._document(row, order)
        except BadRecord as error:
            yield Failure(self.source, row.place, str(error))

    def _columns(self, names: list[str]) -> Columns:
        if self.options:
            return find_columns(names, self.options, sparse=True)
        columns = own_columns(names)
        if "text" not in columns:
            raise BadRecord(f'It has no "text" field, only: {", ".join(names) or "none"}.')
        return columns

    def _document(self, row: Row, order: Order | None) -> Iterator[Item]:
        own = {role: row.fields.get(name) for role, name in row.columns.items()}
        taken = set(row.columns.values())
        fields = {name: _plain(value) for name, value in row.fields.items() if name not in taken}
        text, doc_id, title, written, url = (_text(role, own.get(role)) for role in ROLES)
        if not text:
            yield Skipped("empty")
            return
        if len(text) > MAX_TEXT_CHARACTERS:
            raise BadRecord(f"Its text is over {MAX_TEXT_CHARACTERS:,} characters. Split it.")
        if doc_id and len(doc_id.encode()) > MAX_ID_BYTES:
            raise BadRecord(f"Its id is over {MAX_ID_BYTES} bytes. Use a shorter one.")
        if len(set(_field_names(fields)) - _ADDED) > MAX_FIELDS:
            raise BadRecord(f"It has over {MAX_FIELDS} fields. Leave some out.")
        captures = _take_captures(fields) if url else []
        date = written and (written if written in captures else read_date(written, order))
        if written and not date:
            _move_aside(fields, "date_as_written")
            fields["date_as_written"] = written
            yield Noted(why_unread(written))
        if url and fields.get("site") is None and (site := site_of(url)):
            fields["site"] = site
        language = _take_language(fields)
        document = Document(doc_id or "", text, title, url, date, language, fields, captures)
        keep_roles_apart(document)
        yield Read(document, self.source, row.place)


def read_records(records: Iterable[object], options: ReadOptions | None = None) -> Iterator[Item]:
    """Records from a program. A bare string is a text."""
    if isinstance(records, str | bytes | Mapping):  # iterating would give letters or keys
        raise InvalidInput(
            "The documents are not a list.",
            "Pass a list of texts or of {'id', 'text'} records.",
            "documents",
        )
    reader = RecordReader("documents", options)
    objects = ({"text": record} if isinstance(record, str) else record for record in records)
    return (item for at, record in enumerate(objects) for item in reader.read(record, f"#{at}"))


def fields_of(record: object) -> dict[str, Any]:
    if not isinstance(record, Mapping):
        raise BadRecord('It is not an object. Write it as {"text": "..."}.')
    return {_plain(str(name)): value for name, value in record.items()}


def content_id(document: Document) -> str:
    """For a record without an id. It is the same however the order of day and month is read."""
    fields = {name: value for name, value in document.fields.items() if value is not None}
    date = document.date
    written = fields.get("date_as_written")
    if written and not date and (date := read_date(written, "day-first")):
        del fields["date_as_written"]
    date = date and date[:4] + "".join(sorted([date[4:7], date[7:10]])) + date[10:]
    return fingerprint(replace(document, date=date, fields=fields))[:16]


def _take_captures(fields: dict[str, Any]) -> list[str]:
    """A field of that name which holds anything but timestamps stays a facet."""
    written = fields.get("captures")
    captures = {read_capture(value) for value in written} if isinstance(written, list) else set()
    if not captures or None in captures:
        return []
    for name in ("captures", "superseded", "replay_url"):  # the collection works out the last two
        fields.pop(name, None)
    return sorted(filter(None, captures))


def _take_language(fields: dict[str, Any]) -> str | None:
    language: str | None = fields.pop("language", None)
    if _is_language_code(language):
        return language
    if language not in (None, ""):  # under its own name, the detected language would hide it
        fields[unused("language_as_written", fields)] = language
    return None


def _move_aside(fields: dict[str, Any], name: str) -> None:
    if name in fields:
        free = unused(name, fields)
        fields[free] = fields.pop(name)


def keep_roles_apart(document: Document) -> None:
    """An export puts facets beside the text, id, title, date and URL, and must read back."""
    for role in ROLES:
        _move_aside(document.fields, role)
    for role in roles_named(document.fields, DEFAULTS) - {"text", "id"}:
        if getattr(document, role) is None:
            document.fields[role] = None  # or a facet such as `headline` would fill the gap


def _text(name: str, value: object) -> str | None:
    value = _plain(value)
    if isinstance(value, float) and value.is_integer():
        value = int(value)
    if isinstance(value, dict | list):
        raise BadRecord(f"Its {name} is not text. Give a string.")
    text = "" if value is None else str(value)
    return text if text and not text.isspace() else None


def _plain(value: object, depth: int = 0) -> Any:
    """The value as JSON can hold it."""
    if isinstance(value, str):  # a lone surrogate cannot be encoded
        return value if value.isascii() else value.encode(errors="replace").decode()
    if depth > MAX_NESTING:
        raise BadRecord(f"It is nested over {MAX_NESTING} deep. Flatten it.")
    if isinstance(value, Mapping):
        return {_plain(str(key)): _plain(inner, depth + 1) for key, inner in value.items()}
    if isinstance(value, list | tuple):
        return [_plain(inner, depth + 1) for inner in value]
    if isinstance(value, float):
        return float(value) if value - value == 0 else None
    if value is None or isinstance(value, bool) or (isinstance(value, int) and abs(value) < 2**63):
        return value
    return str(value)


def _field_names(value: object, path: tuple[str, ...] = ()) -> Iterator[tuple[str, ...]]:
    """Nested fields count too: each is a facet, of which a collection holds only so many."""
    if isinstance(value, dict):
        for key, inner in value.items():
            yield from _field_names(inner, (*path, key))
    elif isinstance(value, list):
        for inner in value:
            yield from _field_names(inner, path)
    else:
        yield path


def _is_language_code(value: object) -> bool:
    return isinstance(value, str) and 2 <= len(value) <= 3 and value.isalpha() and value.islower()
