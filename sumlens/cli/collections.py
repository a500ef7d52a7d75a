"""`sumlens collections`."""

import bz2
import gzip
import lzma
from contextlib import nullcontext
from pathlib import Path
from typing import Any

import click

from sumlens.cli.flags import files_of_flags, flags_for, given_values
from sumlens.cli.output import json_option, print_json, print_tables, tell
from sumlens.cli.saving import OUTPUT_PATH, check_output, saving
from sumlens.connection import connect
from sumlens.indexer.readers.formats import is_known
from sumlens.indexer.storage.removing import remove_document
from sumlens.indexer.streams.source import suffix_of
from sumlens.model.parameters import parse
from sumlens.model.selection import Selection
from sumlens.model.table import Table
from sumlens.store.catalog import CollectionInfo, all_collections, describe, open_any
from sumlens.store.collections.collection import Collection, open_collection
from sumlens.store.subsets.exporting import json_lines, table_lines
from sumlens.store.subsets.indexed import IndexedSubset

_JSON_LINES = (".jsonl", ".ndjson", ".json")
_PACKERS: dict[str, Any] = {".gz": gzip.open, ".bz2": bz2.open, ".xz": lzma.open}


@click.group()
def collections() -> None:
    """List, export, change and delete collections."""


@collections.command("list")
@json_option
def list_(as_json: bool) -> None:
    """Names, sizes and fields."""
    infos = all_collections(connect())
    if as_json:
        print_json({"collections": infos})
    elif infos:
        _print_table(infos)
    else:
        tell("There are no collections yet. Make one with `sumlens index NAME SOURCE`.")


@collections.command()
@click.argument("name")
@json_option
def show(name: str, as_json: bool) -> None:
    """One collection's size, dates and fields."""
    print_info(describe(open_any(connect(), name)), as_json)


@collections.command()
@click.argument("name")
@click.option("-o", "--output", type=OUTPUT_PATH, default="-", help="A file.")
@click.option("--csv", "as_csv", is_flag=True, help="Write CSV, as a file named .csv does.")
def export(name: str, output: str, as_csv: bool, **flags: Any) -> None:
    """Write all documents, or a subset, as JSON Lines or CSV; packed if the name says so."""
    suffix = suffix_of(output)
    as_csv = as_csv or suffix == ".csv"
    if is_known(suffix) and suffix not in ((".csv",) if as_csv else _JSON_LINES):
        kind, usual = ("CSV", ".csv") if as_csv else ("JSON Lines", ".jsonl, .jsonl.gz or .csv")
        raise click.UsageError(f"An export is {kind}, not {suffix}. Name it {usual}.")
    values = given_values(flags, Selection)
    (selection,) = parse(values or {"captures": "all"}, Selection)
    check_output(output, files_of_flags(click.get_current_context()))
    # An older format cannot be searched, but all its documents can be read.
    subset = IndexedSubset(open_collection(connect(), name, to_rebuild=not values), selection)
    packer = _PACKERS.get(Path(output).suffix.lower())
    with saving(output) as file, packer(file, "wb") if packer else nullcontext(file) as packed:
        packed.writelines(table_lines(subset) if as_csv else json_lines(subset))
    if not selection.captures and (older := subset.older_versions()):
        tell(f"Older versions of web pages were left out ({older:,}). Add --captures all for them.")
    if undated := subset.extent.undated_excluded:
        tell(f"Documents without a date were left out ({undated:,}).")


export.params += flags_for(Selection)


@collections.command()
@click.argument("name")
@click.argument("ids", nargs=-1, required=True)
def remove(name: str, ids: tuple[str, ...]) -> None:
    """Remove the documents with these IDS."""
    collection = open_collection(connect(), name)
    for doc_id in ids:
        remove_document(collection, doc_id)
        tell(f"Removed {doc_id}.")


@collections.command()
@click.argument("name")
@click.argument("address")
def replay(name: str, address: str) -> None:
    """Link the captures to a pywb or Wayback ADDRESS, or with "" to none."""
    open_collection(connect(), name).set_replay(address)


@collections.command()
@click.argument("name")
def merge(name: str) -> None:
    """Make a finished collection smaller and faster to search."""
    open_collection(connect(), name).merge()
    tell(f"Merged {name}.")


@collections.command()
@click.argument("name")
@click.option("-y", "--yes", is_flag=True, help="Do not ask first.")
def delete(name: str, yes: bool) -> None:
    """Delete a collection and its documents. An attached index is left as it is."""
    collection = open_any(connect(), name, to_rebuild=True)
    if not yes:
        own = isinstance(collection, Collection)
        what = " and all its documents" if own else ", leaving its index"
        click.confirm(f"Delete {name}{what}?", abort=True, err=True)
    collection.delete()
    tell(f"Deleted {name}.")


def print_info(info: CollectionInfo, as_json: bool) -> None:
    if as_json:
        print_json(info)
    else:
        _print_table([info])


def _print_table(infos: list[CollectionInfo]) -> None:
    rows = [
        (i.name, i.documents, i.first_date or "", i.last_date or "", ", ".join(i.fields))
        for i in infos
    ]
    print_tables([Table("Collections", ("Name", "Documents", "From", "To", "Fields"), rows)])
    for info in infos:
        if info.note:
            tell(info.note)
