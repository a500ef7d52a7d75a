"""The committed tree, installed as users install it, with nothing of the checkout in reach."""

import json
import os
import re
import shutil
import subprocess
import sys
import zipfile
from pathlib import Path

import pytest
from news import NEWS
from playwright.sync_api import expect, sync_playwright
from warcs import page

ROOT = Path(__file__).parents[2]
GIT_URL = f"git+{ROOT.as_uri()}"


def run(*command):
    return subprocess.run(command, check=True, stdout=subprocess.PIPE, text=True).stdout


@pytest.fixture(scope="module")
def wheel(tmp_path_factory):
    folder = tmp_path_factory.mktemp("wheel")
    run(sys.executable, "-m", "pip", "wheel", "--no-deps", "--wheel-dir", folder, GIT_URL)
    return next(folder.glob("sumlens-*.whl"))


@pytest.fixture(params=os.environ.get("PYTHONS", sys.executable).split())
def environment(request, tmp_path, monkeypatch):
    run(request.param, "-m", "venv", tmp_path / "venv")
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("SUMLENS_HOME", str(tmp_path / "home"))
    for variable in ("SUMLENS_OPENSEARCH_URL", "PYTHONPATH"):
        monkeypatch.delenv(variable, raising=False)
    return tmp_path / "venv" / "bin"


@pytest.fixture(params=["wheel", "git"])
def sumlens(request, environment, wheel):
    run(environment / "pip", "install", wheel if request.param == "wheel" else GIT_URL)
    yield environment / "sumlens"
    run(environment / "sumlens", "node", "stop")


def test_the_wheel_has_the_types(wheel):
    with zipfile.ZipFile(wheel) as archive:
        assert {"sumlens/py.typed", "sumlens/__init__.pyi"} <= set(archive.namelist())


def test_it_indexes_serves_and_shows_the_explorer(sumlens):
    Path("news.jsonl").write_text("\n".join(map(json.dumps, NEWS)))
    Path("page.html").write_bytes(page("the ferry"))
    assert (
        json.loads(run(sumlens, "index", "news", "news.jsonl", "page.html", "--json"))["indexed"]
        == 5
    )
    command = [sumlens, "serve", "--port", "0", "--no-log-requests"]
    with (
        sync_playwright() as playwright,
        subprocess.Popen(command, stderr=subprocess.PIPE, text=True) as server,
    ):
        try:
            url = next(found[0] for line in server.stderr if (found := re.search(r"http\S+", line)))
            tab = playwright.chromium.launch(executable_path=shutil.which("chromium")).new_page()
            tab.goto(f"{url}/?collection=news")
            phrase = tab.get_by_role("button", name="Corpus Christi, 3 documents")
            expect(phrase).to_be_visible(timeout=30_000)
        finally:
            server.terminate()
