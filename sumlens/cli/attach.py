"""`sumlens attach`."""

import click

from sumlens.cli.collections import print_info
from sumlens.cli.output import json_option
from sumlens.connection import connect
from sumlens.store import catalog
from sumlens.store.collections.attached_index import Roles


@click.command()
@click.argument("collection")
@click.option("--index", required=True, help="An index, alias or pattern in the cluster.")
@click.option("--text-field", required=True, help="The field that your search UI searches.")
@click.option("--title-field", default="", help="Default: title or headline.")
@click.option("--url-field", default="", help="Default: url or link.")
@click.option("--date-field", default="", help="Default: the only date field, or a usual name.")
@json_option
def attach(collection: str, index: str, as_json: bool, **fields: str) -> None:
    """Make COLLECTION of an index that Sumlens did not build. The index is only ever read."""
    roles = Roles(index, **{flag.removesuffix("_field"): name for flag, name in fields.items()})
    print_info(catalog.describe(catalog.attach(connect(), collection, roles)), as_json)
