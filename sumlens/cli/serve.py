"""`sumlens serve`."""

from typing import Any

import click

from sumlens.connection import connect
from sumlens.service import server

port_option = click.option(
    "--port",
    type=click.IntRange(0, 65535),
    default=8080,
    show_default=True,
    help="0: any free one.",
)


@click.command()
@click.option("--host", default="127.0.0.1", show_default=True)
@port_option
@click.option("--workers", type=click.IntRange(1), help="Processes. Default: one a core.")
@click.option(
    "--cors-origin",
    "origins",
    multiple=True,
    envvar="SUMLENS_CORS_ORIGINS",
    help="A site whose pages may read the API.  [repeatable]",
)
@click.option(
    "--allowed-host",
    "allowed_hosts",
    multiple=True,
    envvar="SUMLENS_ALLOWED_HOSTS",
    help="A name by which the service is reached, besides loopback's.  [repeatable]",
)
@click.option("--public-read-only", "public", is_flag=True, help="Anyone reads, and nobody writes.")
@click.option("--log-requests/--no-log-requests", default=True, help="A JSON line each, on stdout.")
def serve(**settings: Any) -> None:
    """Run the HTTP service until Ctrl-C."""
    server.serve(lambda: connect().url, server.Settings(**settings))
