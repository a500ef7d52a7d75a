"""The manual's examples run, its links lead somewhere, and it names every command and route.

To write the tutorial's output anew: UPDATE_TUTORIAL=1 pytest tests/test_docs.py -k tutorial
"""

import gzip
import io
import json
import os
import re
import shlex
import sys
from contextlib import contextmanager, redirect_stdout
from pathlib import Path
from types import ModuleType
from uuid import uuid4

import click
import openpyxl
import pytest
from click.testing import CliRunner
from themes import articles
from warcs import by_record, page, response

import sumlens
from sumlens.cli import main
from sumlens.indexer import pipeline
from sumlens.indexer.readers import formats
from sumlens.indexer.support.workers import Pool
from sumlens.service.app import create_app
from sumlens.store.collections import collection
from sumlens.views import VIEWS, Registration

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]
TUTORIAL = ROOT / "docs/tutorial.md"
CONTRIBUTING = (ROOT / "CONTRIBUTING.md").read_text("utf-8")
MANUAL = "\n".join(path.read_text("utf-8") for path in PAGES)
SERVICE = "http://127.0.0.1:8080"
NOT_RUN = {
    r"://(?!127\.0\.0\.1:8080/)": "it names another host",
    r"\.urls\b": "it fetches the hosts that its file names",
    r"^sumlens (serve|demo)\b": "it serves until it is stopped",
}
SUBJECTS = "railroad, tariff, slavery, hurricane, election and the Panama Canal"


def examples_of(path):
    """Python blocks whole, and of shell blocks each `sumlens` or `curl` command."""
    for kind, block in re.findall(r"^```(\w*)\n(.*?)^```", path.read_text("utf-8"), re.M | re.S):
        if kind == "python":
            yield kind, block
        elif kind in ("sh", "console"):
            prompt = r"\$ " if kind == "console" else ""
            command = r"""(?:\w+=\$\()?(?:sumlens|curl) (?:'[^']*'|"[^"]*"|[^\n'"#])*"""
            for found in re.findall(f"^{prompt}({command})", block.replace("\\\n", ""), re.M):
                yield "sh", found.strip()


def records():
    years = 1850, 1860, 1943, 1995, 2016, 2019, 2020
    return [
        record
        | {
            "text": record["text"] + f" They spoke of the {SUBJECTS}." * (n % 4 > 0),
            "date": str(years[n % len(years)]),
            "year": years[n % len(years)],
            "party": ("Whig", "Republican", "Democratic")[n % 3],
            "source": ("Reuters", "Bugle")[n % 2],
            "topic": ("immigration", "weather", "trade")[n % 3],
        }
        | ({} if n else {"id": "1901-Roosevelt-1"})
        for n, record in enumerate(articles(42))
    ]


def pdf(text):
    content = f"BT /F1 10 Tf 20 700 Td ({text}) Tj ET"
    font = "<</F1 <</Type/Font/Subtype/Type1/BaseFont/Helvetica>>>>"
    return (
        "%PDF-1.4\n1 0 obj <</Type/Catalog/Pages 2 0 R>> endobj\n"
        "2 0 obj <</Type/Pages/Kids[3 0 R]/Count 1>> endobj\n"
        "3 0 obj <</Type/Page/Parent 2 0 R/MediaBox[0 0 612 792]/Contents 4 0 R"
        f"/Resources <</Font {font}>>>> endobj\n"
        f"4 0 obj <</Length {len(content)}>> stream\n{content}\nendstream endobj\n"
        "trailer <</Root 1 0 R>>\n%%EOF"
    ).encode()


def write_stand_ins():
    texts = [record["text"] for record in records()[:6]]
    crawl = by_record([response("http://quay.example/", "2020-01-01", page("the flood wall"))])
    lessons = "".join(json.dumps({"text": t, "summary": t.split(".")[0]}) + "\n" for t in texts)
    files = {
        f"{folder}/{number}.txt": text.encode()
        for folder in ("articles", "notes", "before", "after")
        for number, text in enumerate(texts)
    } | {
        "more.jsonl.gz": gzip.compress(json.dumps({"text": texts[0]}).encode()),
        "crawl.warc.gz": crawl,
        "crawls/a.warc.gz": crawl,
        "page.html": page("the ferry"),
        "report.pdf": pdf("The flood wall held all night."),
        "reviews.csv": b"text\nThe ferry was late.\n",
        "answers.csv": b"What went wrong?,date\nThe ferry was late.,01/02/2024\n",
        "posts.jsonl": b'{"post": {"words": "The ferry was late."}, "meta": {"sent": "2024"}}\n',
        "examples.jsonl": lessons.encode(),
    }
    for name, content in files.items():
        Path(name).parent.mkdir(exist_ok=True)
        Path(name).write_bytes(content)
    book = openpyxl.Workbook()
    for text in ("text", *texts):
        book.active.append([text])
    book.save("reviews.xlsx")


class PoolOfThreads(Pool):
    def call(self, task):
        return task()


@contextmanager
def own_collections(cluster):
    """The examples' collections go under a prefix of their own."""
    prefix = f"docs-{uuid4().hex[:12]}-"
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(collection, "PREFIX", prefix)
        assert collection.alias_of("news") == f"{prefix}news"
        # A worker process would not know the prefix, and would write to the real collection.
        patch.setattr(pipeline, "Pool", PoolOfThreads)
        try:
            yield
        finally:
            for index in cluster.request("GET", f"/{prefix}*/_alias"):
                cluster.request("DELETE", f"/{index}")


@pytest.fixture(scope="module")
def their_index(cluster):
    """An index that Sumlens did not build, beside stand-ins for the examples' collections."""
    index = f"theirs-{uuid4().hex[:12]}"
    with own_collections(cluster):
        for name in ("sotu", "news"):
            sumlens.index(name, documents=records())
        cluster.request("PUT", f"/{index}", {"settings": {"number_of_replicas": 0}})
        try:
            cluster.request("PUT", f"/{index}/_doc/1", {"body": SUBJECTS}, refresh="true")
            yield index
        finally:
            cluster.request("DELETE", f"/{index}")


def curl(client, arguments):
    """Only ever asks the application under test."""
    flags = [
        click.Argument(["url"]),
        click.Option(["-H", "headers"], multiple=True),
        click.Option(["-X", "verb"]),
        click.Option(["--json", "body"]),
        click.Option(["-s"], is_flag=True),
    ]
    given = click.Command("curl", params=flags).make_context("curl", arguments).params
    answer = client.open(
        given["url"].removeprefix(SERVICE),
        method=given["verb"] or ("POST" if given["body"] else "GET"),
        headers=[header.split(": ", 1) for header in given["headers"]],
        data=given["body"],
    )
    assert answer.status_code == 200, answer.text
    return answer.text


def run(client, program, *arguments, with_stderr=False):
    if program == "curl":
        return curl(client, list(arguments))
    if program == "cat":
        return Path(*arguments).read_text("utf-8")
    result = CliRunner().invoke(main, arguments, catch_exceptions=False)
    assert result.exit_code == 0, result.output
    return result.output if with_stderr else result.stdout


def check_usage(program, name=None, *arguments):
    """Parses a command's flags, and does nothing."""
    if program == "sumlens":
        command = main.get_command(None, name)
        if isinstance(command, click.Group):
            command, arguments = command.commands[arguments[0]], arguments[1:]
        command.make_context(name, list(arguments))


@pytest.mark.parametrize("path", sorted(set(PAGES) - {TUTORIAL}), ids=lambda path: path.name)
def test_the_examples_run(path, cluster, their_index, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("SUMLENS_HOME", str(tmp_path / "home"))
    write_stand_ins()
    client, variables = create_app(cluster).test_client(), {}
    for kind, example in examples_of(path):
        print(example)
        if any(re.search(pattern, example) for pattern in NOT_RUN):
            if kind == "sh":
                check_usage(*shlex.split(example))
        elif kind == "python":
            exec(example, {"__name__": __name__})
        else:
            assignment = re.fullmatch(r"(\w+)=\$\((.*)\)", example)
            line = assignment[2] if assignment else example
            line = re.sub(r"\$(\w+)", lambda used: variables[used[1]], line)
            printed = run(client, *shlex.split(line.replace("articles-public", their_index)))
            if assignment:
                variables[assignment[1]] = printed.strip()


def with_real_output(page, client):
    """The page, with what each `console` command and each Python block prints now."""

    def rerun(block):
        if block["command"]:
            printed = run(client, *shlex.split(block["command"]), with_stderr=True)
        else:
            with redirect_stdout(io.StringIO()) as stdout:
                exec(block["code"], {"__name__": __name__})
            printed = stdout.getvalue()
        lines = printed.removeprefix("\ufeff").splitlines()
        return block["start"] + "".join(f"{line.rstrip()}\n" for line in lines) + "```"

    command = r"```console\n\$ (?P<command>.*)\n"
    code = r"```python\n(?P<code>[^`]*)```\n\n```text\n"
    return re.sub(f"(?P<start>{command}|{code})(?s:.*?)```", rerun, page)


def test_the_tutorial_and_the_readme_show_real_output(cluster, monkeypatch):
    monkeypatch.chdir(ROOT)
    monkeypatch.setenv("COLUMNS", "80")
    client = create_app(cluster).test_client()
    with own_collections(cluster):
        run(client, "sumlens", "demo", "--no-serve")
        paths = TUTORIAL, ROOT / "README.md"
        pages = {path: with_real_output(path.read_text("utf-8"), client) for path in paths}
    for path, text in pages.items():
        if os.environ.get("UPDATE_TUTORIAL"):
            path.write_text(text, "utf-8")
        assert path.read_text("utf-8") == text, "UPDATE_TUTORIAL=1 writes the new output."


def anchors_of(path):
    headings = re.findall(r"^#+ (.*)", path.read_text("utf-8"), re.M)
    return {re.sub(r"[^\w -]", "", heading).lower().replace(" ", "-") for heading in headings}


@pytest.mark.parametrize("path", sorted({*PAGES, *ROOT.glob("*.md")}), ids=lambda path: path.name)
def test_links_lead_somewhere(path):
    for file, anchor in re.findall(r"]\((?!https?:)([^)#]*)#?([^)]*)\)", path.read_text("utf-8")):
        target = path.parent / file if file else path
        assert target.exists(), file
        assert not anchor or anchor in anchors_of(target), f"{file}#{anchor}"


@pytest.mark.parametrize("page", ["CONTRIBUTING.md", "docs/architecture.md"])
def test_the_code_that_is_named_exists(page):
    text = (ROOT / page).read_text("utf-8")
    named = set(re.findall(r"`(\w+/[\w./]*)`", text))
    to_write = set(re.findall(r"Save it as `(.*?)`", text))
    assert len(named) > 10
    assert {path for path in named if not (ROOT / path).exists()} == to_write
    for name, path in re.findall(r"`(\w+)`\s+in\s+`([\w/]+\.py)`", text):
        source = (ROOT / path).read_text("utf-8")
        assert re.search(rf"^(def |class )?{name}\b", source, re.M), f"{name} in {path}"


def follow_recipe(heading, monkeypatch):
    """Loads the module of that section of CONTRIBUTING.md, and gives the line that registers it."""
    section = CONTRIBUTING.partition(f"## {heading}\n")[2]
    path = re.search(r"Save it as `(?:sumlens/)?(.*?)\.py`", section)[1]
    code, line, *_ = re.findall(r"```(?:python|text)\n(.*?)```", section, re.S)
    module = ModuleType("sumlens." + path.replace("/", "."))
    monkeypatch.setitem(sys.modules, module.__name__, module)
    exec(code, vars(module))
    return line.strip()


def test_the_recipe_for_a_view_works(monkeypatch):
    (added,) = eval(follow_recipe("Add a view", monkeypatch), {"Registration": Registration})
    monkeypatch.setitem(VIEWS, added.command, added)
    reviews = str(ROOT / "examples/reviews.csv")
    printed = run(None, "sumlens", "length", reviews, "--digits", "2", "--json")
    assert json.loads(printed)["mean_tokens"] == 13.17  # 79 words and full stops in 6 reviews


def test_the_recipe_for_a_reader_works(monkeypatch, tmp_path):
    ((suffix, reader),) = eval("{" + follow_recipe("Add a reader", monkeypatch) + "}").items()
    monkeypatch.setitem(formats._BY_SUFFIX, suffix, reader)
    notes = tmp_path / "day.notes"
    notes.write_text("crew: The flood wall held.\ncrew: A flood wall is due.\n")
    printed = run(None, "sumlens", "breakdown", str(notes), "--by", "author", "--csv")
    assert printed.splitlines()[1:] == ["crew,2,flood wall,2"]


def test_examples_are_found():
    kinds = [text.split()[0] for _, text in examples_of(ROOT / "docs/interfaces.md")]
    assert kinds[:5] == ["sumlens", "curl", "import", "sumlens", "curl"]
    assert kinds[-1] == "import"


def test_every_command_is_named():
    names = []
    for name in main.list_commands(None):
        inner = getattr(main.get_command(None, name), "commands", [""])
        names += [f"sumlens {name} {each}".strip() for each in inner]
    assert [name for name in names if not re.search(rf"{name}\b", MANUAL)] == []


def test_every_route_is_named(cluster):
    rules = [rule.rule for rule in create_app(cluster).url_map.iter_rules()]
    paths = (re.sub(r"<(?:text:doc_)?(\w+)>", r"{\1}", rule) for rule in rules)
    # A view's routes are given by their last part. Files that a page loads are not routes to name.
    ends = {
        re.sub(r"^(/v1/collections/\{name\}|/v1)?/(?=.)", "", path)
        for path in paths
        if not path.startswith(("/static/", "/docs/"))
    }
    named = [end for end in ends if re.search(rf"[`/ ]{re.escape(end)}[`?]", MANUAL)]
    assert ends - set(named) == set()
