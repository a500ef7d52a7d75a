"""`sumlens index`."""

from collections.abc import Iterable, Sequence
from typing import Any

import click
from rich.console import Console
from rich.progress import Progress, SpinnerColumn, TextColumn, TimeElapsedColumn

from sumlens.cli.flags import flags_for, given_values
from sumlens.cli.output import json_option, print_json, tell_exceptions
from sumlens.connection import connect
from sumlens.indexer.items import Item
from sumlens.indexer.options import Labels, ReadOptions
from sumlens.indexer.pipeline import index_items
from sumlens.indexer.report import Report
from sumlens.indexer.sources.other_index import read_index
from sumlens.indexer.sources.walking import read_sources
from sumlens.model.parameters import parse
from sumlens.store.collections.collection import (
    Collection,
    alias_of,
    check_replay,
    ensure_collection,
)


@click.command()
@click.argument("collection")
@click.argument("sources", nargs=-1)
@click.option(
    "--from-index", metavar="INDEX", help="Copy an index of the cluster; needs --text-field."
)
@click.option("--shards", type=click.IntRange(1, 1024), default=1, help="For a new collection.")
@click.option(
    "--replicas",
    type=click.IntRange(0, 16),
    help="For a new collection. Default: one, if the cluster has room for it.",
)
@click.option("--replay", metavar="URL", help="A pywb or Wayback address to link captures to.")
@click.option("--sync", is_flag=True, help="Remove documents that a changed file no longer has.")
@json_option
def index(
    collection: str,
    sources: Sequence[str],
    shards: int,
    replicas: int | None,
    replay: str | None,
    from_index: str | None,
    sync: bool,
    as_json: bool,
    **flags: Any,
) -> None:
    """Add files, folders, archives, URLs or - to COLLECTION. Running it again adds no copies."""
    alias_of(collection)
    (options,) = parse(given_values(flags, ReadOptions), ReadOptions)
    if bool(sources) == bool(from_index):
        raise click.UsageError("Give either SOURCES or --from-index.")
    if from_index:
        items = read_index(connect(), from_index, options)
    else:
        items = read_sources(sources, options)
    labels = options.labels()
    check_replay(replay or "")
    target = ensure_collection(connect(), collection, shards, replicas)
    if replay is not None:
        target.set_replay(replay)
    report = index_with_progress(target, items, labels, sync)
    if not (report.indexed or report.replaced or report.unchanged or report.removed):
        report.record_nothing_read()
    if as_json:
        print_json(report)
    else:
        click.echo(f"{collection}: {describe_report(report)}.")
    tell_exceptions(report)
    if report.failed:
        raise SystemExit(1)


index.params += flags_for(ReadOptions)


def index_with_progress(
    collection: Collection, items: Iterable[Item], labels: Labels | None = None, sync: bool = False
) -> Report:
    console = Console(stderr=True)
    columns = SpinnerColumn(), TextColumn("{task.description}"), TimeElapsedColumn()
    hidden = not console.is_terminal
    with Progress(*columns, console=console, transient=True, disable=hidden) as bar:
        task = bar.add_task("Reading")
        return index_items(
            collection,
            items,
            labels,
            lambda report: bar.update(task, description=describe_report(report)),
            sync=sync,
        )


def describe_report(report: Report) -> str:
    return (
        f"{report.indexed:,} indexed, {report.replaced:,} replaced, "
        f"{report.unchanged:,} unchanged, {sum(report.skipped.values()):,} skipped, "
        f"{report.failed_count:,} failed"
    ) + f", {report.removed:,} removed" * bool(report.removed)
