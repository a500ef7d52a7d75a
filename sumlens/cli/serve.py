"""`sumlens serve`."""

import click

from sumlens.cli.output import tell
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
def serve(host: str, port: int, workers: int | None, origins: tuple[str, ...]) -> None:
    """Run the HTTP service until Ctrl-C."""
    server.serve(connect().url, host, port, workers, lambda url: tell(f"Serving at {url}"), origins)
