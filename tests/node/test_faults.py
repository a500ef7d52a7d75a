"""Stale records, bad settings and failed installs. No JVM starts here."""

import subprocess
import sys
from dataclasses import asdict

import pytest

from sumlens import node
from sumlens.errors import Unavailable
from sumlens.node import install, plugin
from sumlens.node.folders import Folders
from sumlens.node.releases import choose_version
from sumlens.node.settings import heap_megabytes
from sumlens.node.state import State, write_state

pytestmark = pytest.mark.usefixtures("empty_home")

DYING_JAVA = """#!/bin/sh
echo 'WARNING: Using incubator modules: jdk.incubator.vector'
echo 'java.io.IOException: No space left on device'
printf '\\tat org.opensearch.node.Node.start\\n'
exit 1
"""


@pytest.fixture
def folders(empty_home):
    folders = Folders.current()
    folders.data.mkdir(parents=True)
    return folders


@pytest.fixture
def downloads(tmp_path, monkeypatch):
    """Installs a Java that dies at once, in a cache of its own, and lists each install made."""
    made = []

    async def link(target):
        (target.opensearch / "modules").mkdir(parents=True)
        target.java.parent.mkdir(parents=True)
        target.java.write_text(DYING_JAVA)
        target.java.chmod(0o700)
        made.append(target)

    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path / "cache"))
    monkeypatch.setattr(install, "_solve_and_link", link)
    monkeypatch.setattr(plugin, "locked_home", lambda installed: installed.opensearch)
    return made


def test_status_and_stop_create_nothing(empty_home):
    assert asdict(node.status()) == {
        "running": False,
        "url": None,
        "pid": None,
        "version": None,
        "data_folder": str(empty_home / "node/data"),
        "log_file": str(empty_home / "node/logs/opensearch.log"),
    }
    assert node.stop() is False
    assert not empty_home.exists()


def test_a_process_that_reuses_the_pid_is_left_alone(folders):
    with subprocess.Popen([sys.executable, "-c", "input()"], stdin=subprocess.PIPE) as stranger:
        write_state(folders, State("-Dsumlens.node=gone", "3.5.0", stranger.pid, 1, ready=True))
        assert not node.status().running
        assert node.stop() is False
        stranger.communicate(b"\n")
    assert stranger.returncode == 0


def test_a_copied_home_does_not_claim_the_originals_node(folders, tmp_path):
    marker = f"-Dsumlens.node={tmp_path}"
    original = Folders(tmp_path)
    stand_in = [sys.executable, "-c", "input()", marker]
    with subprocess.Popen(stand_in, stdin=subprocess.PIPE) as theirs:
        write_state(original, State(marker, "3.5.0", theirs.pid, 1, ready=True))
        folders.state.write_bytes(original.state.read_bytes())
        assert node.stop() is False
        theirs.communicate(b"\n")
    assert theirs.returncode == 0


@pytest.mark.parametrize("content", [b"", b"\xff\x00", b"[]", b'{"pid": 1}'])
def test_a_damaged_record_means_not_running(folders, content):
    folders.state.write_bytes(content)
    assert not node.status().running
    assert node.stop() is False


def test_a_node_that_dies_at_start_is_quoted(downloads, capfd):
    with pytest.raises(Unavailable) as raised:
        node.ensure_running()
    assert raised.value.cause == (
        "The local OpenSearch node ended while starting:\n"
        "  java.io.IOException: No space left on device\n"
    )
    assert not node.status().running
    assert capfd.readouterr().out == ""


def test_an_interrupted_install_is_redone_and_a_whole_one_is_kept(downloads):
    first = install.ensure_installed("3.5.0")
    first.receipt.unlink()
    (first.prefix / "half-written").touch()
    install.ensure_installed("3.5.0")
    install.ensure_installed("3.5.0")
    assert [each.prefix for each in downloads] == [first.prefix] * 2
    assert not (first.prefix / "half-written").exists()


def test_a_failed_download_names_the_alternative(downloads, monkeypatch):
    async def offline(target):
        raise RuntimeError("no route")

    monkeypatch.setattr(install, "_solve_and_link", offline)
    with pytest.raises(Unavailable, match=r"no route.*SUMLENS_OPENSEARCH_URL"):
        node.ensure_running()


def test_a_home_that_is_a_file_is_explained(empty_home):
    empty_home.touch()
    with pytest.raises(Unavailable, match="SUMLENS_HOME"):
        node.ensure_running()


@pytest.mark.parametrize(
    ("written", "requested", "chosen"),
    [(None, "", "3.5.0"), ("2.19.1", "", "2.19.1"), ("2.19.1", "3.5.0", "3.5.0")],
)
def test_data_keeps_its_version_until_asked(folders, monkeypatch, written, requested, chosen):
    if written:
        folders.data_version.write_text(written)
    monkeypatch.setenv("SUMLENS_OPENSEARCH_VERSION", requested)
    assert choose_version(folders) == chosen


@pytest.mark.parametrize(
    ("written", "requested", "message"),
    [
        ("3.5.0", "2.19.1", "which 3.5.0 wrote. Unset"),
        ("3.10.0", "", "which 3.10.0 wrote. Upgrade Sumlens"),
        ("3.5.0", "latest", "3.5.0 or 2.19.1"),
        ("?", "", "does not hold a version"),
    ],
)
def test_an_unusable_version_is_refused(folders, monkeypatch, written, requested, message):
    folders.data_version.write_text(written)
    monkeypatch.setenv("SUMLENS_OPENSEARCH_VERSION", requested)
    with pytest.raises(Unavailable, match=message):
        node.ensure_running()
    assert folders.data_version.read_text() == written


@pytest.mark.parametrize(("text", "megabytes"), [("768m", 768), ("4G", 4096), ("2gb", 2048)])
def test_heap_sizes(monkeypatch, text, megabytes):
    monkeypatch.setenv("SUMLENS_NODE_HEAP", text)
    assert heap_megabytes() == megabytes


@pytest.mark.parametrize("text", ["2048", "-1g", "16m", "lots"])
def test_a_bad_heap_is_refused(monkeypatch, text):
    monkeypatch.setenv("SUMLENS_NODE_HEAP", text)
    with pytest.raises(Unavailable, match="such as 768m or 4g"):
        node.ensure_running()
