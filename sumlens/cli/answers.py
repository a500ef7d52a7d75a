"""Print or save an answer in the form that the flags ask for."""

from collections.abc import Callable, Sequence
from typing import Any, NamedTuple, Self, TypeVar

import click

from sumlens.cli.output import json_option, print_json, print_tables, tell, tell_hidden
from sumlens.cli.saving import OUTPUT_PATH, saving
from sumlens.model.spreadsheet import to_csv
from sumlens.model.table import Table
from sumlens.model.view import Answer

Command = TypeVar("Command", bound=Callable[..., None])
_OPTIONS = (
    json_option,
    click.option("--csv", "as_csv", is_flag=True, help="Print a table as CSV."),
    click.option("--table", type=int, default=1, metavar="N", help="Which one. Default: 1."),
    click.option("-o", "--output", type=OUTPUT_PATH, help="A file for JSON or CSV."),
    click.option("--pretty-print", is_flag=True, help="Indent the JSON."),
)


class Wanted(NamedTuple):
    as_json: bool
    as_csv: bool
    table: int
    output: str | None
    pretty_print: bool

    @classmethod
    def taken_from(cls, flags: dict[str, Any]) -> Self:
        wanted = cls(*map(flags.pop, cls._fields))
        if wanted.table != 1 and not wanted.exports_csv:
            raise click.UsageError("--table chooses a table for CSV. Add --csv.")
        named_page = (wanted.output or "").lower().endswith((".html", ".htm", ".pdf"))
        if named_page and not (wanted.as_json or wanted.as_csv):
            raise click.UsageError("-o saves JSON or CSV here. For a page, use `sumlens report`.")
        return wanted

    @property
    def exports_csv(self) -> bool:
        return self.as_csv or (self.output or "").lower().endswith(".csv")


def answer_options(command: Command) -> Command:
    for option in reversed(_OPTIONS):
        command = option(command)
    return command


def give_answer(result: Answer, wanted: Wanted, details: Sequence[Table] = ()) -> None:
    if wanted.output:
        with saving(wanted.output) as file:
            if wanted.exports_csv:
                file.write(to_csv(result.table(wanted.table)))
            else:
                print_json(result, wanted.pretty_print, file)
    if wanted.as_json:
        print_json(result, wanted.pretty_print)
    elif wanted.as_csv:
        click.echo(to_csv(result.table(wanted.table)), nl=False)
    else:
        print_tables([*result.view().tables(result), *details])
        click.echo("\n".join(result.scope()))
    if not (wanted.as_json or details):
        tell_hidden(result.view().hidden(result))
    for note in getattr(result, "notes", ()):
        tell(note)
