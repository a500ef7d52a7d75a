"""Who may read and who may write."""

import mmap
from dataclasses import dataclass, field

from flask import request

from sumlens.errors import Conflict, Forbidden, InvalidInput, Unauthorized
from sumlens.service.tokens import Token, all_tokens, find_token

_ANYONE = Token("anyone", "", write=False, collections=[])


@dataclass
class Access:
    exposed: bool = False  # it listens on more than loopback
    public: bool = False  # anyone reads, and nobody writes
    # One byte that forked workers share: once set, even losing the file of tokens opens no door.
    _shut: mmap.mmap = field(default_factory=lambda: mmap.mmap(-1, 1))

    def __post_init__(self) -> None:
        tokens = self._tokens()
        if self.exposed and not self.public and all(token.revoked for token in tokens):
            raise InvalidInput(
                "On this address, anyone who can reach the service could read every collection.",
                "Make a token with `sumlens tokens create NAME`, or pass --public-read-only.",
                "host",
            )

    def _tokens(self) -> list[Token]:
        """Revoked ones still count as issued, or revoking would open the door."""
        try:
            tokens = all_tokens()
        except Conflict:
            self._shut[0] = True
            raise
        if self.exposed or not all(token.write for token in tokens):
            self._shut[0] = True
        return tokens

    def who_can_read(self) -> str:
        tokens = self._tokens()
        if self.public:
            return "anyone who can reach it can read, and nobody can write"
        if not self._shut[0]:
            return "anyone on this machine can read"
        if all(token.revoked for token in tokens):
            return "nobody can read until `sumlens tokens create` or `sumlens tokens open`"
        return "only holders of a token can read"

    def reader(self, collection: str | None = None) -> Token:
        """The request's token, if it may read."""
        if self.public:
            return _ANYONE
        tokens = self._tokens()
        return _checked(tokens, collection) if self._shut[0] else _ANYONE

    def writer(self, collection: str) -> Token:
        tokens = self._tokens()
        if self.public or not any(token.write for token in tokens):
            raise Forbidden(
                "Writing over HTTP is off.",
                "Make a token with `sumlens tokens create NAME --write`, and serve without "
                "--public-read-only.",
            )
        token = _checked(tokens, collection)
        if not token.write:
            raise Forbidden("This token can only read.", "Use one that was made with --write.")
        return token


def _checked(tokens: list[Token], collection: str | None) -> Token:
    scheme, _, secret = request.headers.get("Authorization", "").partition(" ")
    token = find_token(secret.strip(), tokens) if scheme.lower() == "bearer" else None
    if token is None:
        raise Unauthorized(
            "The token is not valid." if secret else "This needs a token.",
            "Send one as `Authorization: Bearer TOKEN`.",
        )
    if collection is not None and not token.covers(collection):
        raise Forbidden(
            "This token is not for that collection.", f"It is for: {', '.join(token.collections)}."
        )
    return token
