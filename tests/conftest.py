import os
import socket
from contextlib import contextmanager, suppress
from pathlib import Path
from uuid import uuid4

import pytest
from hypothesis import HealthCheck, settings

from sumlens import node
from sumlens.errors import NotFound
from sumlens.service.app import create_app
from sumlens.store.client.cluster import Cluster
from sumlens.store.collections.collection import open_collection

settings.register_profile(
    "seeded", derandomize=True, database=None, deadline=None, suppress_health_check=HealthCheck
)
settings.load_profile("seeded")


@pytest.fixture(scope="session", autouse=True)
def home(tmp_path_factory):
    """No test may reach the user's own node."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("SUMLENS_HOME", str(path := tmp_path_factory.mktemp("home")))
        yield path


@pytest.fixture(scope="session")
def cluster(home):
    """The OpenSearch in the environment, or else a node of this run's own."""
    with pytest.MonkeyPatch.context() as patch:
        try:
            url = os.environ.get("SUMLENS_OPENSEARCH_URL") or node.ensure_running()
            patch.setenv("SUMLENS_OPENSEARCH_URL", url)
            yield Cluster(url)
        finally:
            patch.setenv("SUMLENS_HOME", str(home))
            node.stop()


@contextmanager
def _names(cluster):
    names = []

    def new_name():
        names.append(f"test-{uuid4().hex[:12]}")
        return names[-1]

    yield new_name
    for name in names:
        with suppress(NotFound):
            open_collection(cluster, name).delete()


@pytest.fixture(scope="module")
def new_name(cluster):
    """Makes names for collections that last as long as the module."""
    with _names(cluster) as make:
        yield make


@pytest.fixture
def name(cluster):
    """The name for a collection that lasts as long as the test."""
    with _names(cluster) as make:
        yield make()


@pytest.fixture(scope="session")
def client(cluster):
    return create_app(cluster).test_client()


@pytest.fixture
def closed_url():
    """A loopback port that is ours and refuses connections."""
    with socket.socket() as reserved:
        reserved.bind(("127.0.0.1", 0))
        yield f"http://127.0.0.1:{reserved.getsockname()[1]}"


@pytest.fixture(scope="session")
def shared_data():
    path = Path(__file__).parents[2] / "shared" / "data"
    if not path.is_dir():
        pytest.skip("../shared/data is not there")
    return path
