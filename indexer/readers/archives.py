"""Compressed files, tar and zip. Members are read as streams; none is written to disk."""

import bz2
import io
import lzma
import tarfile
import zipfile
from collections.abc import Iterator
from pathlib import PurePosixPath
from typing import IO, Any, Self

from sumlens.indexer.formats import read_source, suffix_of
from sumlens.indexer.gzip_members import GzipMembers
from sumlens.indexer.report import Failure, Item, Skipped
from sumlens.indexer.source import Source, Unreadable

_OPENERS: dict[bytes, Any] = {
    b"\x1f": lambda packed: io.BufferedReader(GzipMembers(packed)),
    b"B": bz2.open,
    b"\xfd": lzma.open,
}


class _StrictHeader(tarfile.TarInfo):
    """`tarfile` takes a cut or damaged header for the end of the archive."""

    @classmethod
    def fromtarfile(cls, archive: tarfile.TarFile) -> Self:
        try:
            return super().fromtarfile(archive)
        except tarfile.HeaderError as error:
            if isinstance(error, tarfile.EOFHeaderError):  # type: ignore[attr-defined]
                raise
            raise Unreadable(f"It cannot be read to its end ({error}). Check the file.") from None


def read_compressed(source: Source) -> Iterator[Item]:
    with _OPENERS[source.head[:1]](source.stream) as stream:
        yield from read_source(source.inner(stream, None, source.suffix))


def read_tar(source: Source) -> Iterator[Item]:
    with tarfile.open(
        fileobj=source.stream, mode="r|", tarinfo=_StrictHeader, errors="backslashreplace"
    ) as archive:
        while member := archive.next():
            archive.members.clear()  # type: ignore[attr-defined]  # or it would list them all
            if member.isfile() and (stream := archive.extractfile(member)):
                yield from _read_member(source, member.name, stream)
            elif not member.isdir():
                yield Skipped("link or special file")


def read_zip(source: Source) -> Iterator[Item]:
    with source.seekable() as file, zipfile.ZipFile(file) as archive:
        for member in archive.infolist():
            if member.is_dir():
                continue
            try:
                stream = archive.open(member)
            except (RuntimeError, zipfile.BadZipFile) as error:  # encrypted, or an unknown method
                reason = f"It cannot be unpacked ({error}). Unpack it yourself first."
                yield Failure(source.name, member.filename, reason)
                continue
            with stream:
                yield from _read_member(source, member.filename, stream)


def _read_member(source: Source, name: str, stream: IO[bytes]) -> Iterator[Item]:
    path = PurePosixPath(name)
    if any(part.startswith(".") or part == "__MACOSX" for part in path.parts if part != ".."):
        yield Skipped("hidden file or folder")
    else:
        yield from read_source(source.inner(stream, str(path), suffix_of(name)))
