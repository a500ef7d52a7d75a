"""Where each language's data lies: in one folder, named by its code."""

import tomllib
from importlib.resources import files
from typing import Any

DATA = files(__package__) / "data"
LANGUAGES = sorted(folder.name for folder in DATA.iterdir() if folder.is_dir())


def settings(language: str, name: str) -> dict[str, Any]:
    """What one of its TOML files holds, or nothing if it has no such file."""
    if language not in LANGUAGES or not (file := DATA / language / name).is_file():
        return {}
    return tomllib.loads(file.read_text("utf-8"))
