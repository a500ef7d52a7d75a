"""Plain text: a file is one document; on standard input, each line is."""

from collections.abc import Iterator

from sumlens.indexer.items import NOT_TEXT, Failure, Item, Noted
from sumlens.indexer.streams.decoding import decode_noting, numbered_lines
from sumlens.indexer.streams.source import Source, Unreadable
from sumlens.indexer.tables.records import MAX_TEXT_CHARACTERS, RecordReader

_MOST_BYTES = 4 * MAX_TEXT_CHARACTERS


def read_text(source: Source) -> Iterator[Item]:
    content = source.stream.read(_MOST_BYTES + 1)
    sample = content if len(content) <= _MOST_BYTES else source.head
    text, notes = decode_noting(sample, source.options.encoding)
    if text is None:
        yield NOT_TEXT
    elif len(content) > _MOST_BYTES:
        raise Unreadable(f"It is over {MAX_TEXT_CHARACTERS:,} characters. Split it.")
    else:
        text = text.replace("\r\n", "\n").replace("\r", "\n")
        yield from RecordReader(source.name).read({"id": source.doc_id, "text": text}, "")
        yield from notes


def read_lines(source: Source) -> Iterator[Item]:
    reader = RecordReader(source.name)
    for line in numbered_lines(source):
        if isinstance(line, Failure | Noted):
            yield line
        else:
            yield from reader.read({"text": line[1].strip()}, f"line {line[0]}")
