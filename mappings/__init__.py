"""Index settings and mappings. `_meta.format` rises with any change to what is stored."""

import json
from importlib.resources import files
from typing import Any


def collection_index() -> dict[str, Any]:
    """The body that creates a collection's index."""
    return _body("collection.json")


def ledger_index() -> dict[str, Any]:
    return _body("ledger.json")


def _body(name: str) -> dict[str, Any]:
    body: dict[str, Any] = json.loads((files(__name__) / name).read_bytes())
    return body


FORMAT: int = collection_index()["mappings"]["_meta"]["format"]
