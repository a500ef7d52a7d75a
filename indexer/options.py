"""How sources are read."""

from typing import Annotated, ClassVar, Literal

import msgspec
from msgspec import Meta

from sumlens.errors import InvalidInput

Labels = dict[str, list[str]]  # the fields that a run gives to all its documents


class FieldOptions(msgspec.Struct, kw_only=True):
    """Those that apply to records and data frames too."""

    text_field: Annotated[str, Meta(description="The column or field with the text.")] = ""
    id_field: Annotated[str, Meta(description="The one with each row's id.")] = ""
    title_field: Annotated[str, Meta(description="The one with the title.")] = ""
    date_field: Annotated[str, Meta(description="The one with the date.")] = ""
    url_field: Annotated[str, Meta(description="The one with the URL.")] = ""
    date_order: Annotated[
        Literal["day-first", "month-first"] | None,
        Meta(description="How to read a date such as 01/02/2024."),
    ] = None


class ReadOptions(FieldOptions, kw_only=True):
    title_suffices: ClassVar[bool] = False

    encoding: Annotated[
        str, Meta(description="The encoding of text that is not UTF-8, such as cp1250.")
    ] = ""
    set: Annotated[
        list[str], Meta(max_length=100, description="FIELD=VALUE: a label for every document.")
    ] = []
    max_file_depth: Annotated[int, Meta(ge=0, description="Levels of folders to read. 0: all.")] = 0

    def __post_init__(self) -> None:
        try:
            b"\n".decode(self.encoding or "utf-8", "replace")
        except (LookupError, ValueError):
            raise InvalidInput(
                f"There is no encoding {self.encoding[:80]!r}.",
                "Name one such as cp1252, iso-8859-2 or shift_jis.",
                "encoding",
            ) from None

    def labels(self) -> Labels:
        labels: Labels = {}
        for label in self.set:
            field, _, value = (part.strip() for part in label.partition("="))
            if not field or not value or field.lower() in _RESERVED:
                raise InvalidInput(
                    f"{label[:80]!r} cannot be a label.",
                    f"Write FIELD=VALUE, with a field other than {', '.join(_RESERVED)}.",
                    "set",
                )
            labels.setdefault(field, []).append(value)
        return labels


class ResultReadOptions(ReadOptions):
    """A search result may have no snippet. Its title is then its text."""

    title_suffices = True


_RESERVED = ("id", "text", "title", "url", "date", "language", "captures")
DEFAULTS = ReadOptions()
