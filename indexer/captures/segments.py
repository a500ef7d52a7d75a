"""Join the segments of a WARC record, which a crawler splits where one file ends."""

import pickle  # of this process's own temporary file
import tempfile
from collections import defaultdict
from collections.abc import Iterable, Iterator
from contextlib import ExitStack
from io import BytesIO
from itertools import count
from typing import IO

from sumlens.indexer.items import MAX_RAW_BYTES, Capture, Failure, Item, Raw, Segment
from sumlens.indexer.streams.source import Unreadable

_MISSING = "A later segment of this record is missing. Give all the crawl's files in one command."


def with_segments_joined(items: Iterable[Item]) -> Iterator[Item]:
    """Segments wait on disk until the run ends, since they may come in any order."""
    offsets: dict[str, dict[int, int]] = defaultdict(dict)  # by record, then by segment number
    with ExitStack() as stack:
        spool = None
        for item in items:
            if isinstance(item, Capture) and (segment := item.segment):
                spool = spool or stack.enter_context(tempfile.TemporaryFile())
                offsets[segment.record_id][segment.number] = spool.tell()
                pickle.dump(segment, spool)
                if segment.number > 1:
                    yield item._replace(segment=None)
            else:
                yield item
        for by_number in offsets.values():
            if spool and 1 in by_number:
                yield from _joined(_in_order(spool, by_number))


def _in_order(spool: IO[bytes], offsets: dict[int, int]) -> Iterator[Segment]:
    """Up to the first that is missing."""
    for number in count(1):
        if number not in offsets:
            return
        spool.seek(offsets[number])
        yield pickle.load(spool)


def _joined(segments: Iterator[Segment]) -> list[Item]:
    from sumlens.indexer.readers.web_records import BROKEN_OFF, read_record  # slow to import

    first = last = next(segments)
    block = bytearray(first.block)
    for last in segments:
        if len(block) < 2 * MAX_RAW_BYTES:  # enough to be refused as too large
            block += last.block
    try:
        items = read_record(first.headers, BytesIO(block), first.source, first.place)
    except Unreadable as error:
        return [Failure(first.source, first.place, str(error))]
    content = items[0].content if isinstance(items[0], Capture) else items[0]
    if not last.is_last and (isinstance(content, Raw) or content == BROKEN_OFF):
        return [Failure(first.source, first.place, _MISSING)]
    return items
