"""The fields that a run gives to all its documents."""

from msgspec.structs import replace

from sumlens.indexer.tables.records import keep_roles_apart
from sumlens.model.document import Document

Labels = dict[str, list[str]]


def labelled(document: Document, labels: Labels) -> Document:
    if not labels:
        return document
    fields = {name: values[0] if len(values) == 1 else values for name, values in labels.items()}
    document = replace(document, fields=document.fields | fields)
    keep_roles_apart(document)
    return document
