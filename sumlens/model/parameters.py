"""Turn a request's parameters into typed models, with errors that say how to fix them."""

import re
from collections.abc import Mapping, Sequence
from difflib import get_close_matches
from functools import cache, reduce
from operator import or_
from types import GenericAlias, UnionType
from typing import Annotated, Any, Literal, NamedTuple, Union, get_args, get_origin

import msgspec

from sumlens.errors import InvalidInput

Model = type[msgspec.Struct]
Kind = Literal["flag", "number", "list", "text", "object"]
# The first that a parameter's type allows; with none of them, it is text.
_KINDS: dict[Any, Kind] = {
    Sequence: "list",
    bool: "flag",
    Mapping: "object",
    int: "number",
    float: "number",
}
_MOST_USED = ("documents", "other_documents", "term", "q", "filter", "exclude", "from", "to")
_FLAGS = {"q": "query", "query": "dsl", "other_q": "other_query", "other_query": "other_dsl"}
_TRUTH = {"": True, "true": True, "1": True, "false": False, "0": False}


class Parameter(NamedTuple):
    name: str
    kind: Kind
    description: str
    default: Any
    choices: tuple[str, ...]
    annotation: Any


@cache
def parameters_of(model: Model) -> dict[str, Parameter]:
    return {field.encode_name: _parameter(field) for field in msgspec.structs.fields(model)}


def _parameter(field: msgspec.structs.FieldInfo) -> Parameter:
    annotation = _accepted(field.type)
    types = get_args(annotation) if get_origin(annotation) in (Union, UnionType) else [annotation]
    origins = [get_origin(each) or each for each in types]
    kind: Kind = next((kind for origin, kind in _KINDS.items() if origin in origins), "text")
    description = "".join(
        meta.description or "" for meta in getattr(field.type, "__metadata__", ())
    )
    choices = tuple(str(v) for each in types if get_origin(each) is Literal for v in get_args(each))
    default = None if field.default is msgspec.NODEFAULT else field.default
    if callable(field.default_factory):
        default = field.default_factory()
    return Parameter(field.encode_name, kind, description, default, choices, annotation)


def _accepted(declared: Any) -> Any:
    """What a caller may pass: list[str] is a Sequence[str | int], but no list[str | int]."""
    origin, parts = get_origin(declared), get_args(declared)
    if origin is Annotated:
        return _accepted(parts[0])
    if origin in (Union, UnionType):
        return reduce(or_, map(_accepted, parts))
    if origin in (list, dict):
        return GenericAlias(Sequence if origin is list else Mapping, tuple(map(_accepted, parts)))
    return declared | Mapping[str, Any] if hasattr(declared, "__struct_fields__") else declared


def flag_of(name: str) -> str:
    """A parameter's name on the command line."""
    return "--" + _FLAGS.get(name, name).replace("_", "-")


def take(values: dict[str, Any], *models: Model) -> list[Any]:
    """Move these models' parameters out of the values, into an instance of each."""
    return parse({n: values.pop(n) for n in all_parameters(models) if n in values}, *models)


def parse(values: Mapping[str, Any], *models: Model) -> list[Any]:
    """One instance of each model, from JSON values."""
    known = _known(values, models)
    for name, value in values.items():
        if not _is_unicode(value):
            raise _invalid(known[name], "It has bytes that are not UTF-8")
    try:
        return [
            msgspec.convert({k: v for k, v in values.items() if k in parameters_of(model)}, model)
            for model in models
        ]
    except msgspec.ValidationError as error:
        cause, _, place = str(error).partition(" - at `$.")
        name = re.split(r"\W", place)[0]
        missing = re.fullmatch(r"Object missing required field `(\w+)`", cause)
        if missing and not place:
            name = missing[1]
            fix = f"Give it. It means: {known[name].description}"
            raise InvalidInput(f"{name} is missing.", fix, name) from None
        if name not in known:
            raise InvalidInput(f"{cause}.", "Correct the request.") from None
        raise _invalid(known[name], cause) from None


def _is_unicode(value: object) -> bool:
    """Python reads a command line's undecodable bytes as surrogates, which JSON cannot hold."""
    try:
        msgspec.json.encode(value, enc_hook=repr)
    except UnicodeEncodeError:
        return False
    except (TypeError, ValueError, RecursionError):
        pass  # validation gives the better message
    return True


def from_strings(values: Mapping[str, list[str]], *models: Model) -> dict[str, Any]:
    """JSON values for the parameters of a query string or a command line."""
    known = _known(values, models)
    return {name: _typed(known[name], texts) for name, texts in values.items()}


def all_parameters(models: tuple[Model, ...]) -> dict[str, Parameter]:
    """In the order in which help shows them."""
    known = {name: each for model in models for name, each in parameters_of(model).items()}
    return {name: known[name] for name in _MOST_USED if name in known} | known


def _known(values: Mapping[str, Any], models: tuple[Model, ...]) -> dict[str, Parameter]:
    known = all_parameters(models)
    for name in values:
        if name not in known:
            alike = [k for k in known if k.startswith(name)] or get_close_matches(
                name[:80], known, 2
            )
            listed = f"The parameters are: {', '.join(known) or 'none'}."
            fix = f"Did you mean {' or '.join(alike[:3])}?" if alike else listed
            raise InvalidInput(f"There is no parameter {name[:80]!r}.", fix, name[:80])
    return known


def _typed(parameter: Parameter, texts: list[str]) -> Any:
    if parameter.kind == "list":
        return texts
    if len(set(texts)) > 1:
        raise _invalid(parameter, "It is given more than once")
    text = texts[0]
    if text in parameter.choices:
        return text
    try:
        if parameter.kind == "object":
            return msgspec.json.decode(text)
        if parameter.kind == "flag":
            return _TRUTH[text.lower()]
        if parameter.kind == "number":
            return int(text) if text.lstrip("-").isdigit() else float(text)
    except (KeyError, ValueError, RecursionError, msgspec.DecodeError):
        expected = {"flag": "true or false", "object": "JSON"}.get(parameter.kind, "a number")
        raise _invalid(parameter, f"Expected {expected}, got {text[:40]!r}") from None
    return text


def _invalid(parameter: Parameter, cause: str) -> InvalidInput:
    choices = f" Choose from: {', '.join(parameter.choices)}." if parameter.choices else ""
    return InvalidInput(
        f"{parameter.name} is not valid. {cause}.",
        f"Correct it or leave it out. It means: {parameter.description}{choices}",
        parameter.name,
    )
