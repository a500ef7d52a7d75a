"""`sumlens doctor`."""

import click
import msgspec

from sumlens.cli.output import json_option, print_json, print_tables
from sumlens.connection import connect
from sumlens.model.table import Table
from sumlens.store.checkup import check_up


@click.command()
@json_option
def doctor(as_json: bool) -> None:
    """Check reachability, version, health, disk, heap, rights and each collection's format."""
    findings = list(check_up(connect()))
    if as_json:
        print_json({"checks": findings})
    else:
        rows = list(map(msgspec.structs.astuple, findings))
        print_tables([Table("Checks", ("Check", "Verdict", "Detail"), rows)])
    if any(finding.verdict == "failed" for finding in findings):
        raise SystemExit(1)
