"""`sumlens reindex`."""

import signal

import click
from rich.console import Console

from sumlens.cli.output import tell
from sumlens.connection import connect
from sumlens.errors import SumlensError
from sumlens.indexer import reindex as reindexing
from sumlens.store.client.cluster import Cluster
from sumlens.store.collections.collection import collection_names, open_collection


@click.command()
@click.argument("collection", required=False)
@click.option("--all", "every", is_flag=True, help="Rebuild every collection, one after another.")
@click.option("--shards", type=click.IntRange(1, 1024), help="Default: as it has now.")
@click.option("--replicas", type=click.IntRange(0, 16), help="Default: as it has now.")
def reindex(collection: str | None, every: bool, shards: int | None, replicas: int | None) -> None:
    """Rebuild COLLECTION from its stored text, while it serves and takes writes.

    This also brings a collection of an older format up to date.
    """
    if (collection is not None) == every:
        raise click.UsageError("Give either COLLECTION or --all.")
    cluster = connect()
    signal.signal(signal.SIGTERM, signal.default_int_handler)  # so that held writes are let go
    if collection is None:
        _rebuild_all(cluster, shards, replicas)
    else:
        _rebuild(cluster, collection, shards, replicas)


def _rebuild_all(cluster: Cluster, shards: int | None, replicas: int | None) -> None:
    names, failed = collection_names(cluster), []
    if not names:
        tell("There are no collections to rebuild.")
    for name in names:
        try:
            _rebuild(cluster, name, shards, replicas)
        except SumlensError as error:
            tell(f"Could not rebuild {name}. {error}")
            failed.append(name)
    if failed:
        raise SumlensError(
            f"Not rebuilt: {', '.join(failed)}.", "Run `sumlens reindex NAME` for each of these."
        )


def _rebuild(cluster: Cluster, name: str, shards: int | None, replicas: int | None) -> None:
    opened = open_collection(cluster, name, to_rebuild=True)
    with Console(stderr=True).status(f"Rebuilding {name}"):
        reindexing.reindex(opened, shards, replicas)
    tell(f"Rebuilt {name}.")
