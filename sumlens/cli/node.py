"""`sumlens node`: start, stop and inspect the local OpenSearch."""

import click

from sumlens import node as local_node
from sumlens.cli.output import json_option, print_json


@click.group()
def node() -> None:
    """Start, stop or inspect the local OpenSearch."""


@node.command()
@json_option
def start(as_json: bool) -> None:
    """Start the node, installing it first if needed."""
    local_node.ensure_running()
    _print_status(as_json)


@node.command()
@json_option
def stop(as_json: bool) -> None:
    """Stop the node and wait for it to end. Its data is kept."""
    stopped = local_node.stop()
    if as_json:
        print_json({"stopped": stopped})
    else:
        click.echo("Stopped the local node." if stopped else "The local node was not running.")


@node.command()
@json_option
def status(as_json: bool) -> None:
    """Show whether the node runs, and where its files are."""
    _print_status(as_json)


def _print_status(as_json: bool) -> None:
    found = local_node.status()
    if as_json:
        print_json(found)
        return
    if not found.running:
        click.echo("The local node is not running.")
    elif found.url:
        click.echo(f"OpenSearch {found.version} is running at {found.url} (pid {found.pid}).")
    else:
        click.echo(f"OpenSearch {found.version} is starting or stopping (pid {found.pid}).")
    click.echo(f"Data: {found.data_folder}\nLog:  {found.log_file}")
