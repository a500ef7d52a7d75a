"""Save a command's result: a file is replaced whole or not at all, and is never an input."""

import os
import signal
import stat
import sys
from collections.abc import Iterable, Iterator
from contextlib import AbstractContextManager, contextmanager, nullcontext, suppress
from pathlib import Path
from typing import BinaryIO

import click

from sumlens.atomic import replacing
from sumlens.errors import InvalidInput

STANDARD_STREAM = "-"
OUTPUT_PATH = click.Path(dir_okay=False, readable=False, allow_dash=True)


def check_output(output: str, inputs: Iterable[str] = ()) -> None:
    """Refuse, before the work is done, an output that cannot be saved or would destroy an input."""
    target = _file_to_replace(output)
    if target is None:
        return
    if not target.parent.is_dir():
        raise click.FileError(output, f"there is no folder {target.parent}")
    # A rename needs only the folder's permission, but a read-only file is meant to be kept.
    for path in (target.parent, target):
        if path.exists() and not os.access(path, os.W_OK):
            raise click.FileError(output, f"{path} is read-only")
    if target.exists():
        existing = target.stat()
        if any(os.path.samestat(existing, read) for name in inputs for read in _files_of(name)):
            raise InvalidInput(
                f"{output} is an input of this command, so it is not overwritten.",
                "Give -o another name, outside the sources.",
                "output",
            )


def name_of(file: BinaryIO) -> str:
    """The name by which click opened an input."""
    name = getattr(file, "name", "<stdin>")
    return STANDARD_STREAM if name == "<stdin>" else str(name)


def saving(output: str) -> AbstractContextManager[BinaryIO]:
    if output == STANDARD_STREAM:
        return nullcontext(sys.stdout.buffer)
    if target := _file_to_replace(output):
        return _replacing_alike(target)
    descriptor = _descriptor(Path(output))
    # Opening it anew would lose the shell's `>>`, and its place in the file.
    return Path(output).open("wb") if descriptor is None else os.fdopen(os.dup(descriptor), "wb")


def _file_to_replace(output: str) -> Path | None:
    """Where the name leads through any links, unless to a stream: a pipe, device or descriptor."""
    if output == STANDARD_STREAM:
        return None
    path = Path(output)
    with suppress(FileNotFoundError):
        if not stat.S_ISREG(path.stat().st_mode):
            return None
    return path.resolve() if _descriptor(path) is None else None


def _descriptor(path: Path) -> int | None:
    """The open file that a name such as /dev/stdout stands for."""
    if path.name.isdecimal() and path.parent.resolve() == Path("/dev/fd").resolve():
        return int(path.name)
    return _descriptor(path.parent / path.readlink()) if path.is_symlink() else None


@contextmanager
def _replacing_alike(target: Path) -> Iterator[BinaryIO]:
    """The new file gets the old one's owner and mode, before it holds anything."""
    old = target.stat() if target.exists() else None
    before = signal.signal(signal.SIGTERM, signal.default_int_handler)  # so that no draft is left
    try:
        with replacing(target, 0o600 if old else 0o666) as file:
            if old:
                with suppress(OSError):  # not every user and file system can set these
                    os.fchown(file.fileno(), old.st_uid if os.geteuid() == 0 else -1, old.st_gid)
                with suppress(OSError):
                    os.fchmod(file.fileno(), stat.S_IMODE(old.st_mode))
            yield file
    finally:
        signal.signal(signal.SIGTERM, before)


def _files_of(source: str) -> Iterator[os.stat_result]:
    """The file that a source names, or those in its folder but for the hidden, which go unread."""
    with suppress(OSError, ValueError):  # a URL, or a standard input that is no file
        yield os.fstat(sys.stdin.fileno()) if source == STANDARD_STREAM else Path(source).stat()
    for folder, folders, names in os.walk(source):
        folders[:] = [name for name in folders if not name.startswith(".")]
        for name in names:
            if not name.startswith("."):
                with suppress(OSError):
                    yield Path(folder, name).stat()
