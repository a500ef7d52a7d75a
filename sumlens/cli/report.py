"""The command that writes a report."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

import click

from sumlens.cli.flags import flags_for, given_values
from sumlens.cli.output import tell, tell_exceptions
from sumlens.cli.saving import OUTPUT_PATH, STANDARD_STREAM, saving
from sumlens.cli.views import ViewCommand, read_flags
from sumlens.indexer.options import ReadOptions
from sumlens.indexer.report import Report
from sumlens.indexer.sources.walking import read_sources
from sumlens.model.parameters import parameters_of
from sumlens.reporting.findings import REPORT
from sumlens.reporting.origin import Origin
from sumlens.reporting.page import render
from sumlens.runner import ask_by_name, ask_items, collection_models, document_models

_MODELS = (*collection_models(REPORT), *document_models(REPORT))
_OTHER_FORMATS = (".pdf", ".docx", ".json", ".csv", ".md", ".txt")


@click.command(cls=ViewCommand)
@click.argument("sources", nargs=-1)
@click.option("-c", "--collection", metavar="NAME", help="An indexed collection.")
@click.option("-o", "--output", type=OUTPUT_PATH, required=True, help="The HTML file to write.")
def report(sources: Sequence[str], collection: str | None, output: str, **flags: Any) -> None:
    """Write one HTML file to print or hand on. Give SOURCES, or -c."""
    if Path(output).suffix.lower() in _OTHER_FORMATS:
        raise click.UsageError("A report is HTML. Name it .html; for a PDF, print it in a browser.")
    values, read_options = read_flags(sources, collection, output, flags, _MODELS)
    account = Report()
    if collection:
        findings = ask_by_name(REPORT, collection, values)
    else:
        items = read_sources(sources, read_options)
        findings = ask_items(REPORT, [items], values, account, read_options.labels())
    reading = given_values({name: flags[name] for name in parameters_of(ReadOptions)}, ReadOptions)
    with saving(output) as file:
        file.write(render(findings, Origin(values | reading, collection, sources)).encode())
    if output != STANDARD_STREAM:
        tell(f"Wrote {output}. {findings.subset.described()}")
    for note in findings.notes:
        tell(note)
    tell_exceptions(account)
    if account.failed:
        raise SystemExit(1)


report.params += flags_for(*_MODELS, ReadOptions)
