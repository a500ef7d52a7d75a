"""Where Sumlens keeps its own files."""

import os
from pathlib import Path

import platformdirs

from sumlens.atomic import replacing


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
    with replacing(path, 0o600) as file:
        file.write(text.encode())
