"""The `sumlens` command. A subcommand's module is imported only when it runs."""

import os
from importlib import import_module
from typing import Any

import click

from sumlens.errors import InvalidInput, SumlensError
from sumlens.views import LISTINGS, VIEWS

_COMMANDS = {
    "demo": "Index a real sample, print summaries and serve them.",
    "index": "Add files, folders, archives and URLs to a collection.",
    "attach": "Make a collection of an existing index, which is only read.",
    **{name: registration.help for name, registration in (VIEWS | LISTINGS).items()},
    "report": "Write one HTML file to print or hand on.",
    "train": "Train a digest model on your own examples.",
    "serve": "Run the HTTP service.",
    "collections": "List, export, change and delete collections.",
    "reindex": "Rebuild a collection from its stored text while it serves.",
    "tokens": "Create, list and revoke the service's tokens.",
    "doctor": "Check that OpenSearch is fit for Sumlens.",
    "node": "Start, stop and inspect the local OpenSearch.",
}


class _WrongUsage(click.ClickException):
    exit_code = 2


class _Commands(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(_COMMANDS)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name in VIEWS:
            from sumlens.cli.views import command_for

            return command_for(VIEWS[cmd_name])
        if cmd_name in LISTINGS:
            from sumlens.cli import listings

            return listings.command_for(LISTINGS[cmd_name])
        if cmd_name not in _COMMANDS:
            return None
        command: click.Command = getattr(import_module(f"{__name__}.{cmd_name}"), cmd_name)
        return command

    def format_commands(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        with formatter.section("Commands"):
            formatter.write_dl(list(_COMMANDS.items()))

    def invoke(self, ctx: click.Context) -> Any:
        from sumlens.tuning import tune_process

        # The arrays here are small: starting a pool of BLAS threads costs more than it gains.
        os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
        tune_process()
        try:
            return super().invoke(ctx)
        except SumlensError as error:
            from sumlens.cli.output import printable

            failure = _WrongUsage if isinstance(error, InvalidInput) else click.ClickException
            raise failure(printable(str(error))) from None
        except BrokenPipeError:
            raise  # click ends quietly, as `| head` expects
        except OSError as error:
            raise click.ClickException(f"{error}. Check the disk's space and rights.") from None


@click.group(cls=_Commands, context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(package_name="sumlens")
def main() -> None:
    """What are these documents about? Phrases and sentences for any subset of a collection."""
