"""Compressed files, tar and zip. Members are read as streams, never unpacked under their names."""

import bz2
import io
import lzma
import tarfile
import zipfile
from collections.abc import Iterator
from functools import partial
from pathlib import PurePosixPath
from typing import IO, Any, Self

from sumlens.indexer.items import Failure, Item, Skipped
from sumlens.indexer.readers.gzip_members import GzipMembers
from sumlens.indexer.readers.zstd_frames import ZstdFrames
from sumlens.indexer.streams.origin import shortened
from sumlens.indexer.streams.source import Source, Unreadable, suffix_of
from sumlens.indexer.support.seen import Seen

_LONG_HEADERS = (b"L", b"K", b"x", b"X", b"g")  # GNU names and pax attributes
_MOST_HEADER_BYTES = 1 << 20
# RuntimeError: encrypted, or an unknown method or version. ValueError: a wild offset or name.
_ZIP_REFUSALS = (zipfile.BadZipFile, RuntimeError, ValueError, OSError)


class _StrictHeader(tarfile.TarInfo):
    """`tarfile` takes a cut or damaged header for the end of the archive."""

    @classmethod
    def fromtarfile(cls, archive: tarfile.TarFile) -> Self:
        try:
            return super().fromtarfile(archive)
        except (tarfile.HeaderError, ValueError, IndexError, RecursionError) as error:
            if isinstance(error, tarfile.EOFHeaderError):  # type: ignore[attr-defined]
                raise
            raise Unreadable(f"It cannot be read to its end ({error}). Check the file.") from None

    def _proc_member(self, archive: tarfile.TarFile) -> Any:
        # `tarfile` would read a header of any size into memory.
        if self.type in _LONG_HEADERS and self.size > _MOST_HEADER_BYTES:
            raise Unreadable(f"It has a header of over {_MOST_HEADER_BYTES:,} bytes. Check it.")
        return super()._proc_member(archive)  # type: ignore[misc]


def read_compressed(source: Source) -> Iterator[Item | Source]:
    with _unpacked(source) as stream:
        yield source.inner(stream, None, source.suffix)


def _unpacked(source: Source) -> Any:
    packed: Any = source.stream
    match source.head[:1]:
        case b"\x1f":
            return io.BufferedReader(GzipMembers(packed))
        case b"B":
            return bz2.open(packed)
        case b"\xfd":
            return lzma.open(packed)
    return io.BufferedReader(ZstdFrames(source))


def read_tar(source: Source) -> Iterator[Item | Source]:
    names = Seen()
    with tarfile.open(
        fileobj=source.stream, mode="r|", tarinfo=_StrictHeader, errors="backslashreplace"
    ) as archive:
        while member := archive.next():
            archive.members.clear()  # type: ignore[attr-defined]  # or it would list them all
            if member.isfile() and (stream := archive.extractfile(member)):
                yield from _read_member(source, names, member.name, stream)
            elif not member.isdir():
                yield Skipped("link or special file")


def read_zip(source: Source) -> Iterator[Item | Source]:
    with source.seekable() as file:
        try:
            archive = zipfile.ZipFile(file)
            if not archive.infolist() and source.head.startswith(b"PK\x03\x04"):
                raise zipfile.BadZipFile("it is empty")
        except _ZIP_REFUSALS as error:
            raise Unreadable(
                f"Its list of members cannot be read ({error}). Check that the file is complete, "
                "or repair it with `zip -FF`."
            ) from None
        is_wacz = source.suffix == ".wacz" or _is_wacz(archive.namelist())
        read = partial(_read_in_wacz, source) if is_wacz else partial(_read_member, source, Seen())
        with archive:
            for member in archive.infolist():
                if member.filename.endswith("/"):
                    continue
                try:
                    stream = archive.open(member)
                except _ZIP_REFUSALS as error:
                    reason = f"It cannot be unpacked ({error}). Unpack it yourself first."
                    yield Failure(source.name, member.filename, reason)
                    continue
                with stream:
                    yield from read(member.filename, stream)


def _is_wacz(names: list[str]) -> bool:
    crawls = (name for name in names if suffix_of(name) in (".warc", ".wacz"))
    return "datapackage.json" in names and any(map(_is_crawl_in_wacz, crawls))


def _is_crawl_in_wacz(name: str) -> bool:
    return name.startswith("archive/") or suffix_of(name) == ".wacz"


def _read_in_wacz(source: Source, name: str, stream: IO[bytes]) -> Iterator[Item | Source]:
    if _is_crawl_in_wacz(name):
        yield source.inner(stream, name, ".wacz" if suffix_of(name) == ".wacz" else ".warc")
    else:
        yield Skipped("index or manifest of a WACZ")


def _read_member(
    source: Source, names: Seen, name: str, stream: IO[bytes]
) -> Iterator[Item | Source]:
    path = PurePosixPath(name)
    if any(part.startswith(".") or part == "__MACOSX" for part in path.parts if part != ".."):
        yield Skipped("hidden file or folder")
        return
    shown = shortened(str(path))
    if repeats := names.add(shown):  # an archive may hold a name twice; each is a document
        shown += f"//{repeats + 1}"  # no path is spelled so
    yield source.inner(stream, shown, suffix_of(name))
