"""The command of each method: on sources, or on a subset of a collection."""

from collections.abc import Sequence
from typing import Any

import click

from sumlens.api import indexed_subset
from sumlens.cli.flags import flags_for, given_values
from sumlens.cli.output import (
    describe_subset,
    json_option,
    print_json,
    print_tables,
    tell_exceptions,
)
from sumlens.indexer.report import Noted, Read, Report
from sumlens.indexer.sources import read_sources
from sumlens.methods import Registration
from sumlens.parameters import parse
from sumlens.selection import Selection
from sumlens.store.memory import MemorySubset
from sumlens.subset import Subset


def command_for(registration: Registration) -> click.Command:
    method = registration.load()

    @click.command(registration.command, help=f"{registration.help} Give SOURCES or -c.")
    @click.argument("sources", nargs=-1)
    @click.option("-c", "--collection", metavar="NAME", help="An indexed collection.")
    @json_option
    def command(sources: Sequence[str], collection: str, as_json: bool, **flags: Any) -> None:
        if bool(sources) == bool(collection):
            raise click.UsageError("Give either files and folders, or -c COLLECTION.")
        models = Selection, method.options
        selection, options = parse(given_values(flags, *models), *models)
        if sources and selection != Selection():
            raise click.UsageError("Only a collection has subsets: index the sources, then use -c.")
        report = Report()
        result = method.answer(
            lambda: _read(sources, report) if sources else indexed_subset(collection, selection),
            options,
        )
        if as_json:
            print_json(result)
        else:
            print_tables(method.tables(result))
            click.echo(describe_subset(result.subset))
        tell_exceptions(report)
        if report.failed:
            raise SystemExit(1)

    command.params += flags_for(Selection, method.options)
    return command


def _read(sources: Sequence[str], report: Report) -> Subset:
    documents = {}
    for item in read_sources(sources):
        if not isinstance(item, Read):
            report.record(item)
            continue
        if item.document.id in documents:
            report.record(Noted("id used by an earlier document of this run"))
        documents[item.document.id] = item.document
    return MemorySubset(documents.values())
