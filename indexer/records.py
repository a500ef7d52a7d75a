"""Turn a record, such as a line of JSON, into a document."""

from collections.abc import Iterable, Iterator, Mapping
from typing import Any
from urllib.parse import urlsplit

import msgspec
from xxhash import xxh3_64_hexdigest

from sumlens.document import Document
from sumlens.errors import InvalidInput
from sumlens.indexer.dates import read_date
from sumlens.indexer.report import Failure, Item, Noted, Read, Skipped
from sumlens.indexer.seen import Seen

MAX_TEXT_CHARACTERS = 10_000_000
MAX_ID_BYTES = 512  # OpenSearch's limit
MAX_FIELDS = 200
MAX_NESTING = 10

_OWN_FIELDS = ("id", "text", "title", "url", "date")


class BadRecord(Exception):
    pass


class RecordReader:
    """Reads the records of one source."""

    def __init__(self, source: str) -> None:
        self.source = source
        self._anonymous = Seen()

    def read(self, record: object, place: str) -> Iterator[Item]:
        try:
            if not isinstance(record, Mapping):
                raise BadRecord('It is not an object. Write it as {"text": "..."}.')
            fields = {_plain(str(name)): _plain(value) for name, value in record.items()}
            lowered = {name.strip().lower(): name for name in reversed(fields)}
            if "text" not in lowered:
                raise BadRecord(f'It has no "text" field, only: {", ".join(fields) or "none"}.')
            own = {name: fields.pop(lowered[name]) for name in _OWN_FIELDS if name in lowered}
            yield from self._document(own, fields, place)
        except BadRecord as error:
            yield Failure(self.source, place, str(error))

    def _document(self, own: dict[str, Any], fields: dict[str, Any], place: str) -> Iterator[Item]:
        doc_id, text, title, url, written = (_text(name, own.get(name)) for name in _OWN_FIELDS)
        if not text:
            yield Skipped("empty")
            return
        if len(text) > MAX_TEXT_CHARACTERS:
            raise BadRecord(f"Its text is over {MAX_TEXT_CHARACTERS:,} characters. Split it.")
        if doc_id and len(doc_id.encode()) > MAX_ID_BYTES:
            raise BadRecord(f"Its id is over {MAX_ID_BYTES} bytes. Use a shorter one.")
        if len(set(_field_names(fields))) > MAX_FIELDS:
            raise BadRecord(f"It has over {MAX_FIELDS} fields. Leave some out.")
        date = read_date(written) if written else None
        if written and not date:
            fields["date_as_written"] = written
            yield Noted("date not understood")
        if url and "site" not in fields and (site := _site(url)):
            fields["site"] = site
        language = fields.pop("language") if _is_language_code(fields.get("language")) else None
        document = Document(doc_id or "", text, title, url, date, language, fields)
        if not doc_id:
            document.id = self._id_for(document)
        yield Read(document, self.source, place)

    def _id_for(self, document: Document) -> str:
        """Made from the content, so that a second run finds it. Equal records each count."""
        digest = xxh3_64_hexdigest(msgspec.json.encode(document, order="sorted"))
        repeats = self._anonymous.add(digest)
        return f"{digest}-{repeats + 1}" if repeats else digest


def read_records(records: Iterable[object]) -> Iterator[Item]:
    """Records from a program. A bare string is a text."""
    if isinstance(records, str | bytes | Mapping):  # iterating would give letters or keys
        raise InvalidInput(
            "The documents are not a list.",
            "Pass a list of texts or of {'id', 'text'} records.",
            "documents",
        )
    reader = RecordReader("documents")
    objects = ({"text": record} if isinstance(record, str) else record for record in records)
    return (item for at, record in enumerate(objects) for item in reader.read(record, f"#{at}"))


def _text(name: str, value: object) -> str | None:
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


def _site(url: str) -> str | None:
    try:
        return (urlsplit(url).hostname or "").removeprefix("www.")
    except ValueError:
        return None
