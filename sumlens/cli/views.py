"""The command of each view: on sources, or on a subset of a collection."""

import os
from collections.abc import Sequence
from typing import Any

import click

from sumlens.cli.flags import files_of_flags, flags_for, given_values
from sumlens.cli.marking import mark_findings, marking_flags, remove_marks
from sumlens.cli.output import (
    describe_subset,
    json_option,
    print_json,
    print_tables,
    tell,
    tell_exceptions,
    tell_hidden,
)
from sumlens.cli.saving import OUTPUT_PATH, check_output, saving
from sumlens.cli.sumgram_flags import (
    detail_tables,
    spread_stopwords,
    sumgram_flags,
)
from sumlens.indexer.options import ReadOptions
from sumlens.indexer.report import Report
from sumlens.indexer.sources.walking import read_sources
from sumlens.model.parameters import parameters_of, parse
from sumlens.model.spreadsheet import to_csv
from sumlens.model.table import numbered
from sumlens.runner import AnyView, ask_by_name, ask_items, collection_models, document_models
from sumlens.sumgram_api import expand_stopwords
from sumlens.views import Registration


class _View(click.Command):
    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        return super().parse_args(ctx, spread_stopwords(args))


def command_for(registration: Registration) -> click.Command:
    view = registration.load()
    models = tuple(dict.fromkeys((*collection_models(view), *document_models(view))))
    usage = "Give two SOURCES, or -c." if view.compares else "Give SOURCES, or -c."

    @click.command(registration.command, cls=_View, help=f"{registration.help} {usage}")
    @click.argument("sources", nargs=-1)
    @click.option("-c", "--collection", metavar="NAME", help="An indexed collection.")
    @json_option
    @click.option("--csv", "as_csv", is_flag=True, help="Print a table as CSV.")
    @click.option("--table", type=click.IntRange(1), default=1, help="Which table. Default: 1.")
    @click.option("-o", "--output", type=OUTPUT_PATH, help="A file for JSON or CSV.")
    @click.option("--pretty-print", is_flag=True, help="Indent the JSON.")
    def command(
        sources: Sequence[str],
        collection: str | None,
        as_json: bool,
        as_csv: bool,
        table: int,
        output: str | None,
        pretty_print: bool,
        print_details: bool = False,
        mark: bool = False,
        unmark: bool = False,
        **flags: Any,
    ) -> None:
        if bool(sources) == bool(collection):
            raise click.UsageError("Give either files and folders, or -c COLLECTION.")
        if (mark or unmark) and (mark == unmark or not collection):
            raise click.UsageError("Give either --mark or --unmark, with -c COLLECTION.")
        reading = {name: flags.pop(name) for name in parameters_of(ReadOptions)}
        if collection and any(given for name, given in reading.items() if name != "encoding"):
            raise click.UsageError("Flags for reading sources do not apply to a collection.")
        (read_options,) = parse(given_values(reading, ReadOptions), ReadOptions)
        values = given_values(flags, *models)
        if output:
            stopword_files = filter(os.path.isfile, values.get("add_stopwords", ()))
            flag_files = files_of_flags(click.get_current_context())
            check_output(output, [*sources, *stopword_files, *flag_files])
        if "add_stopwords" in values:
            values["add_stopwords"] = expand_stopwords(
                values["add_stopwords"], read_options.encoding
            )
        report = Report()
        if collection and unmark:
            tell(remove_marks(collection, values))
            return
        if collection and mark:
            result: Any = mark_findings(collection, values)
        elif collection:
            result = ask_by_name(view, collection, values)
        else:
            sides = [read_sources(side, read_options) for side in _sides(view, sources)]
            result = ask_items(view, sides, values, report, read_options.labels())
        if output:
            with saving(output) as file:
                if as_csv or output.lower().endswith(".csv"):
                    file.write(to_csv(numbered(view.tables(result), table)))
                else:
                    print_json(result, pretty_print, file)
        if as_json:
            print_json(result, pretty_print)
        elif as_csv:
            click.echo(to_csv(numbered(view.tables(result), table)), nl=False)
        else:
            print_tables(view.tables(result) + (detail_tables(result) if print_details else []))
            click.echo(describe_subset(result.subset, view.counts_all))
            if result.from_sample:
                click.echo(f"From the sample: {', '.join(result.from_sample)}.")
        if not (as_json or print_details):
            tell_hidden(view.hidden(result))
        for note in result.notes:
            tell(note)
        tell_exceptions(report)
        if report.failed:
            raise SystemExit(1)

    command.params += flags_for(*models, ReadOptions)
    if registration.route == "summary":
        command.params += sumgram_flags()
    if registration.route == "audit":
        command.params += marking_flags()
    return command


def _sides(view: AnyView, sources: Sequence[str]) -> list[Sequence[str]]:
    if not view.compares:
        return [sources]
    if len(sources) != 2:
        raise click.UsageError("Give two sources to compare, such as two folders.")
    return [[source] for source in sources]
