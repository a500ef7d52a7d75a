"""Where Sumlens keeps its own files."""

import os
from pathlib import Path

import platformdirs


def home() -> Path:
    """The folder that holds Sumlens's data. It may not exist yet."""
    chosen = os.environ.get("SUMLENS_HOME")
    return (
        Path(chosen).expanduser() if chosen else platformdirs.user_data_path("sumlens")
    ).resolve()


def cache() -> Path:
    """The folder of downloads, which all homes share."""
    chosen = Path(os.environ.get("XDG_CACHE_HOME", ""))
    return (
        chosen / "sumlens" if chosen.is_absolute() else platformdirs.user_cache_path("sumlens")
    ).resolve()


def write_private(path: Path, text: str) -> None:
    """Replace a file at once with one that only its owner can read."""
    draft = path.with_name(path.name + ".new")
    draft.touch(mode=0o600)
    with draft.open("w", encoding="utf-8") as file:
        file.write(text)
        file.flush()
        os.fsync(file.fileno())
    draft.replace(path)
