"""The flags by which `sumlens summarize` stands in for the `sumgram` command."""

from typing import Any

import click
import msgspec

from sumlens.cli.output import tell
from sumlens.model.table import Table
from sumlens.sumgram_api import NO_MEANING, no_meaning
from sumlens.views.summary.models import Summary

_TABLE_LOOKS = ("ngram_printing_mw", "base_ngram_ansi_color")


def sumgram_flags() -> list[click.Option]:
    def warn(context: click.Context, flag: click.Parameter, value: Any) -> None:
        if value and flag.name in _TABLE_LOOKS:
            tell(f"{flag.opts[0]} has no meaning here and is ignored: tables fit the terminal.")
        elif value:
            tell(no_meaning(flag.name or "", flag.opts[0]))

    return [
        click.Option(
            ["--" + name.replace("_", "-")],
            is_flag=name == "parallel_readtext",
            hidden=True,
            expose_value=False,
            callback=warn,
        )
        for name in (*NO_MEANING, *_TABLE_LOOKS)
    ] + [
        click.Option(
            ["-d", "--print-details"], is_flag=True, help="Also show gluing and hidden phrases."
        )
    ]


def spread_stopwords(arguments: list[str]) -> list[str]:
    """`--add-stopwords a b` takes every word up to the next flag."""
    flag = "--add-stopwords"
    spread: list[str] = []
    for argument in arguments:
        if spread[-2:-1] == [flag] and not argument.startswith("-"):
            spread.append(flag)
        spread.append(argument)
    return spread


def detail_tables(summary: Summary) -> list[Table]:
    steps = [
        (step.prev_ngram, step.annotator, step.cur_ngram, step.cur_freq)
        for gram in summary.top_sumgrams
        for step in gram.sumgram_history
    ]
    documents = [(entry.doc_id, entry.score) for entry in summary.ranked_docs]
    hidden = list(map(msgspec.structs.astuple, summary.suppressed))
    return [
        Table("Gluing", ("From", "By", "To", "Count"), steps),
        Table("Top documents", ("Document", "Score"), documents),
        Table("Hidden", ("Phrase", "Reason", "Rule"), hidden),
    ]
