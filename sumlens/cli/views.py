"""The command of each view: on sources, or on a subset of a collection."""

import os
from collections.abc import Sequence
from typing import Any

import click

from sumlens.analysis.tagging import tagger
from sumlens.cli.answers import Wanted, answer_options, give_answer
from sumlens.cli.flags import files_of_flags, flags_for, given_values
from sumlens.cli.marking import mark_findings, marking_flags, remove_marks
from sumlens.cli.output import tell, tell_exceptions
from sumlens.cli.saving import check_output
from sumlens.cli.sumgram_flags import (
    detail_tables,
    spread_stopwords,
    sumgram_flags,
)
from sumlens.indexer.options import ReadOptions
from sumlens.indexer.report import Report
from sumlens.indexer.sources.walking import read_sources
from sumlens.limits import in_background
from sumlens.model.parameters import Model, parameters_of, parse
from sumlens.runner import (
    AnyView,
    ask_by_name,
    ask_items,
    collection_models,
    document_models,
    reading_for,
)
from sumlens.sumgram_api import expand_stopwords
from sumlens.views import Registration


class ViewCommand(click.Command):
    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        return super().parse_args(ctx, spread_stopwords(args))


def command_for(registration: Registration) -> click.Command:
    view = registration.load()
    models = tuple(dict.fromkeys((*collection_models(view), *document_models(view))))
    usage = "Give two SOURCES, or -c." if view.compares else "Give SOURCES, or -c."

    @click.command(registration.command, cls=ViewCommand, help=f"{registration.help} {usage}")
    @click.argument("sources", nargs=-1)
    @click.option("-c", "--collection", metavar="NAME", help="An indexed collection.")
    @answer_options
    def command(
        sources: Sequence[str],
        collection: str | None,
        print_details: bool = False,
        mark: bool = False,
        unmark: bool = False,
        **flags: Any,
    ) -> None:
        wanted = Wanted.taken_from(flags)
        if (mark or unmark) and (mark == unmark or not collection):
            raise click.UsageError("Give either --mark or --unmark, with -c COLLECTION.")
        values, read_options = read_flags(sources, collection, wanted.output, flags, models)
        report = Report()
        if collection and unmark:
            tell(remove_marks(collection, values))
            return
        if collection and mark:
            result: Any = mark_findings(collection, values)
        elif collection:
            result = ask_by_name(view, collection, values)
        else:
            in_background(tagger.load)
            sides = [
                read_sources(side, reading_for(view, read_options))
                for side in _sides(view, sources)
            ]
            result = ask_items(view, sides, values, report, read_options.labels())
        give_answer(result, wanted, detail_tables(result) if print_details else ())
        tell_exceptions(report)
        if report.failed:
            raise SystemExit(1)

    command.params += flags_for(*models, ReadOptions)
    if registration.route == "summary":
        command.params += sumgram_flags()
    if registration.route == "audit":
        command.params += marking_flags()
    return command


def read_flags(
    sources: Sequence[str],
    collection: str | None,
    output: str | None,
    flags: dict[str, Any],
    models: tuple[Model, ...],
) -> tuple[dict[str, Any], ReadOptions]:
    """The values for a view, and how to read its sources. The output is checked against them."""
    if bool(sources) == bool(collection):
        raise click.UsageError("Give either files and folders, or -c COLLECTION.")
    reading = {name: flags[name] for name in parameters_of(ReadOptions)}
    if collection and any(given for name, given in reading.items() if name != "encoding"):
        raise click.UsageError("Flags for reading sources do not apply to a collection.")
    (read_options,) = parse(given_values(reading, ReadOptions), ReadOptions)
    values = given_values({name: flags[name] for name in flags if name not in reading}, *models)
    if output:
        stopword_files = filter(os.path.isfile, values.get("add_stopwords", ()))
        flag_files = files_of_flags(click.get_current_context())
        check_output(output, [*sources, *stopword_files, *flag_files])
    if "add_stopwords" in values:
        values["add_stopwords"] = expand_stopwords(values["add_stopwords"], read_options.encoding)
    return values, read_options


def _sides(view: AnyView, sources: Sequence[str]) -> list[Sequence[str]]:
    if not view.compares:
        return [sources]
    if len(sources) != 2:
        raise click.UsageError("Give two sources to compare, such as two folders.")
    return [[source] for source in sources]
