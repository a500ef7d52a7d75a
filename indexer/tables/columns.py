"""Find the columns that hold the text, id, title, date and URL."""

import re
from collections.abc import Container, Iterable, Sequence
from functools import lru_cache

from sumlens.indexer.options import ReadOptions

ROLES = ("text", "id", "title", "date", "url")
NO_COLUMN = "-"  # as a flag's value

Columns = dict[str, str]  # by role

# For each role, names as `folded` gives them. A later group counts only without an earlier one.
_USUAL = {
    "text": (
        "body content contents fulltext plaintext rawtext maintext bodytext textcontent "
        "articletext articlebody reviewtext reviewbody commenttext commentbody tweettext "
        "posttext messagetext documenttext selftext transcript",
        "message comment review tweet article post document speech abstract",
        "description summary comments response answer feedback sentence paragraph",
    ),
    "id": ("docid documentid recordid rowid idstr identifier uuid guid",),
    "title": ("headline articletitle documenttitle pagetitle posttitle reviewtitle", "heading"),
    "date": (
        "createdutc",  # Reddit gives it beside "created"
        "published publishedat publishedon publisheddate publishdate publicationdate pubdate "
        "datepublished created createdat createdon createddate createdtime "
        "creationdate datecreated posted postedat postedon postdate dateposted reviewdate "
        "articledate commentdate",
        "datetime timestamp",
    ),
    "url": ("link uri permalink weburl pageurl articleurl documenturl", "href sourceurl"),
}
_GROUPS = {role: [{role}, *(set(names.split()) for names in _USUAL[role])] for role in ROLES}
_KNOWN = {name: role for role, groups in _GROUPS.items() for group in groups for name in group}
WEAKEST_TEXT = len(_GROUPS["text"]) - 1
_SEPARATORS = re.compile(r"[\s_\-\ufeff]+")
_MOST_LISTED = 40


class NoColumns(Exception):
    """The message lists the columns and the flag that settles it."""


class NoText(NoColumns):
    pass


def folded(name: str) -> str:
    return _SEPARATORS.sub("", name).casefold()


@lru_cache(1024)
def text_rank(name: str) -> int | None:
    """0 for "text", 1 for "body" and its like, and so on. None if it is no name for a text."""
    key = folded(name)
    return next((rank for rank, group in enumerate(_GROUPS["text"]) if key in group), None)


def flagged(options: ReadOptions) -> Columns:
    return {role: name for role in ROLES if (name := getattr(options, f"{role}_field"))}


def roles_named(names: Iterable[str], options: ReadOptions) -> set[str]:
    """The roles that some of these names could have."""
    given = {folded(name): role for role, name in flagged(options).items()}
    keys = (folded(name) for name in names if len(name) < 500)
    return {role for key in keys if (role := given.get(key) or _KNOWN.get(key))}


def own_columns(names: Sequence[str]) -> Columns:
    """Only those named after their role, in any letter case."""
    lowered = {name.strip().lower(): name for name in reversed(names)}
    return {role: role if role in names else lowered[role] for role in ROLES if role in lowered}


def find_columns(names: Sequence[str], options: ReadOptions, sparse: bool = False) -> Columns:
    """A `sparse` record may lack a field that a flag names, unless that is its text."""
    columns: Columns = {}
    flags = flagged(options)
    for role, wanted in flags.items():
        if found := _named(wanted, names):
            columns[role] = _only(role, found, names)
        elif role == "text" or not (sparse or wanted == NO_COLUMN):
            raise (NoText if role == "text" else NoColumns)(not_found(role, wanted, names))
    for role in ROLES:
        if role not in flags:
            free = [name for name in names if name not in columns.values()]
            if found := _usual(role, free) or _own_id(role, free, columns):
                columns[role] = _only(role, found, names)
            elif role == "text":
                raise NoText(no_text(names))
    return columns


def no_text(names: Sequence[str]) -> str:
    return (
        f'It has no "text" field or column, only: {listed(names)}. '
        "Name the one with the text with --text-field."
    )


def not_found(role: str, wanted: str, names: Sequence[str]) -> str:
    return f"It has no column {wanted!r}, only: {listed(names)}. Correct --{role}-field."


def listed(names: Sequence[str]) -> str:
    more = ", …" if len(names) > _MOST_LISTED else ""
    return (", ".join(name[:60] for name in names[:_MOST_LISTED]) or "none") + more


def unused(name: str, taken: Container[str]) -> str:
    """The name, or else the first of name_2, name_3 and so on that is free."""
    free, number = name, 1
    while free in taken:
        number += 1
        free = f"{name}_{number}"
    return free


def _named(wanted: str, names: Sequence[str]) -> list[str]:
    if wanted == NO_COLUMN:
        return []
    return [wanted] if wanted in names else [n for n in names if folded(n) == folded(wanted)]


def _usual(role: str, names: Sequence[str]) -> list[str]:
    if role in names:
        return [role]
    keys = [(name, folded(name)) for name in names]
    groups = ([name for name, key in keys if key in group] for group in _GROUPS[role])
    return next(filter(None, groups), [])


def _own_id(role: str, names: Sequence[str], columns: Columns) -> list[str]:
    """review_id is the row's own beside review_text; beside a comment, post_id is its parent's."""
    thing = (
        folded(columns["text"]).removesuffix("text").removesuffix("body") if role == "id" else ""
    )
    if thing in ("review", "tweet", "comment", "message", "post", "article"):
        return [name for name in names if folded(name) == f"{thing}id"]
    return []


def _only(role: str, found: list[str], names: Sequence[str]) -> str:
    if len(found) > 1:
        none = "" if role == "text" else f", or none with --{role}-field={NO_COLUMN}"
        raise NoColumns(
            f"Its {role} could be {' or '.join(found[:_MOST_LISTED])}; its columns are: "
            f"{listed(names)}. Choose one with --{role}-field{none}."
        )
    return found[0]
