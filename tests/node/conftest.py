import pytest

from sumlens import node
from sumlens.home import home


@pytest.fixture
def empty_home(tmp_path, monkeypatch):
    monkeypatch.setenv("SUMLENS_HOME", str(tmp_path / "home"))
    monkeypatch.delenv("SUMLENS_OPENSEARCH_VERSION", raising=False)
    monkeypatch.delenv("SUMLENS_NODE_HEAP", raising=False)
    yield home()
    node.stop()
