"""`sumlens tokens`."""

import click

from sumlens.cli.output import print_tables, tell
from sumlens.model.table import Table
from sumlens.service.tokens import create_token, open_reading, revoke_token, stored_tokens


@click.group()
def tokens() -> None:
    """Create, list and revoke the service's tokens."""


@tokens.command()
@click.argument("name")
@click.option("--write", is_flag=True, help="It may also add, replace and delete documents.")
@click.option(
    "-c", "--collection", "collections", multiple=True, help="Only this one.  [repeatable]"
)
def create(name: str, write: bool, collections: tuple[str, ...]) -> None:
    """Print a new token. Once there is a token for reading, reading needs one."""
    click.echo(create_token(name, write, list(collections)))
    tell("Keep it safe: only its hash is stored.")
    if not write:
        tell("From now on, reading any collection over HTTP needs a token.")


@tokens.command("list")
def list_() -> None:
    """Names and rights."""
    rows = [
        (token.name, "write" if token.write else "read", ", ".join(token.collections) or "all")
        for token in stored_tokens()
        if not token.revoked
    ]
    print_tables([Table("Tokens", ("Name", "May", "Collections"), rows)])


@tokens.command()
@click.argument("name")
def revoke(name: str) -> None:
    """A running service refuses it from now on. Reading stays closed, even after the last."""
    revoke_token(name)
    tell(f"Revoked {name}.")


@tokens.command("open")
def open_() -> None:
    """Let this machine's users read without a token, once all for reading are revoked."""
    open_reading()
    tell("From its next start, a service on loopback lets anyone on this machine read.")
