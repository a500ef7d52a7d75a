"""A real node, first started without a lock as release 0.1.0 did. Three JVMs start here."""

import json
import netrc
import os
import shutil
import subprocess
import sys
import tempfile
from contextlib import closing
from pathlib import Path

import psutil
import pytest
import urllib3

from sumlens import node
from sumlens.connection import connect
from sumlens.errors import Unavailable
from sumlens.node import install, plugin, settings
from sumlens.node.folders import Folders
from sumlens.store.client.cluster import Cluster

NOBODY = 65534
needs_curl = pytest.mark.skipif(not shutil.which("curl"), reason="needs curl")


def leave_out_the_plugin(patch):
    patch.setattr(plugin, "locked_home", lambda installed: installed.opensearch)


def remove_key(path, key):
    fields = json.loads(path.read_text())
    del fields[key]
    path.write_text(json.dumps(fields))


def start_unlocked():
    write_config = settings.write_config

    def write_without_lock(folders, last_port):
        write_config(folders, last_port)
        remove_key(folders.config / "opensearch.yml", "plugin.mandatory")

    with pytest.MonkeyPatch.context() as patch:
        leave_out_the_plugin(patch)
        patch.setattr(settings, "write_config", write_without_lock)
        node.ensure_running()
    remove_key(Folders.current().state, "secret")
    Folders.current().netrc.unlink()


def sumlens(*arguments):
    command = [sys.executable, "-m", "sumlens", *arguments]
    done = subprocess.run(command, capture_output=True, text=True, check=True)
    return done.stdout + done.stderr


def ask(method, path, **options):
    with urllib3.PoolManager(timeout=60) as http:
        return http.request(method, node.status().url + path, **options)


def secret():
    return netrc.netrc(Folders.current().netrc).authenticators("127.0.0.1")[2]


def stored_text():
    with closing(Cluster(node.ensure_running())) as cluster:
        return cluster.request("GET", "/notes/_doc/1")["_source"]["text"]


@pytest.fixture(scope="module", autouse=True)
def upgrade():
    """The status before, and what the first command printed. Anyone can enter the home."""
    with tempfile.TemporaryDirectory() as home, pytest.MonkeyPatch.context() as patch:
        Path(home).chmod(0o755)
        patch.setenv("SUMLENS_HOME", home)
        patch.setenv("SUMLENS_NODE_HEAP", "512m")
        patch.delenv("SUMLENS_OPENSEARCH_URL", raising=False)
        try:
            start_unlocked()
            assert ask("PUT", "/notes").status == 200
            assert ask("PUT", "/notes/_doc/1", json={"text": "confidential"}).status == 201
            yield node.status(), sumlens("node", "start")
        finally:
            node.stop()


def test_an_unlocked_node_is_restarted_locked_with_its_data(upgrade):
    before, printed = upgrade
    assert "Restarting the local node to lock it" in printed
    assert node.status().pid != before.pid
    assert stored_text() == "confidential"


@pytest.mark.parametrize("password", [None, "", "guess"])
@pytest.mark.parametrize(
    ("method", "path"),
    [
        ("GET", "/"),
        ("GET", "/_cat/indices"),
        ("GET", "/notes/_search"),
        ("HEAD", "/notes"),
        ("POST", "/notes/_close"),
        ("DELETE", "/notes"),
    ],
)
def test_a_request_without_the_secret_gets_nothing(method, path, password):
    given = {} if password is None else urllib3.make_headers(basic_auth=f"sumlens:{password}")
    assert ask(method, path, headers=given).status == 401
    assert stored_text() == "confidential"


def test_a_page_whose_name_leads_to_loopback_gets_nothing():
    host = node.status().url.replace("http://127.0.0.1", "page.example")
    answer = ask("GET", "/notes/_doc/1", headers={"Host": host, "Origin": f"http://{host}"})
    assert (answer.status, b"confidential" in answer.data) == (401, False)


def test_it_listens_on_the_http_port_alone():
    with closing(Cluster(node.ensure_running())) as cluster:
        (described,) = cluster.request("GET", "/_nodes/transport")["nodes"].values()
    assert described["transport"]["bound_address"] == ["127.0.0.1:0"]
    try:
        sockets = psutil.Process(node.status().pid).net_connections()
    except psutil.AccessDenied:
        pytest.skip("a container's root may not list another user's sockets")
    listening = [f"http://127.0.0.1:{s.laddr.port}" for s in sockets if s.status == "LISTEN"]
    assert listening == [node.status().url]


@needs_curl
def test_the_owner_reaches_it_with_curl():
    address = f"{node.status().url}/notes/_source/1"
    command = ["curl", "-s", "--noproxy", "*", "--netrc-file", Folders.current().netrc, address]
    assert json.loads(subprocess.check_output(command)) == {"text": "confidential"}


@needs_curl
@pytest.mark.skipif(os.geteuid() != 0, reason="only root can be another user")
def test_another_user_gets_nothing_from_its_port_or_its_files():
    def as_nobody(*command):
        user = {"user": NOBODY, "group": NOBODY, "extra_groups": []}
        return subprocess.run(command, capture_output=True, cwd="/", **user).stdout

    answer = as_nobody("curl", "-s", "--noproxy", "*", f"{node.status().url}/notes/_doc/1")
    assert json.loads(answer)["status"] == 401
    assert as_nobody("cat", *Folders.current().root.rglob("*")) == b""


def test_the_address_that_status_shows_works_as_the_url_of_its_own_home(monkeypatch, closed_url):
    monkeypatch.setenv("SUMLENS_OPENSEARCH_URL", node.status().url)
    with closing(connect()) as cluster:
        assert cluster.request("GET", "/notes/_source/1") == {"text": "confidential"}
    assert node.with_secret(closed_url) == closed_url


def test_the_secret_is_in_two_private_files_and_nowhere_else(upgrade):
    shown = [
        upgrade[1],
        sumlens("node", "status"),
        sumlens("node", "status", "--json"),
        *psutil.Process(node.status().pid).cmdline(),
    ]
    assert secret() not in "".join(shown)
    files = (path for path in Folders.current().root.rglob("*") if path.is_file())
    holders = {
        path.name: (path.stat().st_uid, path.stat().st_mode & 0o777)
        for path in files
        if "data" not in path.parts and secret().encode() in path.read_bytes()
    }
    assert holders == dict.fromkeys(["netrc", "state.json"], (os.geteuid(), 0o600))


def test_it_does_not_start_without_its_lock(monkeypatch):
    node.stop()
    leave_out_the_plugin(monkeypatch)
    with pytest.raises(Unavailable, match=r"missing mandatory plugins \[sumlens-lock\]"):
        node.ensure_running()
    assert not node.status().running
    assert not Folders.current().ports.exists()


def test_a_lock_that_does_not_compile_starts_nothing(monkeypatch, tmp_path):
    node.stop()
    real = install.ensure_installed(node.status().version)
    (tmp_path / "lib").symlink_to(real.prefix / "lib")  # Java, but no OpenSearch to compile against
    with pytest.raises(Unavailable, match="lock could not be built"):
        plugin.locked_home(install.Install(real.version, tmp_path))
    assert [path.suffix for path in tmp_path.glob("locked-*")] == [".part"]
