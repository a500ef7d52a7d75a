import json
import runpy
from types import SimpleNamespace
from uuid import uuid4

import pytest

import sumlens
from sumlens.store.collections.collection import open_collection


@pytest.fixture(scope="session")
def score(shared_data):
    """The measures that the gold sets come with."""
    return SimpleNamespace(**runpy.run_path(str(shared_data.parent / "score.py")))


@pytest.fixture(scope="session")
def gold(shared_data):
    def cases(name):
        lines = (shared_data / "gold" / f"{name}.jsonl").read_bytes().splitlines()
        return list(map(json.loads, lines))

    return cases


@pytest.fixture(scope="session")
def news(cluster, shared_data):
    """Without titles, since the gold set of searches is made from them."""
    name = f"test-news-{uuid4().hex[:12]}"
    sumlens.index(name, shared_data / "news", title_field="-")
    yield name
    open_collection(cluster, name).delete()
