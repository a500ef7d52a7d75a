import json
import runpy
from types import SimpleNamespace

import pytest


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
