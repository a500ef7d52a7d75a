"""Turn a record, such as a line of JSON, into a document."""

from collections.abc import Iterable, Iterator, Mapping
from itertools import starmap
from typing import Any, NamedTuple

import numpy as np
from msgspec.structs import replace

from sumlens.analysis.language_detection import language_code
from sumlens.analysis.lexicon import UNDETERMINED
from sumlens.errors import InvalidInput
from sumlens.indexer.items import Failure, Item, Noted, Read, Skipped
from sumlens.indexer.options import DEFAULTS, Labels, ReadOptions
from sumlens.indexer.streams.origin import MAX_ID_BYTES
from sumlens.indexer.tables.columns import (
    NO_COLUMN,
    ROLES,
    Columns,
    NoColumns,
    flagged,
    listed,
    own_columns,
    roles_named,
    unused,
)
from sumlens.indexer.tables.date_columns import may_be_date
from sumlens.indexer.tables.dates import Order, read_capture, read_date, why_unread
from sumlens.indexer.tables.nesting import unnested
from sumlens.indexer.tables.platforms import with_full_text, without_embedded_tweets
from sumlens.model.document import Document, site_of, without_credentials

MAX_TEXT_CHARACTERS = 10_000_000
MAX_FIELDS = 200
MAX_NESTING = 10
_MISSING = ("<NA>", "NaT")  # as the missing values of data frames print

# Not counted as fields, or a document at the limit could be exported but not read back.
_ADDED = {(name,) for name in (*ROLES, "site", "language", "date_as_written")}


class BadRecord(Exception):
    pass


class Row(NamedTuple):
    fields: dict[str, Any]
    columns: Columns
    place: str


class RecordReader:
    """Reads the records of one source. A field has the role of its name, or that of a flag."""

    def __init__(self, source: str, options: ReadOptions = DEFAULTS) -> None:
        self.source = source
        self._order, self._flags = options.date_order, flagged(options)
        self._title_suffices = options.title_suffices
        self.unmet = {role: name for role, name in self._flags.items() if name != NO_COLUMN}

    def read(self, record: object, place: str) -> Iterator[Item]:
        try:
            fields = unnested(fields_of(record), self._flags)
            columns = self._columns(list(fields))
        except (BadRecord, NoColumns) as error:
            yield Failure(self.source, place, str(error))
        else:
            yield from self.read_row(Row(fields, columns, place), self._order)

    def read_row(self, row: Row, order: Order | None) -> Iterator[Item]:
        try:
            yield from self._document(row, order)
        except BadRecord as error:
            yield Failure(self.source, row.place, str(error))

    def _columns(self, names: list[str]) -> Columns:
        own = own_columns([name for name in names if name not in self._flags.values()])
        columns = {role: name for role, name in (own | self._flags).items() if name in names}
        self.unmet = {role: name for role, name in self.unmet.items() if role not in columns}
        if self._title_suffices and "title" in columns and "text" not in self._flags:
            columns.setdefault("text", "text")
        if "text" not in columns:
            wanted = self._flags.get("text", "text")
            raise BadRecord(f'It has no "{wanted}" field, only: {listed(names)}.')
        return columns

    def _document(self, row: Row, order: Order | None) -> Iterator[Item]:
        given = row.fields
        if "text" not in self._flags:
            given = with_full_text(given, row.columns["text"])
        given = without_embedded_tweets(given)
        own = {role: given.get(name) for role, name in row.columns.items()}
        taken = set(row.columns.values())
        fields = {name: _plain(value) for name, value in given.items() if name not in taken}
        text, doc_id, title, written, url = (_text(role, own.get(role)) for role in ROLES)
        url = url and without_credentials(url)
        if not text and self._title_suffices:
            text, title = title, None
        if not text:
            yield Skipped(
                "empty", doc_id if doc_id and len(doc_id.encode()) <= MAX_ID_BYTES else ""
            )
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
        _keep_roles_apart(document)
        yield Read(document, self.source, row.place)


def read_records(records: Iterable[object], options: ReadOptions = DEFAULTS) -> Iterator[Item]:
    """Records from a program. A bare string is a text."""
    # Iterating would give letters, keys or the names of a data frame's columns.
    whole = isinstance(records, str | bytes | Mapping) or hasattr(records, "columns")
    if whole or not isinstance(records, Iterable):
        raise InvalidInput(
            f"The documents are not a list, but of the type {type(records).__name__}.",
            "Pass a list of texts or of {'id', 'text'} records, as `to_dict('records')` gives.",
            "documents",
        )
    return _items(records, options)


def _items(records: Iterable[object], options: ReadOptions) -> Iterator[Item]:
    reader, at = RecordReader("documents", options), -1
    for at, record in enumerate(records):
        given = {options.text_field or "text": record} if isinstance(record, str) else record
        yield from reader.read(given, f"#{at}")
    for role, name in reader.unmet.items():
        if at >= 0 and role != "text":
            yield Failure("documents", "", f"None has the field {name!r}. Correct {role}_field.")


def fields_of(record: object) -> dict[str, Any]:
    if not isinstance(record, Mapping):
        raise BadRecord('It is not an object. Write it as {"text": "..."}.')
    return {_plain(str(name)): value for name, value in record.items()}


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
    language = fields.pop("language", None)
    if language == UNDETERMINED:  # as an export writes it
        return UNDETERMINED
    if isinstance(language, str) and (code := language_code(language)):
        return code
    if language not in (None, ""):  # under its own name, the detected language would hide it
        fields[unused("language_as_written", fields)] = language
    return None


def _move_aside(fields: dict[str, Any], name: str) -> None:
    if name in fields:
        free = unused(name, fields)
        fields[free] = fields.pop(name)


def labelled(document: Document, labels: Labels) -> Document:
    if not labels:
        return document
    fields = {name: values[0] if len(values) == 1 else values for name, values in labels.items()}
    document = replace(document, fields=document.fields | fields)
    _keep_roles_apart(document)
    return document


def _keep_roles_apart(document: Document) -> None:
    """An export puts facets beside the text, id, title, date and URL, and must read back."""
    for role in ROLES:
        _move_aside(document.fields, role)
    for role in roles_named(document.fields, DEFAULTS) - {"text", "id"}:
        if getattr(document, role) is None:
            document.fields[role] = None  # or a facet such as `headline` would fill the gap
    if document.date is None and any(starmap(may_be_date, document.fields.items())):
        document.fields["date"] = None


def _text(name: str, value: object) -> str | None:
    if isinstance(value, bytes):
        raise BadRecord(f"Its {name} is bytes. Decode it.")
    value = _plain(value)
    if isinstance(value, list) and name == "text":
        value = _joined(value)
    elif isinstance(value, list) and len(value) <= 1:  # as search engines give every field
        value = value[0] if value else None
    elif isinstance(value, dict) and value.keys() in ({"$oid"}, {"$date"}):  # MongoDB's
        (value,) = value.values()
    if isinstance(value, float) and value.is_integer():
        value = int(value)
    if isinstance(value, dict | list):
        raise BadRecord(f"Its {name} is not text. Give a string.")
    text = "" if value is None else str(value)
    return text if text and not text.isspace() else None


def _joined(parts: list[Any]) -> object:
    """A paragraph an item. Strings mixed with objects are Telegram's runs of one line."""
    texts = [part.get("text", part) if isinstance(part, dict) else part for part in parts]
    texts = [
        _joined(text) if isinstance(text, list) else text for text in texts if text is not None
    ]
    if not all(isinstance(text, str) for text in texts):
        return parts
    inline = {str, dict} <= set(map(type, parts))
    return ("" if inline else "\n\n").join(filter(None, texts))


def _encodable(text: str) -> str:
    """A lone surrogate cannot be encoded. Any other text is not copied: it may be long."""
    try:
        text.encode()
    except UnicodeEncodeError:
        return text.encode(errors="replace").decode()
    return text


def _plain(value: object, depth: int = 0) -> Any:
    """The value as JSON can hold it."""
    if isinstance(value, str):
        return _encodable(value)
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
    if isinstance(value, np.number | np.bool_ | np.ndarray):
        return _plain(value.tolist(), depth + 1)
    return None if (text := str(value)) in _MISSING else text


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
