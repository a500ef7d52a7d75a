"""Print results: JSON alone on stdout, or tables; everything else on stderr."""

import io
import re
import sys
from collections.abc import Iterable
from typing import TYPE_CHECKING, BinaryIO

import click
import msgspec

if TYPE_CHECKING:
    from sumlens.indexer.report import Report
    from sumlens.model.table import Table
    from sumlens.model.view import SubsetInfo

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


def print_tables(tables: Iterable["Table"]) -> None:
    from rich import box
    from rich.console import Console
    from rich.table import Column, Table
    from rich.text import Text

    if isinstance(sys.stdout, io.TextIOWrapper):  # a terminal need not know every character
        sys.stdout.reconfigure(errors="replace")
    console = Console()
    for title, names, rows, printed in tables:
        if not rows or not printed:
            continue
        columns = [
            Column(name, justify="left" if isinstance(cell, str) else "right", overflow="fold")
            for name, cell in zip(names, rows[0], strict=True)
        ]
        table = Table(*columns, box=box.SIMPLE_HEAD, pad_edge=False)
        for row in rows:
            table.add_row(*(Text(_cell(value)) for value in row))
        console.print(Text(printable(title), style="bold"))
        console.print(table)


def _cell(value: object) -> str:
    if isinstance(value, float):
        return f"{value:.3f}"
    return f"{value:,}" if isinstance(value, int) else printable(str(value or ""))


def describe_subset(info: "SubsetInfo", counts_all: bool = True) -> str:
    text = f"{info.documents:,} document{'s' * (info.documents != 1)}"
    if info.passages:
        text += f"; chosen from passages of the best {info.sampled:,}, counted in all"
    elif counts_all and 0 < info.sampled < info.documents:
        text += f"; candidates from a sample of {info.sampled:,}, counts from all"
    if info.undated_excluded:
        text += f"; {info.undated_excluded:,} without a date left out"
    if info.captures:
        text += "; " + ("the newest version" if info.captures == "newest" else "every version")
        text += " of each web page" + ", on its first day" * (info.captures == "first")
    return text + "."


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
