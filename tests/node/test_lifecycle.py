"""A real node. The tests share it because each start costs a JVM: three in all."""

import json
import os
import socket
import subprocess
import sys
import time
from contextlib import closing
from dataclasses import replace
from http.client import HTTPConnection
from pathlib import Path
from urllib.parse import urlsplit

import psutil
import pytest
from click.testing import CliRunner
from urllib3 import make_headers

from sumlens import node
from sumlens.cli.node import node as node_group
from sumlens.home import home
from sumlens.node.folders import Folders
from sumlens.node.state import read_state, write_state

PRINT_URL = "import sumlens.node; print(sumlens.node.ensure_running())"


def request(method, path, body=None, headers=None):
    with closing(HTTPConnection(urlsplit(node.status().url).netloc, timeout=30)) as connection:
        signed = make_headers(basic_auth=f"sumlens:{read_state(Folders.current()).secret}")
        headers = signed | (headers or {"Content-Type": "application/json"})
        connection.request(method, path, body and json.dumps(body), headers)
        response = connection.getresponse()
        return response.status, json.loads(response.read() or "null")


def command(*arguments):
    result = CliRunner().invoke(node_group, [*arguments, "--json"], catch_exceptions=False)
    return json.loads(result.stdout)


@pytest.fixture(scope="module", autouse=True)
def first_outputs(tmp_path_factory):
    """What two commands print when they start at once in a new home inside a private folder."""
    private = tmp_path_factory.mktemp("private")
    private.chmod(0o700)
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("SUMLENS_HOME", str(private / "a home, née"))
        patch.setenv("SUMLENS_NODE_HEAP", "512m")
        for name in ("JAVA_HOME", "JAVA_TOOL_OPTIONS", "OPENSEARCH_PATH_CONF"):
            patch.setenv(name, "/no/such/thing")
        try:
            racers = [
                subprocess.Popen([sys.executable, "-c", PRINT_URL], stdout=subprocess.PIPE)
                for _ in range(2)
            ]
            # This returns only if the node has not inherited the pipes.
            outputs = [racer.communicate(timeout=900)[0].decode() for racer in racers]
            assert request("PUT", "/notes")[0] == 200
            assert request("PUT", "/notes/_doc/1", {"text": "kept"})[0] == 201
            yield outputs
        finally:
            node.stop()


def test_two_commands_at_once_share_one_node(first_outputs):
    assert first_outputs == [node.ensure_running() + "\n"] * 2
    config = f"-Dopensearch.path.conf={Folders.current().config}"
    nodes = [p.pid for p in psutil.process_iter(["cmdline"]) if config in (p.info["cmdline"] or ())]
    assert nodes == [node.status().pid]


def test_finding_a_running_node_is_silent_and_imports_nothing_heavy():
    heavy = "{'rattler', 'filelock', 'http.client', 'sumlens.node.lifecycle'}"
    script = f"{PRINT_URL}; import sys; print({heavy} & set(sys.modules))"
    result = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True)
    assert (result.stdout, result.stderr) == (f"{node.ensure_running()}\nset()\n", "")


def test_it_listens_on_loopback_in_its_own_session_with_private_files():
    described = next(iter(request("GET", "/_nodes/http,transport")[1]["nodes"].values()))
    bound = described["http"]["bound_address"] + described["transport"]["bound_address"]
    assert {address.rpartition(":")[0] for address in bound} == {"127.0.0.1"}
    pid = node.status().pid
    assert os.getsid(pid) == pid
    root = Folders.current().root
    assert [path.name for path in root.iterdir() if path.stat().st_mode & 0o077] == []
    assert home().parent.stat().st_mode & 0o777 == 0o700


@pytest.mark.skipif(sys.platform != "linux" or os.geteuid() != 0, reason="needs root on Linux")
def test_root_starts_it_without_roots_powers():
    pid = node.status().pid
    assert 0 not in psutil.Process(pid).uids() + psutil.Process(pid).gids()
    fields = dict(
        line.split(":", 1) for line in Path(f"/proc/{pid}/status").read_text().splitlines()
    )
    # None, or where mounting is forbidden, one of the two that pass a closed folder.
    assert int(fields["CapPrm"], 16) in (0, 2, 4)


def test_a_page_from_another_origin_cannot_change_it():
    assert request("POST", "/notes/_close", headers={"Origin": "http://page.example"})[0] == 403
    assert request("GET", "/notes/_count")[0] == 200


def test_a_write_does_not_create_an_index():
    assert request("PUT", "/missing/_doc/1", {"text": "lost"})[0] == 404


def test_a_start_cut_short_before_recording_its_pid_is_finished_by_the_next():
    before, folders = node.status(), Folders.current()
    url = node.ensure_running()
    write_state(folders, replace(read_state(folders), pid=0, port=0, ready=False))
    assert node.ensure_running() == url
    assert node.status() == before


def test_after_kill_9_it_returns_on_the_same_port_with_its_secret_and_data():
    before, url = node.status(), node.ensure_running()
    request("PUT", "/sumlens-crashed", {"mappings": {"_source": {"excludes": ["words"]}}})
    request("PUT", "/sumlens-crashed/_doc/1", {"words": "derived"})
    psutil.Process(before.pid).kill()
    while node.status().running:
        time.sleep(0.01)
    assert node.ensure_running() == url
    assert node.status().pid != before.pid
    assert request("GET", "/notes/_doc/1")[1]["_source"] == {"text": "kept"}
    # A field that is left out of the source comes back too, with no recovery source.
    assert request("GET", "/sumlens-crashed/_count?q=words:derived")[1]["count"] == 1
    source = request("GET", "/sumlens-crashed")[1]["sumlens-crashed"]["mappings"]["_source"]
    assert source == {"excludes": ["words"], "recovery_source_enabled": False}


def test_stop_is_graceful_and_a_busy_port_is_left_for_another():
    before = command("status")
    assert before["running"]
    assert command("stop") == {"stopped": True}
    assert Path(before["log_file"]).read_text().endswith(" closed\n")
    assert command("status") == before | {"running": False, "url": None, "pid": None}
    assert command("stop") == {"stopped": False}

    with socket.create_server(("127.0.0.1", urlsplit(before["url"]).port)):
        assert command("start")["url"] not in (None, before["url"])
    assert request("GET", "/notes/_count")[1]["count"] == 1
