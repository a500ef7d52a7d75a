"""The command, the route and the function, and the command that a report gives."""

import json
import subprocess
from pathlib import Path

import pytest
from click.testing import CliRunner
from hypothesis import given, settings
from hypothesis import strategies as st
from lxml import html
from planted import flat, story

import sumlens
from sumlens.cli import main
from sumlens.reporting import findings
from sumlens.reporting.origin import Origin

POSTS = [
    post | {"desk": ("it's $(news)", "-sport")[n % 2], "stars": n % 5}
    for n, post in enumerate(flat(range(20)) + story("Riverton Dam", range(10, 13)))
]


@pytest.fixture(scope="module")
def posts(new_name):
    sumlens.index(name := new_name(), documents=POSTS)
    return name


@pytest.fixture(autouse=True)
def in_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def through_shell(command):
    """The arguments and the input that a real shell gives to `sumlens`."""
    script = f"sumlens() {{ printf '%s\\0' \"$@\"; cat; }}; {command}"
    printed = subprocess.check_output(["bash", "-c", script], stdin=subprocess.DEVNULL)
    *arguments, piped = printed.decode().split("\0")
    return arguments, piped


def made_again(page):
    arguments, piped = through_shell(html.fromstring(page).findtext(".//pre"))
    result = CliRunner().invoke(main, arguments, input=piped)
    assert result.exit_code == 0, result.output
    return Path("report.html").read_bytes().decode()


@pytest.mark.parametrize(
    "values",
    [
        {},
        {"q": '-kettle "the valley" OR cousin', "best": 20, "from": "2021-03-05", "top": 3},
        {"filter": {"desk": ["it's $(news)"]}, "exclude": {"stars": 2}, "range": "stars:1.."},
        {
            "query": {"match": {"text": "flood it's"}},
            "title": "A\r\n`b` \u202e!",
            "keep_junk": True,
        },
        {"add_stopwords": ["notes.txt", "and/or", "-x", "valley"], "phrase": "riverton dam"},
        {"ids": [post["id"] for post in POSTS[:30]], "rank": "distinctive"},
        {"ids": []},
    ],
)
def test_its_command_makes_the_same_report(client, posts, values):
    answer = client.post(f"/v1/collections/{posts}/report", json=values)
    assert answer.status_code == 200, answer.text
    assert made_again(answer.text) == answer.text == sumlens.report(collection=posts, **values)


def test_the_same_for_files():
    rows = (json.dumps({"said": post["text"], "date": post["date"]}) for post in POSTS)
    Path("my posts; all.jsonl").write_text("\n".join(rows))
    flags = "--text-field", "said", "--set", "desk=a b", "-o", "-"
    result = CliRunner().invoke(main, ["report", "my posts; all.jsonl", *flags])
    assert "Riverton Dam" in result.stdout
    assert made_again(result.stdout) == result.stdout


@given(st.text(st.characters(codec="utf-8", exclude_characters="\0"), min_size=1))
@settings(max_examples=30)
def test_any_text_reaches_the_command_as_it_is(text):
    command = Origin({"q": text}, "news").command()
    assert command.isprintable()
    assert through_shell(command)[0] == [
        "report",
        "-c",
        "news",
        "--query",
        text,
        "-o",
        "report.html",
    ]


def test_a_source_loses_its_secrets():
    origin = Origin({}, None, ["https://ann:hush@a.example/x?id=3&access_token=hush", "-a.txt"])
    public = "https://a.example/x?id=3&access_token="
    assert origin.command() == f"sumlens report '{public}' ./-a.txt -o report.html"
    assert origin.choices() == {"Read from": [public, "-a.txt"]}
    assert origin.lacks_secrets()


def test_the_route_gives_a_file(client, posts):
    answer = client.get(f"/v1/collections/{posts}/report?q=rivertom")
    assert answer.content_type == "text/html; charset=utf-8"
    assert answer.headers["Content-Disposition"].endswith(f'"sumlens-{posts}-report.html"')
    assert answer.headers["Content-Security-Policy"].startswith("default-src 'none'")
    assert "The search has no hits. Try: riverton" in answer.text
    assert client.get(f"/v1/collections/{posts}/report?top=0").json["parameter"] == "top"


def test_the_function_saves():
    page = sumlens.report(["Café crème.", "Café crème!"], output="café.html")
    assert Path("café.html").read_text("utf-8") == page


def test_all_parts_see_one_state(name, monkeypatch):
    sumlens.index(name, documents=POSTS)
    clusters, added = findings.clusters, []

    def with_a_write(subset, options):
        added.append({"id": f"late-{len(added)}", "text": "Late news.", "date": "2021-03-02"})
        sumlens.index(name, documents=added)
        return clusters(subset, options)

    monkeypatch.setattr(findings, "clusters", with_a_write)
    page = html.fromstring(sumlens.report(collection=name))
    days = [int(day.rpartition(" ")[2]) for day in page.xpath("//*[@id='timeline']//li/text()")]
    assert sum(days) == int(page.findtext(".//dd/strong")) == len(POSTS) + 1


@pytest.mark.parametrize(
    ("arguments", "advice"),
    [
        ("summarize a.txt -o x.html", "sumlens report"),
        ("documents -c news -o x.HTM", "sumlens report"),
        ("report a.txt -o x.pdf", "print it in a browser"),
        ("report . -o a.html", "is an input"),
    ],
)
def test_a_misleading_output_is_refused(arguments, advice):
    Path("a.html").write_text("<p>Kept.</p>")
    result = CliRunner().invoke(main, arguments.split())
    assert (result.exit_code, advice in result.output) == (2, True)
    assert [path.name for path in Path().iterdir()] == ["a.html"]
