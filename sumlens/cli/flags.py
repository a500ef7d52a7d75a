"""Command-line flags made from the option models."""

from collections.abc import Mapping
from typing import Any, BinaryIO

import click

from sumlens.cli.saving import name_of
from sumlens.model.parameters import Model, Parameter, all_parameters, flag_of, from_strings

_SHORT = {
    "q": "-q",
    "top": "-t",
    "base_ngram": "-n",
    "max_ngram": "-m",
    "top_sumgram_count": "-t",
    "sentences_rank_count": "-s",
}


def flags_for(*models: Model) -> list[click.Parameter]:
    return list(map(_flag, all_parameters(models).values()))


def _flag(parameter: Parameter) -> click.Option:
    name, kind, description, default, choices, _ = parameter
    names = [*filter(None, [_SHORT.get(name)]), flag_of(name), name]
    if kind == "flag":
        return click.Option(names, is_flag=True, help=description)
    if kind == "object":
        return click.Option(
            names, type=click.File("rb"), callback=_contents, help=f"{description} A JSON file."
        )
    if default not in (None, "", []):
        description += f"  [default: {default}]"
    if kind == "list":
        description += "  [repeatable]"
    metavar = "|".join([*["N"] * (kind == "number"), *choices]) or "TEXT"
    return click.Option(names, multiple=True, metavar=metavar, help=description)


def _contents(context: click.Context, flag: click.Parameter, file: BinaryIO | None) -> list[str]:
    if not file:
        return []
    files_of_flags(context).append(name_of(file))
    return [file.read().decode(errors="replace")]


def files_of_flags(context: click.Context) -> list[str]:
    """The names of the files that were read as the values of flags."""
    names: list[str] = context.meta.setdefault(f"{__name__}.files", [])
    return names


def given_values(flags: Mapping[str, Any], *models: Model) -> dict[str, Any]:
    """JSON values for the flags that were used."""
    used = {name: ["true"] if v is True else list(v) for name, v in flags.items() if v}
    return from_strings(used, *models)
