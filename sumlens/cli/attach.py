"""`sumlens attach`."""

import click

from sumlens.cli.collections import print_infos
from sumlens.cli.output import json_option, print_json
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
def attach(
    collection: str,
    index: str,
    text_field: str,
    title_field: str,
    url_field: str,
    date_field: str,
    as_json: bool,
) -> None:
    """Make COLLECTION of an index that Sumlens did not build. The index is only ever read."""
    roles = Roles(index, text_field, title_field, url_field, date_field)
    info = catalog.describe(catalog.attach(connect(), collection, roles))
    if as_json:
        print_json(info)
    else:
        print_infos([info])
