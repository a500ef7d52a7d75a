"""Every route, command and function: cold and warm, small and large, beside its peer."""

import itertools
import json
import os
import random
import statistics
import sys
import tempfile
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from functools import cache, partial
from pathlib import Path
from typing import Any, NamedTuple
from unittest.mock import patch

import peers
import plain_index
from harness import (
    SUMLENS,
    Row,
    arguments,
    duration,
    heading,
    http,
    opensearch,
    read_rows,
    row,
    run,
    seconds,
    service,
    write_rows,
)

from sumlens.views import LISTINGS, VIEWS, Registration

SIZES = 20, 2000
PEER_SECONDS = 30
PHRASE = "white house"
TOKEN = "a-token-for-this-benchmark"
OPTIONS = {"breakdown": {"by": "bias"}, "topics": {"count": 10}}
SIDES = {"filter": ["bias:left"]}  # what `compare` sets against the rest of a collection
PEERS: dict[str, tuple[str, Callable[[list[str]], object]]] = {
    "summary": ("sumgram", peers.sumgrams),
    "digest": ("sumy", peers.lexrank),
    "keyphrases": ("YAKE", peers.yake_extractor()),
    "collocations": ("gensim", lambda texts: peers.gensim_phrases(peers.tokenized(texts))),
    "topics": (
        "scikit-learn",
        lambda texts: peers.lda_topics(peers.lda_vectorizer().fit_transform(texts), 10),
    ),
}
PEERS["breakdown"] = PEERS["compare"] = PEERS["summary"]  # one run on all, not one on each part
IN_PYTHON = """
import json, sys, time
name, options, *paths = sys.argv[1:]
sides = [list(map(json.loads, open(path))) for path in paths]
for _ in range(2):
    started = time.perf_counter()
    import sumlens
    getattr(sumlens, name)(*sides, **json.loads(options))
    print(time.perf_counter() - started)
"""
Times = tuple[float, float]  # cold and warm


class Case(NamedTuple):
    engine: str
    name: str  # of its collection, and of its plain index
    rows: list[Row]
    whole: Path
    halves: list[Path]

    def files(self, view: Registration) -> list[Path]:
        return self.halves if view.route == "compare" else [self.whole]


def cold_and_warm(job: Callable[[], object]) -> Times:
    """The first run, and the median of as many more as fit in a second: from one to nine."""
    cold, later = seconds(job), [seconds(job)]
    while sum(later) < 1 and len(later) < 9:
        later.append(seconds(job))
    return cold, statistics.median(later)


def over_http(verb: str, path: str, body: object = None, **query: Any) -> Times:
    with service("--workers", "1") as (base, _):
        return cold_and_warm(partial(http, verb, base + path, body, TOKEN, **query))


def command(*words: object) -> Times:
    return cold_and_warm(partial(run, SUMLENS, *words))


def in_python(function: str, options: dict[str, Any], *paths: Path) -> Times:
    printed = run(sys.executable, "-c", IN_PYTHON, function, json.dumps(options), *paths)
    cold, warm = map(float, printed.split())
    return cold, warm


def flags(options: dict[str, Any]) -> list[str]:
    listed = {name: v if isinstance(v, list) else [v] for name, v in options.items()}
    return [f"--{name}={value}" for name, values in listed.items() for value in values]


class Table:
    def __init__(self, cases: list[Case]) -> None:
        self.cases = cases
        sizes = [f"{size:,}: {part}" for size in SIZES for part in ("cold", "warm", "peer")]
        heading("Job", *sizes, "Peer")

    def add(
        self,
        job: str,
        ours: Callable[[Case], Times],
        peer_name: str = "",
        peer: Callable[[Case], float | None] | None = None,
        sized: bool = True,
    ) -> None:
        cells: list[str] = []
        for case in self.cases if sized else self.cases[:1]:
            http("POST", f"{case.engine}/sumlens-{case.name}/_cache/clear")
            cells += map(duration, ours(case))
            taken = peer(case) if peer else 0
            cells.append(duration(taken) if taken else f"> {PEER_SECONDS} s" if peer else "")
        row(f"`{job}`", *cells, *[""] * (3 * len(SIZES) - len(cells)), peer_name)


def warm(job: Callable[..., object], *given: object) -> float:
    return cold_and_warm(partial(job, *given))[1]


def view(table: Table, each: Registration) -> None:
    own = OPTIONS.get(each.route, {})
    chosen = own | SIDES if each.route == "compare" else own
    peer_name, peer = PEERS.get(each.route, ("", None))
    timed_peer = (lambda case: peer_seconds(peer, case.whole)) if peer else None

    def posted(case: Case) -> Times:
        sides = zip(
            ("documents", "other_documents"), map(read_rows, case.files(each)), strict=False
        )
        return over_http("POST", f"/v1/{each.route}", own | dict(sides))

    jobs: dict[str, Callable[[Case], Times]] = {
        f"…/{each.route}": lambda c: over_http(
            "POST", f"/v1/collections/{c.name}/{each.route}", chosen
        ),
        f"sumlens {each.command} -c": lambda c: command(each.command, "-c", c.name, *flags(chosen)),
        f"{each.command}(collection=)": lambda c: in_python(
            each.command, chosen | {"collection": c.name}
        ),
        f"POST /v1/{each.route}": posted,
        f"sumlens {each.command} FILE": lambda c: command(
            each.command, *c.files(each), *flags(own)
        ),
        f"{each.command}(documents)": lambda c: in_python(each.command, own, *c.files(each)),
    }
    for job, ours in jobs.items():
        table.add(job, ours, peer_name, timed_peer)


@cache
def peer_seconds(peer: Callable[[list[str]], object], path: Path) -> float | None:
    return peers.seconds_within(PEER_SECONDS, peer, [r["text"] for r in read_rows(path)])


def report(table: Table, scratch: Path) -> None:
    output = scratch / "report.html"
    jobs: dict[str, Callable[[Case], Times]] = {
        "…/report": lambda c: over_http("GET", f"/v1/collections/{c.name}/report"),
        "sumlens report -c": lambda c: command("report", "-c", c.name, "-o", output),
        "report(collection=)": lambda c: in_python("report", {"collection": c.name}),
        "sumlens report FILE": lambda c: command("report", c.whole, "-o", output),
        "report(documents)": lambda c: in_python("report", {}, c.whole),
    }
    for job, ours in jobs.items():
        table.add(job, ours)


def listing(table: Table, name: str, options: dict[str, Any], search: Row | None) -> None:
    def one_search(case: Case) -> float:
        return warm(plain_index.search, case.engine, case.name, search)

    words = flags({"query" if key == "q" else key: value for key, value in options.items()})
    jobs: dict[str, Callable[[Case], Times]] = {
        f"…/{name}": lambda c: over_http("GET", f"/v1/collections/{c.name}/{name}", **options),
        f"sumlens {name}": lambda c: command(name, "-c", c.name, *words),
        f"{name}(collection=)": lambda c: in_python(name, options | {"collection": c.name}),
    }
    for job, ours in jobs.items():
        table.add(job, ours, *(("one search", one_search) if search else ()))


def browsing(table: Table) -> None:
    def under(case: Case, path: str, **query: str) -> Times:
        return over_http("GET", f"/v1/collections/{case.name}/{path}", **query)

    marked = {"query": {"match_phrase": {"text": PHRASE}}, "highlight": {"fields": {"text": {}}}}
    months = {"months": {"date_histogram": {"field": "date", "calendar_interval": "month"}}}
    values = {name: {"terms": {"field": name}} for name in plain_index.KEYWORDS}
    asked = {
        "documents": ({"q": f'"{PHRASE}"', "size": 10}, marked),
        "contexts": ({"term": PHRASE, "size": 10}, marked),
        "facets": ({}, {"size": 0, "aggs": values | months}),
        "trends": ({"term": [PHRASE]}, {"size": 0, "query": marked["query"], "aggs": months}),
    }
    for name in LISTINGS:
        listing(table, name, *asked.get(name, ({}, None)))
    table.add("…/documents?format=csv", lambda c: under(c, "documents", format="csv"))
    table.add(
        "…/documents/{id}",
        lambda c: under(c, f"documents/{c.rows[0]['id']}"),
        "one get",
        lambda c: warm(http, "GET", f"{c.engine}/{c.name}/_doc/{c.rows[0]['id']}"),
    )
    table.add("/v1/collections/{name}", lambda c: over_http("GET", f"/v1/collections/{c.name}"))
    for path in "/v1/collections /healthz /readyz /metrics /openapi.json /docs /".split():
        table.add(path, lambda _, path=path: over_http("GET", path), sized=False)


def writing(table: Table, scratch: Path) -> None:
    names = (f"bench-written-{number}" for number in itertools.count())

    def into_new(write: Callable[[str], object]) -> Times:
        made: list[str] = []
        try:
            return cold_and_warm(lambda: made.append(next(names)) or write(made[-1]))
        finally:
            for name in made:
                run(SUMLENS, "collections", "delete", "-y", name)

    def post(case: Case) -> Times:
        with service("--workers", "1") as (base, _):
            body = {"documents": case.rows}
            address = f"{base}/v1/collections/%s/documents"
            return into_new(lambda name: http("POST", address % name, body, TOKEN))

    def removing(case: Case, remove: Callable[[str], object]) -> Times:
        ids = (each["id"] for each in case.rows)
        times = cold_and_warm(lambda: remove(next(ids)))
        run(SUMLENS, "index", case.name, case.whole)
        return times

    def delete(case: Case) -> Times:
        with service("--workers", "1") as (base, _):
            address = f"{base}/v1/collections/{case.name}/documents"
            return removing(case, lambda key: http("DELETE", f"{address}/{key}", None, TOKEN))

    def remove(case: Case) -> Times:
        return removing(case, partial(run, SUMLENS, "collections", "remove", case.name))

    def bulk(case: Case) -> float:
        taken = seconds(plain_index.create, case.engine, "bench-bulk", case.rows)
        plain_index.delete(case.engine, "bench-bulk")
        return taken

    def index(case: Case) -> Times:
        return into_new(lambda name: run(SUMLENS, "index", name, case.whole))

    def drop(case: Case) -> Times:
        times = []
        for name in itertools.islice(names, 2):
            run(SUMLENS, "index", name, case.whole)
            times.append(seconds(run, SUMLENS, "collections", "delete", "-y", name))
        return times[0], times[1]

    def attach(case: Case) -> Times:
        given = "--index", case.name, "--text-field", "text"
        return into_new(lambda name: run(SUMLENS, "attach", name, *given))

    def train(case: Case) -> Times:
        lessons = ({"text": r["text"], "summary": r["title"]} for r in case.rows)
        examples = write_rows(scratch / "examples.jsonl", lessons)
        return command("train", "digest", examples, "-o", scratch / "model.json")

    table.add("POST …/documents", post, "plain bulk", bulk)
    table.add("DELETE …/documents/{id}", delete)
    table.add("sumlens index", index, "plain bulk", bulk)
    table.add("sumlens index, unchanged", lambda c: command("index", c.name, c.whole))
    table.add("sumlens reindex", lambda c: command("reindex", c.name), "plain bulk", bulk)
    table.add("sumlens attach", attach)
    table.add("sumlens train digest", train)
    for action, *more in (["show"], ["export"], ["merge"], ["replay", ""]):
        table.add(
            f"sumlens collections {action}",
            lambda c, action=action, more=more: command("collections", action, c.name, *more),
        )
    for flag in ("--mark", "--unmark"):
        table.add(
            f"sumlens audit {flag}", lambda c, flag=flag: command("audit", "-c", c.name, flag)
        )
    table.add("sumlens collections remove", remove)
    table.add("sumlens collections delete", drop)


def upkeep(table: Table) -> None:
    def once(job: str, ours: Callable[[], Times], *peer: Any) -> None:
        table.add(f"sumlens {job}", lambda _: ours(), *peer, sized=False)

    def serve() -> float:
        with ExitStack() as running:
            return seconds(lambda: http("GET", running.enter_context(service())[0] + "/readyz"))

    def twice(*commands: str) -> Iterator[Times]:
        """Commands that undo each other."""
        rounds = [[seconds(run, SUMLENS, *c.split()) for c in commands] for _ in range(2)]
        return zip(*rounds, strict=True)

    bare = partial(warm, run, sys.executable, "-c")
    once(
        "--help",
        partial(command, "--help"),
        "3 bare Pythons and click",
        lambda _: 2 * bare("pass") + bare("import click"),
    )
    for words in ("collections list", "doctor", "tokens list", "node status"):
        once(words, partial(command, *words.split()))
    once("serve, until ready", lambda: (serve(), serve()))
    with patch.dict(os.environ):
        del os.environ["SUMLENS_OPENSEARCH_URL"]  # from here, a node of its own
        try:
            for pair in (("tokens create a", "tokens revoke a"), ("node start", "node stop")):
                for words, times in zip(pair, twice(*pair), strict=True):
                    once(words.removesuffix(" a"), lambda times=times: times)
            once("demo --no-serve", partial(command, "demo", "--no-serve"))
        finally:
            run(SUMLENS, "node", "stop")


@contextmanager
def case_of(engine: str, rows: list[Row], scratch: Path) -> Iterator[Case]:
    name = f"bench-{len(rows)}"
    halves = [write_rows(scratch / f"{name}-{at}.jsonl", rows[at::2]) for at in range(2)]
    case = Case(engine, name, rows, write_rows(scratch / f"{name}.jsonl", rows), halves)
    run(SUMLENS, "index", name, case.whole)
    plain_index.create(engine, name, rows)
    try:
        yield case
    finally:
        run(SUMLENS, "collections", "delete", "-y", name)
        plain_index.delete(engine, name)


def main() -> None:
    news = read_rows(*sorted((arguments(__doc__).data / "news").glob("*.jsonl.gz")))
    with opensearch() as engine, tempfile.TemporaryDirectory() as folder, ExitStack() as held:
        scratch = Path(folder)
        settings = {
            "SUMLENS_OPENSEARCH_URL": engine,
            "SUMLENS_HOME": str(scratch / "home"),
            "SUMLENS_WRITE_TOKEN": TOKEN,
        }
        held.enter_context(patch.dict(os.environ, settings))
        samples = [random.sample(news, size) for size in SIZES]  # unseeded, so never tuned to
        del news
        table = Table([held.enter_context(case_of(engine, rows, scratch)) for rows in samples])
        for each in VIEWS.values():
            view(table, each)
        report(table, scratch)
        browsing(table)
        writing(table, scratch)
        upkeep(table)


if __name__ == "__main__":
    main()
