"""Index settings and mappings. `_meta.format` rises with any change to what is stored."""

import json
from importlib.resources import files
from typing import Any


def collection_index() -> dict[str, Any]:
    """The body that creates a collection's index."""
    body: dict[str, Any] = json.loads((files(__name__) / "collection.json").read_bytes())
    return body


FORMAT: int = collection_index()["mappings"]["_meta"]["format"]
