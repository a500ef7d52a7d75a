"""Which field a user means by a name, on an index and in memory alike."""

from collections.abc import Collection


def match_field(name: str, known: Collection[str]) -> str | None:
    """The field of that very name, or else the only one that differs from it in case alone."""
    if name in known:
        return name
    alike = [field for field in known if field.casefold() == name.casefold()]
    return alike[0] if len(alike) == 1 else None
