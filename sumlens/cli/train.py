"""`sumlens train`."""

from collections.abc import Iterator
from typing import BinaryIO

import click
import msgspec

from sumlens.cli.output import print_json, tell
from sumlens.cli.saving import OUTPUT_PATH, check_output, name_of, saving
from sumlens.errors import InvalidInput
from sumlens.views.digest import learning


class _Line(msgspec.Struct):
    documents: list[str] = []
    text: str = ""
    summaries: list[str] = []
    summary: str = ""
    sentences: list[str] = []


@click.group()
def train() -> None:
    """Train a model on your own examples."""


@train.command()
@click.argument("examples", type=click.File("rb"))
@click.option("-o", "--output", type=OUTPUT_PATH, required=True, help="The model.")
def digest(examples: BinaryIO, output: str) -> None:
    """Learn which sentences belong in a digest, for `digest --model`.

    EXAMPLES is JSON Lines. Each line has `text` or `documents`, and either `summary` or
    `summaries` as people wrote them, or the `sentences` that they picked.
    """
    check_output(output, [name_of(examples)])
    model = learning.train(_examples(examples))
    with saving(output) as file:
        print_json(model, True, file)
    tell(f"Wrote {output}.")


def _examples(lines: BinaryIO) -> Iterator[learning.Example]:
    fix = 'Write it as {"text": "...", "summary": "..."}.'
    for number, text in enumerate(lines, 1):
        if not text.strip():
            continue
        try:
            line = msgspec.json.decode(text.decode("utf-8-sig"), type=_Line)
        except (msgspec.DecodeError, UnicodeError) as error:
            raise InvalidInput(
                f"Line {number} cannot be read ({error}).", fix, "examples"
            ) from None
        documents = list(filter(None, [line.text, *line.documents]))
        summaries = list(filter(None, [line.summary, *line.summaries, *line.sentences]))
        if not documents or not summaries:
            raise InvalidInput(f"Line {number} lacks a text or a summary.", fix, "examples")
        yield learning.Example(documents, summaries)
