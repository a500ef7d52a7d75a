"""Print results: JSON alone on stdout, or tables; everything else on stderr."""

import io
import re
import sys
from collections.abc import Iterable
from typing import TYPE_CHECKING, BinaryIO

import click
import msgspec

from sumlens.model.table import Table, cell_text

if TYPE_CHECKING:
    from sumlens.indexer.report import Report

# A document must not be able to send escape sequences to the terminal.
_UNPRINTABLE = re.compile("[\x00-\x1f\x7f-\x9f\ud800-\udfff]")

_NAMED = 3  # hidden phrases, which can be long
_EXAMPLES = 5  # --json lists more

json_option = click.option("--json", "as_json", is_flag=True, help="Print JSON alone on stdout.")


def printable(text: str) -> str:
    return _UNPRINTABLE.sub("�", text)


def print_json(value: object, indented: bool = False, file: BinaryIO | None = None) -> None:
    click.echo(msgspec.json.format(msgspec.json.encode(value), indent=2 if indented else -1), file)


def tell(message: str) -> None:
    click.echo(printable(message), err=True)


def print_tables(tables: Iterable[Table]) -> None:
    from rich import box
    from rich.console import Console
    from rich.table import Column
    from rich.table import Table as Grid
    from rich.text import Text

    if isinstance(sys.stdout, io.TextIOWrapper):  # a terminal need not know every character
        sys.stdout.reconfigure(errors="replace")
    console = Console()
    for title, names, rows, _ in map(Table.on_screen, tables):
        if not rows:
            continue
        columns = [
            Column(
                name, justify="left" if isinstance(cell, str | None) else "right", overflow="fold"
            )
            for name, cell in zip(names, rows[0], strict=True)
        ]
        table = Grid(*columns, box=box.SIMPLE_HEAD, pad_edge=False)
        for row in rows:
            table.add_row(*(Text(printable(cell_text(value))) for value in row))
        console.print(Text(printable(title), style="bold"))
        console.print(table)


def tell_hidden(phrases: list[str]) -> None:
    if phrases:
        more = f" and {len(phrases) - _NAMED} more; --json lists all" * (len(phrases) > _NAMED)
        tell(f"Hidden as boilerplate: {'; '.join(phrases[:_NAMED])}{more}.")


def tell_exceptions(report: "Report") -> None:
    """What a run skipped, noticed or failed on."""
    for reason, count in report.skipped.items():
        named = report.skipped_in[reason]
        tell(f"Skipped {count:,}: {reason}." + f" See {', '.join(named)}" * bool(named))
    for remark, count in report.notes.items():
        tell(f"Note on {count:,}: {remark}.")
    for source, count in report.missing_in.items():
        fate = "Removed." if report.removed else "To remove them, run this again with --sync."
        tell(f"{source} no longer has {count:,} of its earlier documents. {fate}")
    for what, listed in (("Repeated id", report.shared_ids), ("Replaced", report.replaced_ids)):
        for source, place, doc_id in map(msgspec.structs.astuple, listed[:_EXAMPLES]):
            tell(f"{what}: {doc_id} ({', '.join(filter(None, (source, place)))})")
    for failure in report.failed:
        tell(f"Failed: {failure}")
    if report.failed_count > len(report.failed):
        tell(f"Failed: {report.failed_count - len(report.failed):,} more.")
