"""What `-o` does to the file that it names."""

import gzip
import json
import os
import signal
import subprocess
import sys
from pathlib import Path

import pytest
from click.testing import CliRunner
from news import NEWS

import sumlens
from sumlens.cli import main
from sumlens.errors import Unavailable
from sumlens.store.subsets.indexed import IndexedSubset

LINES = "".join(json.dumps(record) + "\n" for record in NEWS)


def run(*arguments):
    return CliRunner().invoke(main, arguments, catch_exceptions=False)


def run_apart(*arguments, **streams):
    return subprocess.run([sys.executable, "-m", "sumlens", *arguments], **streams)


def contents():
    return {path: path.read_bytes() for path in Path().rglob("*") if path.is_file()}


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("in/deep").mkdir(parents=True)
    Path("in/deep/news.jsonl").write_text(LINES)
    lessons = [{"text": r["text"], "summary": r["text"].split(".")[0]} for r in NEWS]
    Path("examples.jsonl").write_text("\n".join(map(json.dumps, lessons)))


@pytest.fixture(scope="module")
def news(new_name):
    sumlens.index(name := new_name(), documents=NEWS)
    return name


@pytest.fixture(autouse=True)
def interruptible():
    """A shell starts its background jobs with Ctrl-C ignored."""
    before = signal.signal(signal.SIGINT, signal.default_int_handler)
    yield
    signal.signal(signal.SIGINT, before)


def lose_the_node():
    raise Unavailable("The node is gone.", "Start it.")


@pytest.mark.parametrize("output", ["backup.jsonl", "backup.jsonl.gz", "new.jsonl"])
@pytest.mark.parametrize(
    "mishap",
    [
        lose_the_node,
        lambda: signal.raise_signal(signal.SIGINT),
        lambda: signal.raise_signal(signal.SIGTERM),
    ],
    ids=["error", "Ctrl-C", "SIGTERM"],
)
def test_an_export_cut_short_changes_no_file(news, monkeypatch, output, mishap):
    for backup in ("backup.jsonl", "backup.jsonl.gz"):
        assert run("collections", "export", news, "-o", backup).exit_code == 0
    assert gzip.decompress(Path("backup.jsonl.gz").read_bytes()).count(b"\n") == len(NEWS)
    before, documents = contents(), IndexedSubset.documents

    def cut_short(subset):
        yield next(iter(documents(subset)))
        mishap()

    monkeypatch.setattr(IndexedSubset, "documents", cut_short)
    assert run("collections", "export", news, "-o", output).exit_code == 1
    assert contents() == before


@pytest.mark.parametrize("command", ["summarize in", "train digest examples.jsonl"])
def test_a_full_disk_leaves_the_old_file(command):
    Path("out.json").write_text("old")
    before = contents()
    script = (
        "import resource; from sumlens.cli import main; "
        "resource.setrlimit(resource.RLIMIT_FSIZE, (50, 50)); main()"
    )
    arguments = [sys.executable, "-B", "-c", script, *command.split(), "-o", "out.json"]
    done = subprocess.run(arguments, capture_output=True, text=True)
    assert (done.returncode, "File too large" in done.stderr) == (1, True)
    assert contents() == before


@pytest.mark.parametrize(
    "command",
    [
        "summarize in/deep/news.jsonl -o in/deep/news.jsonl",
        "summarize in/deep/news.jsonl -o in/../in/deep/news.jsonl",
        "summarize in/deep/news.jsonl -o soft.jsonl",
        "summarize in/deep/news.jsonl -o hard.jsonl",
        "summarize soft.jsonl -o in/deep/news.jsonl",
        "summarize in -o in/deep/news.jsonl",
        "compare in examples.jsonl -o examples.jsonl",
        "summarize in --add-stopwords stop.txt -o stop.txt",
        "summarize -c any --dsl query.json -o query.json",
        "train digest examples.jsonl -o examples.jsonl",
    ],
)
def test_an_input_is_not_overwritten(command):
    Path("soft.jsonl").symlink_to("in/deep/news.jsonl")
    Path("hard.jsonl").hardlink_to("in/deep/news.jsonl")
    Path("stop.txt").write_text("storm")
    Path("query.json").write_text('{"match_all": {}}')
    before = contents()
    result = run(*command.split())
    assert (result.exit_code, "is an input of this command" in result.stderr) == (2, True)
    assert contents() == before


@pytest.mark.parametrize("command", ["summarize", "train digest"])
def test_a_redirected_input_is_not_overwritten(command):
    before = contents()
    with Path("examples.jsonl").open() as given:
        done = run_apart(*command.split(), "-", "-o", "examples.jsonl", stdin=given)
    assert (done.returncode, contents()) == (2, before)


def test_a_link_is_followed_and_the_mode_is_kept():
    Path("link.json").symlink_to("real.json")
    Path("usual").touch()
    assert run("summarize", "in", "-o", "link.json").exit_code == 0
    assert Path("real.json").stat().st_mode == Path("usual").stat().st_mode
    Path("real.json").chmod(0o640)
    assert run("summarize", "in", "-t", "1", "-o", "link.json").exit_code == 0
    assert Path("link.json").is_symlink()
    assert Path("real.json").stat().st_mode & 0o777 == 0o640
    assert len(json.loads(Path("real.json").read_text())["top_sumgrams"]) == 1


def test_a_named_pipe_is_written_to(news):
    os.mkfifo("pipe")
    with os.fdopen(os.open("pipe", os.O_RDONLY | os.O_NONBLOCK), "rb") as pipe:
        assert run("collections", "export", news, "-o", "pipe").exit_code == 0
        assert pipe.read().count(b"\n") == len(NEWS)
    assert Path("pipe").is_fifo()


def test_dev_stdout_adds_to_a_file_that_the_shell_opened(news):
    Path("all.jsonl").write_text("earlier\n")
    with Path("all.jsonl").open("a") as appended:
        run_apart("collections", "export", news, "-o", "/dev/stdout", stdout=appended, check=True)
    first, *rest = Path("all.jsonl").read_text().splitlines()
    assert (first, len(rest)) == ("earlier", len(NEWS))


@pytest.mark.parametrize(
    ("output", "cause"), [("missing/out.json", "there is no folder"), ("in", "is a directory")]
)
def test_an_impossible_output_is_refused_before_the_work(output, cause):
    assert cause in run("summarize", "no-such-source", "-o", output).stderr
