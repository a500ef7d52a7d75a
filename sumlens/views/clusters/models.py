"""The options and the result of the clusters view."""

from typing import Annotated

import msgspec
from msgspec import Meta

from sumlens.model.view import Options, Result


class ClustersOptions(Options, kw_only=True):
    count: Annotated[
        Annotated[int, Meta(ge=1, le=100)] | None,
        Meta(description="Clusters to make. Default: as many as the documents form."),
    ] = None


class Cluster(msgspec.Struct):
    label: str
    documents: int
    with_label: int  # those that have the label in the part that was read
    phrases: list[str]
    sentence: str
    sentence_doc_id: str
    doc_ids: list[str]  # the most typical first


class Clusters(Result, kw_only=True):
    grouped: int = 0  # of the subset: those in `clusters` and in `other_doc_ids`
    clusters: list[Cluster] = []  # the largest first
    other_doc_ids: list[str] = []
    params: ClustersOptions
