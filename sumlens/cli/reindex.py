"""`sumlens reindex`."""

import signal

import click
from rich.console import Console

from sumlens.cli.output import tell
from sumlens.connection import connect
from sumlens.indexer import reindex as reindexing
from sumlens.store.collections.collection import open_collection


@click.command()
@click.argument("collection")
@click.option("--shards", type=click.IntRange(1, 1024), help="Default: as it has now.")
@click.option("--replicas", type=click.IntRange(0, 16), help="Default: as it has now.")
def reindex(collection: str, shards: int | None, replicas: int | None) -> None:
    """Rebuild COLLECTION from its stored text, while it serves and takes writes.

    This also brings a collection of an older format up to date.
    """
    opened = open_collection(connect(), collection, to_rebuild=True)
    signal.signal(signal.SIGTERM, signal.default_int_handler)  # so that held writes are let go
    with Console(stderr=True).status(f"Rebuilding {collection}"):
        reindexing.reindex(opened, shards, replicas)
    tell(f"Rebuilt {collection}.")
