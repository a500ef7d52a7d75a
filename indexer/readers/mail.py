"""Mail: a file of one message, or an mbox of many."""

import codecs
import re
from collections.abc import Iterator
from contextlib import closing
from typing import IO, cast

from xxhash import xxh3_64_hexdigest

from sumlens.indexer.items import Failure, Item
from sumlens.indexer.readers.mail_messages import MOST_MESSAGE_BYTES, parse_message
from sumlens.indexer.readers.signatures import ENVELOPE
from sumlens.indexer.streams.decoding import DecodedText
from sumlens.indexer.streams.source import HEAD_BYTES, Source, Unreadable
from sumlens.indexer.support.seen import DiskMap
from sumlens.indexer.tables.records import RecordReader

_NEXT_MESSAGE = re.compile(rb"\n" + ENVELOPE)
_OVERLAP = 1000  # more than `_NEXT_MESSAGE` can match
_ESCAPED_FROM = re.compile(rb"\n>(>*From )")
_APPLE_LENGTH = re.compile(rb"(\d{1,10}) *\r?\n")  # an .emlx file has settings after its message


def read_message(source: Source) -> Iterator[Item]:
    with closing(_stream(source)) as stream:
        content = stream.read(MOST_MESSAGE_BYTES + HEAD_BYTES).removeprefix(codecs.BOM_UTF8)
    if length := _APPLE_LENGTH.match(content):
        content = content[length.end() :][: int(length[1])]
    record, remarks = parse_message(content.lstrip(), source.options.encoding)
    yield from RecordReader(source.name).read(record | {"id": source.doc_id}, "")
    yield from remarks


def read_mailbox(source: Source) -> Iterator[Item]:
    reader, texts_by_id = RecordReader(source.name), DiskMap()
    with closing(_stream(source)) as stream:
        for number, content in enumerate(_messages(stream), 1):
            place = f"message {number}"
            content = _ESCAPED_FROM.sub(rb"\n\1", content.removeprefix(codecs.BOM_UTF8).lstrip())
            try:
                record, remarks = parse_message(content, source.options.encoding)
            except Unreadable as error:
                yield Failure(source.name, place, str(error))
                continue
            if message_id := record.get("id"):
                digest = xxh3_64_hexdigest(record["text"].encode(errors="replace"))
                texts_by_id[message_id] = first = texts_by_id.get(message_id) or digest
                if first != digest:  # some programs give many messages one id
                    del record["id"]
            yield from reader.read(record, place)
            yield from remarks


def _stream(source: Source) -> IO[bytes]:
    """Each part names its own encoding, unless an editor saved the whole file as UTF-16."""
    is_wide = source.head.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE))
    return cast("IO[bytes]", DecodedText(source).detach()) if is_wide else source.stream


def _messages(stream: IO[bytes]) -> Iterator[bytes]:
    """`mailbox` needs a file on disk, and starts a message at every line that begins with From."""
    held, searched = bytearray(), 0
    while piece := stream.read1(HEAD_BYTES):  # type: ignore[attr-defined]
        held += piece
        while found := _NEXT_MESSAGE.search(held, searched):
            if (content := bytes(held[: found.start()])).removeprefix(codecs.BOM_UTF8).strip():
                yield content
            del held[: found.start() + 1]
            searched = 0
        del held[MOST_MESSAGE_BYTES + 1 : -_OVERLAP]
        searched = max(len(held) - _OVERLAP, 0)
    yield bytes(held)
