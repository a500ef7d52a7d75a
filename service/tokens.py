"""Tokens for reading and writing. Only their hashes are kept."""

import hashlib
import os
import secrets
import time
from pathlib import Path

import msgspec
from filelock import FileLock

from sumlens.errors import Conflict, InvalidInput, NotFound
from sumlens.home import home, write_private
from sumlens.store.collections.collection import alias_of

_SHORTEST = 16
_FROM_ENVIRONMENT = {"SUMLENS_READ_TOKEN": False, "SUMLENS_WRITE_TOKEN": True}


class Token(msgspec.Struct):
    name: str
    sha256: str
    write: bool  # a token that writes also reads
    collections: list[str]  # none means all
    revoked: float | None = None  # when; the entry stays, so that the service stays shut

    def covers(self, collection: str) -> bool:
        return not self.collections or collection in self.collections


def all_tokens() -> list[Token]:
    """Read anew each time, so that a revoked token stops working at once."""
    tokens = stored_tokens()
    for variable, write in _FROM_ENVIRONMENT.items():
        if secret := os.environ.get(variable):
            if len(secret) < _SHORTEST:
                raise InvalidInput(
                    f"{variable} is too easy to guess.",
                    f"Use {_SHORTEST} random characters or more.",
                )
            tokens.append(Token(variable, _hash(secret), write, []))
    return tokens


def find_token(secret: str, tokens: list[Token]) -> Token | None:
    digest = _hash(secret)
    return next(
        (t for t in tokens if not t.revoked and secrets.compare_digest(t.sha256, digest)), None
    )


def stored_tokens() -> list[Token]:
    try:
        return msgspec.json.decode(_path().read_bytes(), type=list[Token])
    except FileNotFoundError:
        return []
    except (OSError, msgspec.DecodeError):
        raise Conflict(
            "The file of tokens cannot be read.",
            "Mend tokens.json in SUMLENS_HOME, or remove it and create the tokens again.",
        ) from None


def create_token(name: str, write: bool, collections: list[str]) -> str:
    """The secret, which cannot be shown again."""
    if not name or not name.isprintable():
        raise InvalidInput(f"{name[:80]!r} cannot name a token.", "Use printable text.", "name")
    for collection in collections:
        alias_of(collection)  # or `-c a,b` would make a token that opens nothing
    secret = secrets.token_urlsafe(32)
    with _locked():
        tokens = stored_tokens()
        if any(token.name == name and not token.revoked for token in tokens):
            raise Conflict(
                f"There is a token named {name!r}.", "Revoke it, or choose another name."
            )
        _store([*tokens, Token(name, _hash(secret), write, collections)])
    return secret


def revoke_token(name: str) -> None:
    with _locked():
        tokens = stored_tokens()
        named = [token for token in tokens if token.name == name and not token.revoked]
        if not named:
            raise NotFound(f"There is no token named {name!r}.", "See `sumlens tokens list`.")
        named[0].revoked = time.time()
        _store(tokens)


def open_reading() -> None:
    """Forget the revoked tokens for reading, which alone kept reading closed."""
    with _locked():
        if live := [t.name for t in all_tokens() if not t.write and not t.revoked]:
            raise Conflict(
                f"There are still tokens for reading: {', '.join(live)}.",
                "Revoke them first, or unset the variable.",
            )
        _store([token for token in stored_tokens() if token.write])


def _hash(secret: str) -> str:
    return hashlib.sha256(secret.encode(errors="replace")).hexdigest()


def _path() -> Path:
    return home() / "tokens.json"


def _locked() -> FileLock:
    home().mkdir(mode=0o700, parents=True, exist_ok=True)
    return FileLock(_path().with_suffix(".lock"))


def _store(tokens: list[Token]) -> None:
    write_private(_path(), msgspec.json.encode(tokens).decode())
