"""Find the fields of a nested record, and the records inside an object around them."""

from collections.abc import Iterator, Mapping
from typing import Any

from sumlens.indexer.tables.columns import WEAKEST_TEXT, NoColumns, folded, text_rank

Fields = dict[str, Any]
Path = tuple[str, ...]  # keys; the arrays between them have no name

# The keys under which services put a page of results, and the other usual keys of records.
_PAGES = frozenset("data hits items records results rows statuses".split())
_USUAL = _PAGES | set("documents docs articles posts tweets reviews messages".split())
_ENVELOPES = frozenset("_source data fields attributes doc node properties".split())
# Their text is about someone or something else than the record.
_ASIDES = frozenset("user author owner sender from profile highlight error errors".split())
_DEEPEST = 6


def lift(fields: Fields, path: str) -> Fields:
    """With the value at a dotted path moved to the top, under that path as its name."""
    if "." in path and path not in fields and (taken := _take(fields, path)):
        value, rest = taken
        return {**rest, path: value}
    return fields


def _take(holder: object, path: str) -> tuple[Any, Any] | None:
    """The value, and a copy of its holder without it. An array gives that of each item."""
    if isinstance(holder, list):
        index, _, below = path.partition(".")
        if index.isdecimal() and len(index) < 9 and int(index) < len(holder):
            item = holder[int(index)]
            taken = _take(item, below) if below else (item, None)
            return taken and (taken[0], holder)
        each = [_take(item, path) if isinstance(item, Mapping) else None for item in holder]
        rest = [taken[1] if taken else item for taken, item in zip(each, holder, strict=True)]
        values = [taken[0] for taken in each if taken]
        return (values, [item for item in rest if item != {}]) if values else None
    if not isinstance(holder, Mapping):
        return None
    others = dict(holder)
    if path in others:
        return others.pop(path), others
    for key, inner in holder.items():
        if path.startswith(f"{key}.") and (taken := _take(inner, path[len(str(key)) + 1 :])):
            others[key] = taken[1]
            if not taken[1]:
                del others[key]
            return taken[0], others
    return None


def unnested(fields: Fields, flags: Mapping[str, str]) -> Fields:
    """With what the flags name at the top, and so too the object that holds the text."""
    wanted = flags.get("text", "")
    if "." in wanted and wanted not in fields:
        holder = wanted.partition(".")[0] if _own_rank(fields, "") is None else None
    elif isinstance(fields.get(wanted or "text"), str) or _own_rank(fields, wanted) is not None:
        holder = None
    else:
        holder = _holder(fields, wanted)
    for path in flags.values():
        fields = lift(fields, path)
    if holder is None or not isinstance(inner := fields.get(holder), dict):
        return fields
    outer = {name: value for name, value in fields.items() if name != holder}
    clashing = {name: value for name, value in inner.items() if name in outer}
    return inner | outer | ({holder: clashing} if clashing else {})


def _own_rank(fields: Mapping[str, Any], wanted: str) -> int | None:
    """How surely one of its own fields is a text; 0 is surest."""
    if wanted:
        names = (name for name in fields if folded(name) == folded(wanted))
        return 0 if any(not isinstance(fields[name], dict) for name in names) else None
    ranks = ((text_rank(name), value) for name, value in fields.items())
    return min((r for r, value in ranks if r is not None and _is_text(value)), default=None)


def _is_text(value: object) -> bool:
    if isinstance(value, list):
        return any(isinstance(item, str) for item in value)
    return not isinstance(value, dict)


def _holder(fields: Fields, wanted: str) -> str | None:
    ranks = {
        name: (name != "_source", rank)
        for name, inner in fields.items()
        if isinstance(inner, dict) and name not in _ASIDES
        if (rank := _own_rank(inner, wanted)) is not None
        if rank < WEAKEST_TEXT or name in _ENVELOPES or len(fields) == 1
    }
    surest = min(ranks.values(), default=None)
    best = [name for name, rank in ranks.items() if rank == surest]
    if len(best) > 1:
        raise _unclear([(name,) for name in best])
    return best[0] if best else None


def dotted_names(fields: Fields) -> list[str]:
    """As a flag would name them, to one level down."""
    return [
        path
        for name, value in fields.items()
        for path in ([f"{name}.{key}" for key in value] if isinstance(value, dict) else [name])
    ]


def records_path(whole: Fields, wanted: str) -> Path | None:
    """Where the records are in an object such as {"users": [...], "messages": [...]}.

    None if it is itself a record. Of several arrays with text, the outermost are meant.
    """
    own = _own_rank(whole, wanted)
    if own is not None and own <= 1:
        return None
    paths = set(_arrays(whole, (), wanted))
    usual = {path for path in paths if path[-1].lower() in _USUAL}
    if own is not None:  # a set of records may have a description
        paths = usual
    elif not usual and _holder(whole, wanted):
        return None
    if not paths:  # so that the message lists the fields of the records
        listed = [key for key, value in whole.items() if _objects(value)]
        return (listed[0],) if len(listed) == 1 and own is None else None
    depth = min(map(len, paths))
    outermost = sorted(path for path in paths if len(path) == depth)
    best = [path for path in outermost if path in usual] or outermost
    if len(best) > 1:
        raise _unclear(best)
    return best[0]


def _objects(value: object) -> list[Fields]:
    return [item for item in value if isinstance(item, dict)] if isinstance(value, list) else []


def _arrays(holder: Fields, above: Path, wanted: str) -> Iterator[Path]:
    for key, value in holder.items():
        path = (*above, key)
        if key in _ASIDES or len(path) > _DEEPEST:
            continue
        texts = key in _USUAL and isinstance(value, list) and _is_text(value) and not wanted
        if texts or any(_has_text(item, below(path, wanted)) for item in _objects(value)):
            yield path
        else:
            for inner in [value] if isinstance(value, dict) else _objects(value):
                yield from _arrays(inner, path, wanted)


def _has_text(record: Fields, wanted: str) -> bool:
    try:
        return _own_rank(unnested(record, {"text": wanted}), wanted) is not None
    except NoColumns:
        return True


def below(path: Path, flag: str) -> str:
    """A flag may give its path from the top of the file."""
    return flag.removeprefix(".".join(path) + ".")


def page_records(record: object, wanted: str) -> list[object] | None:
    """The results in a service's response, which says nothing of its own."""
    if not isinstance(record, dict) or _PAGES.isdisjoint(record) or "id" in record:
        return None
    if any(isinstance(value, str) and " " in value for value in record.values()):
        return None
    if _has_text(record, wanted):
        return None
    for path in _arrays({key: record[key] for key in record if key in _PAGES}, (), wanted):
        taken = _take(record, ".".join(path))
        return taken[0] if taken else None
    return None


def _unclear(paths: list[Path]) -> NoColumns:
    names = [".".join(path)[:60] for path in paths[:10]]
    return NoColumns(
        f"Its text could be in {' or '.join(names)}. Choose with --text-field {names[0]}.FIELD."
    )
