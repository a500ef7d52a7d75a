import pytest
from news import NEWS

import sumlens


@pytest.fixture(scope="module")
def news(new_name):
    """The path of the collection."""
    sumlens.index(name := new_name(), documents=NEWS, shards=3)
    return f"/v1/collections/{name}"
