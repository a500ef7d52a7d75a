"""Where a source lies, so that a later run can tell that it has changed or moved."""

from pathlib import PurePath
from typing import NamedTuple, Self

from xxhash import xxh3_64_hexdigest

MAX_ID_BYTES = 512  # OpenSearch's limit


def shortened(path: str) -> str:
    """Short enough for an id. The middle of a longer path gives way to a hash of it all."""
    written = path.encode(errors="backslashreplace")
    if len(written) <= MAX_ID_BYTES:
        return path
    start, end = (part.decode(errors="ignore") for part in (written[:200], written[-200:]))
    return f"{start}~{xxh3_64_hexdigest(written)}~{end}"


class Origin(NamedTuple):
    path: str  # absolute, or a URL
    doc_id: str  # if the source is one document
    text_field: str
    named: frozenset[str] = frozenset()  # the files and folders that the run was given
    member: str = ""  # of an archive

    def run_reads(self, path: str) -> bool:
        return any(str(each) in self.named for each in (path, *PurePath(path).parents))


class SourceName(str):
    """A source's name in messages. Readers put it on every item, and its origin goes along."""

    origin: Origin

    def at(self, origin: Origin) -> Self:
        self.origin = origin
        return self

    def __reduce__(self) -> tuple[type[str], tuple[str]]:
        return str, (str(self),)  # a worker or a spool needs only the name
