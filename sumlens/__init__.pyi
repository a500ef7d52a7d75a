# Written by `make stub` from the views' options. Do not edit it.
from collections.abc import Iterable, Mapping, Sequence
from os import PathLike
from typing import Any, Literal

from sumlens.errors import SumlensError as SumlensError
from sumlens.indexer.readers.frames import Frame
from sumlens.indexer.report import Report
from sumlens.store.subsets.browsing import Contexts, Documents
from sumlens.store.subsets.facets import Facets, Trends
from sumlens.store.subsets.fields import Fields
from sumlens.sumgram_api import get_top_sumgrams as get_top_sumgrams
from sumlens.text.new_texts import NewText
from sumlens.views.audit.models import Audit
from sumlens.views.breakdown import Breakdown
from sumlens.views.clusters.models import Clusters
from sumlens.views.collocations import Collocations
from sumlens.views.compare import Comparison
from sumlens.views.digest import Digest
from sumlens.views.digest.learning import DigestModel
from sumlens.views.events.models import Events
from sumlens.views.keyphrases import Keyphrases
from sumlens.views.summary.models import Summary
from sumlens.views.topics.models import Topics

def index(
    collection: str,
    *sources: str | PathLike[str] | Frame,
    documents: Iterable[str | Mapping[str, Any]] | Frame = (),
    shards: int = 1,
    replicas: int | None = None,
    sync: bool = False,
    text_field: str = "",
    id_field: str = "",
    title_field: str = "",
    date_field: str = "",
    url_field: str = "",
    date_order: Literal["day-first", "month-first"] | None = None,
    encoding: str = "",
    set: Sequence[str] = [],
    max_file_depth: int = 0,
) -> Report:
    """Add sources, data frames and `documents` to a collection, creating it if need be."""

def summarize(
    documents: Iterable[str | Mapping[str, Any]] | Frame | None = None,
    *,
    collection: str | None = None,
    q: str = "",
    filter: Sequence[str]
    | Mapping[str, Sequence[str | int | float | bool] | str | int | float | bool] = [],
    exclude: Sequence[str]
    | Mapping[str, Sequence[str | int | float | bool] | str | int | float | bool] = [],
    from_: str = "",
    to: str = "",
    text_field: str = "",
    id_field: str = "",
    title_field: str = "",
    date_field: str = "",
    url_field: str = "",
    date_order: Literal["day-first", "month-first"] | None = None,
    sample_size: int | None = None,
    add_stopwords: Sequence[str] = [],
    keep_junk: bool = False,
    top_sumgram_count: int = 10,
    base_ngram: int = 2,
    max_ngram: int = 10,
    min_df: int | float | None = None,
    shift: int = 0,
    rank: Literal["relevant", "frequent", "distinctive"] | None = None,
    keep_phrases: Sequence[str] = [],
    raw: bool = False,
    exhaustive: bool = False,
    no_default_stopwords: bool = False,
    no_pos_glue_split_ngrams: bool = False,
    no_mvg_window_glue_split_ngrams: bool = False,
    pos_glue_split_ngrams_coeff: float = 0.5,
    mvg_window_min_proper_noun_rate: float = 0.5,
    rm_subset_top_ngrams_coeff: float = 0.5,
    collocations_pattern: str = "",
    sentences_rank_count: int = 10,
    docs_rank_count: int = 10,
    parent_sentences_count: int = 3,
    postings_count: int = 100,
    no_rank_docs: bool = False,
    no_rank_sentences: bool = False,
    no_parent_sentences: bool = False,
    include_postings: bool = False,
    title: str = "",
    captures: Literal["newest", "all", "first"] | None = None,
    best: int | None = None,
    range: Sequence[str] | str = [],
    phrase: Sequence[str] | str = [],
    ids: Sequence[str | int] | None = None,
    query: Mapping[str, Any] | None = None,
    token_pattern: str = "",
    sentence_pattern: str = "",
    sentence_tokenizer: Literal["ssplit", "regex"] | None = None,
) -> Summary:
    """Top phrases and sentences."""

def digest(
    documents: Iterable[str | Mapping[str, Any]] | Frame | None = None,
    *,
    collection: str | None = None,
    q: str = "",
    filter: Sequence[str]
    | Mapping[str, Sequence[str | int | float | bool] | str | int | float | bool] = [],
    exclude: Sequence[str]
    | Mapping[str, Sequence[str | int | float | bool] | str | int | float | bool] = [],
    from_: str = "",
    to: str = "",
    text_field: str = "",
    id_field: str = "",
    title_field: str = "",
    date_field: str = "",
    url_field: str = "",
    date_order: Literal["day-first", "month-first"] | None = None,
    sample_size: int | None = None,
    add_stopwords: Sequence[str] = [],
    keep_junk: bool = False,
    words: int = 100,
    method: Literal["coverage", "frequency", "cluster", "graph", "learned"] = "coverage",
    model: DigestModel | Mapping[str, Any] | None = None,
    captures: Literal["newest", "all", "first"] | None = None,
    best: int | None = None,
    range: Sequence[str] | str = [],
    phrase: Sequence[str] | str = [],
    ids: Sequence[str | int] | None = None,
    query: Mapping[str, Any] | None = None,
    token_pattern: str = "",
    sentence_pattern: str = "",
    sentence_tokenizer: Literal["ssplit", "regex"] | None = None,
) -> Digest:
    """A few whole sentences that cover the rest."""

def keyphrases(
    documents: Iterable[str | Mapping[str, Any]] | Frame | None = None,
    *,
    collection: str | None = None,
    q: str = "",
    filter: Sequence[str]
    | Mapping[str, Sequence[str | int | float | bool] | str | int | float | bool] = [],
    exclude: Sequence[str]
    | Mapping[str, Sequence[str | int | float | bool] | str | int | float | bool] = [],
    from_: str = "",
    to: str = "",
    text_field: str = "",
    id_field: str = "",
    title_field: str = "",
    date_field: str = "",
    url_field: str = "",
    date_order: Literal["day-first", "month-first"] | None = None,
    sample_size: int | None = None,
    add_stopwords: Sequence[str] = [],
    keep_junk: bool = False,
    top: int = 20,
    method: Literal["salience", "textrank", "positionrank"] = "salience",
    captures: Literal["newest", "all", "first"] | None = None,
    best: int | None = None,
    range: Sequence[str] | str = [],
    phrase: Sequence[str] | str = [],
    ids: Sequence[str | int] | None = None,
    query: Mapping[str, Any] | None = None,
    token_pattern: str = "",
    sentence_pattern: str = "",
    sentence_tokenizer: Literal["ssplit", "regex"] | None = None,
) -> Keyphrases:
    """The noun phrases that matter most."""

def collocations(
    documents: Iterable[str | Mapping[str, Any]] | Frame | None = None,
    *,
    collection: str | None = None,
    q: str = "",
    filter: Sequence[str]
    | Mapping[str, Sequence[str | int | float | bool] | str | int | float | bool] = [],
    exclude: Sequence[str]
    | Mapping[str, Sequence[str | int | float | bool] | str | int | float | bool] = [],
    from_: str = "",
    to: str = "",
    text_field: str = "",
    id_field: str = "",
    title_field: str = "",
    date_field: str = "",
    url_field: str = "",
    date_order: Literal["day-first", "month-first"] | None = None,
    sample_size: int | None = None,
    add_stopwords: Sequence[str] = [],
    keep_junk: bool = False,
    top: int = 20,
    measure: Literal[
        "npmi", "pmi", "t", "chi_squared", "likelihood_ratio", "dice", "jaccard", "frequency"
    ] = "npmi",
    min_count: int | None = None,
    threshold: float | None = None,
    max_ngram: int = 3,
    connectors: Sequence[str] | None = None,
    pattern: str = "",
    apply: Sequence[NewText | Mapping[str, Any] | str] = [],
    captures: Literal["newest", "all", "first"] | None = None,
    best: int | None = None,
    range: Sequence[str] | str = [],
    phrase: Sequence[str] | str = [],
    ids: Sequence[str | int] | None = None,
    query: Mapping[str, Any] | None = None,
    token_pattern: str = "",
    sentence_pattern: str = "",
    sentence_tokenizer: Literal["ssplit", "regex"] | None = None,
) -> Collocations:
    """Words that belong together."""

def topics(
    documents: Iterable[str | Mapping[str, Any]] | Frame | None = None,
    *,
    collection: str | None = None,
    q: str = "",
    filter: Sequence[str]
    | Mapping[str, Sequence[str | int | float | bool] | str | int | float | bool] = [],
    exclude: Sequence[str]
    | Mapping[str, Sequence[str | int | float | bool] | str | int | float | bool] = [],
    from_: str = "",
    to: str = "",
    text_field: str = "",
    id_field: str = "",
    title_field: str = "",
    date_field: str = "",
    url_field: str = "",
    date_order: Literal["day-first", "month-first"] | None = None,
    sample_size: int | None = None,
    add_stopwords: Sequence[str] = [],
    keep_junk: bool = False,
    count: int | Literal["auto"] = 8,
    top: int = 15,
    seed: int = 0,
    assignments_count: int = 5000,
    apply: Sequence[NewText | Mapping[str, Any] | str] = [],
    captures: Literal["newest", "all", "first"] | None = None,
    best: int | None = None,
    range: Sequence[str] | str = [],
    phrase: Sequence[str] | str = [],
    ids: Sequence[str | int] | None = None,
    query: Mapping[str, Any] | None = None,
    token_pattern: str = "",
    sentence_pattern: str = "",
    sentence_tokenizer: Literal["ssplit", "regex"] | None = None,
) -> Topics:
    """Themes, and each document's share of them."""

def clusters(
    documents: Iterable[str | Mapping[str, Any]] | Frame | None = None,
    *,
    collection: str | None = None,
    q: str = "",
    filter: Sequence[str]
    | Mapping[str, Sequence[str | int | float | bool] | str | int | float | bool] = [],
    exclude: Sequence[str]
    | Mapping[str, Sequence[str | int | float | bool] | str | int | float | bool] = [],
    from_: str = "",
    to: str = "",
    text_field: str = "",
    id_field: str = "",
    title_field: str = "",
    date_field: str = "",
    url_field: str = "",
    date_order: Literal["day-first", "month-first"] | None = None,
    sample_size: int | None = None,
    add_stopwords: Sequence[str] = [],
    keep_junk: bool = False,
    count: int | None = None,
    captures: Literal["newest", "all", "first"] | None = None,
    best: int | None = None,
    range: Sequence[str] | str = [],
    phrase: Sequence[str] | str = [],
    ids: Sequence[str | int] | None = None,
    query: Mapping[str, Any] | None = None,
    token_pattern: str = "",
    sentence_pattern: str = "",
    sentence_tokenizer: Literal["ssplit", "regex"] | None = None,
) -> Clusters:
    """The documents in labelled groups."""

def breakdown(
    documents: Iterable[str | Mapping[str, Any]] | Frame | None = None,
    *,
    collection: str | None = None,
    q: str = "",
    filter: Sequence[str]
    | Mapping[str, Sequence[str | int | float | bool] | str | int | float | bool] = [],
    exclude: Sequence[str]
    | Mapping[str, Sequence[str | int | float | bool] | str | int | float | bool] = [],
    from_: str = "",
    to: str = "",
    text_field: str = "",
    id_field: str = "",
    title_field: str = "",
    date_field: str = "",
    url_field: str = "",
    date_order: Literal["day-first", "month-first"] | None = None,
    sample_size: int | None = None,
    add_stopwords: Sequence[str] = [],
    keep_junk: bool = False,
    by: str = "year",
    groups: int = 8,
    page: int = 1,
    order: Literal["size", "value"] = "size",
    top: int = 5,
    rank: Literal["relevant", "frequent", "distinctive"] = "relevant",
    captures: Literal["newest", "all", "first"] | None = None,
    best: int | None = None,
    range: Sequence[str] | str = [],
    phrase: Sequence[str] | str = [],
    ids: Sequence[str | int] | None = None,
    query: Mapping[str, Any] | None = None,
    token_pattern: str = "",
    sentence_pattern: str = "",
    sentence_tokenizer: Literal["ssplit", "regex"] | None = None,
) -> Breakdown:
    """The phrases of each site, month or the like."""

def events(
    documents: Iterable[str | Mapping[str, Any]] | Frame | None = None,
    *,
    collection: str | None = None,
    q: str = "",
    filter: Sequence[str]
    | Mapping[str, Sequence[str | int | float | bool] | str | int | float | bool] = [],
    exclude: Sequence[str]
    | Mapping[str, Sequence[str | int | float | bool] | str | int | float | bool] = [],
    from_: str = "",
    to: str = "",
    text_field: str = "",
    id_field: str = "",
    title_field: str = "",
    date_field: str = "",
    url_field: str = "",
    date_order: Literal["day-first", "month-first"] | None = None,
    sample_size: int | None = None,
    add_stopwords: Sequence[str] = [],
    keep_junk: bool = False,
    top: int = 20,
    interval: Literal["day", "week", "month", "year"] | None = None,
    captures: Literal["newest", "all", "first"] | None = None,
    best: int | None = None,
    range: Sequence[str] | str = [],
    phrase: Sequence[str] | str = [],
    ids: Sequence[str | int] | None = None,
    query: Mapping[str, Any] | None = None,
    token_pattern: str = "",
    sentence_pattern: str = "",
    sentence_tokenizer: Literal["ssplit", "regex"] | None = None,
) -> Events:
    """What happened when: the periods in which something rose."""

def compare(
    documents: Iterable[str | Mapping[str, Any]] | Frame | None = None,
    other_documents: Iterable[str | Mapping[str, Any]] | Frame | None = None,
    *,
    collection: str | None = None,
    q: str = "",
    filter: Sequence[str]
    | Mapping[str, Sequence[str | int | float | bool] | str | int | float | bool] = [],
    exclude: Sequence[str]
    | Mapping[str, Sequence[str | int | float | bool] | str | int | float | bool] = [],
    from_: str = "",
    to: str = "",
    text_field: str = "",
    id_field: str = "",
    title_field: str = "",
    date_field: str = "",
    url_field: str = "",
    date_order: Literal["day-first", "month-first"] | None = None,
    sample_size: int | None = None,
    add_stopwords: Sequence[str] = [],
    keep_junk: bool = False,
    top: int = 10,
    base_ngram: int = 2,
    keep_phrases: Sequence[str] = [],
    captures: Literal["newest", "all", "first"] | None = None,
    best: int | None = None,
    range: Sequence[str] | str = [],
    phrase: Sequence[str] | str = [],
    ids: Sequence[str | int] | None = None,
    query: Mapping[str, Any] | None = None,
    other_captures: Literal["newest", "all", "first"] | None = None,
    other_q: str = "",
    other_best: int | None = None,
    other_filter: Sequence[str]
    | Mapping[str, Sequence[str | int | float | bool] | str | int | float | bool] = [],
    other_exclude: Sequence[str]
    | Mapping[str, Sequence[str | int | float | bool] | str | int | float | bool] = [],
    other_range: Sequence[str] | str = [],
    other_from: str = "",
    other_to: str = "",
    other_phrase: Sequence[str] | str = [],
    other_ids: Sequence[str | int] | None = None,
    other_query: Mapping[str, Any] | None = None,
    token_pattern: str = "",
    sentence_pattern: str = "",
    sentence_tokenizer: Literal["ssplit", "regex"] | None = None,
) -> Comparison:
    """What sets two subsets apart, and what they share."""

def audit(
    documents: Iterable[str | Mapping[str, Any]] | Frame | None = None,
    *,
    collection: str | None = None,
    q: str = "",
    filter: Sequence[str]
    | Mapping[str, Sequence[str | int | float | bool] | str | int | float | bool] = [],
    exclude: Sequence[str]
    | Mapping[str, Sequence[str | int | float | bool] | str | int | float | bool] = [],
    from_: str = "",
    to: str = "",
    text_field: str = "",
    id_field: str = "",
    title_field: str = "",
    date_field: str = "",
    url_field: str = "",
    date_order: Literal["day-first", "month-first"] | None = None,
    sample_size: int | None = None,
    add_stopwords: Sequence[str] = [],
    keep_junk: bool = False,
    top: int = 20,
    captures: Literal["newest", "all", "first"] | None = None,
    best: int | None = None,
    range: Sequence[str] | str = [],
    phrase: Sequence[str] | str = [],
    ids: Sequence[str | int] | None = None,
    query: Mapping[str, Any] | None = None,
    token_pattern: str = "",
    sentence_pattern: str = "",
    sentence_tokenizer: Literal["ssplit", "regex"] | None = None,
) -> Audit:
    """Copies, junk and off-topic documents."""

def documents(
    collection: str,
    *,
    q: str = "",
    filter: Sequence[str]
    | Mapping[str, Sequence[str | int | float | bool] | str | int | float | bool] = [],
    exclude: Sequence[str]
    | Mapping[str, Sequence[str | int | float | bool] | str | int | float | bool] = [],
    from_: str = "",
    to: str = "",
    size: int | None = None,
    page: int | None = None,
    captures: Literal["newest", "all", "first"] | None = None,
    best: int | None = None,
    range: Sequence[str] | str = [],
    phrase: Sequence[str] | str = [],
    ids: Sequence[str | int] | None = None,
    query: Mapping[str, Any] | None = None,
) -> Documents:
    """The documents with snippets, the best or newest first."""

def contexts(
    collection: str,
    *,
    term: str = "",
    q: str = "",
    filter: Sequence[str]
    | Mapping[str, Sequence[str | int | float | bool] | str | int | float | bool] = [],
    exclude: Sequence[str]
    | Mapping[str, Sequence[str | int | float | bool] | str | int | float | bool] = [],
    from_: str = "",
    to: str = "",
    size: int | None = None,
    page: int | None = None,
    per_document: int | None = None,
    rest: bool = False,
    captures: Literal["newest", "all", "first"] | None = None,
    best: int | None = None,
    range: Sequence[str] | str = [],
    phrase: Sequence[str] | str = [],
    ids: Sequence[str | int] | None = None,
    query: Mapping[str, Any] | None = None,
) -> Contexts:
    """The sentences that have a phrase."""

def facets(
    collection: str,
    *,
    q: str = "",
    filter: Sequence[str]
    | Mapping[str, Sequence[str | int | float | bool] | str | int | float | bool] = [],
    exclude: Sequence[str]
    | Mapping[str, Sequence[str | int | float | bool] | str | int | float | bool] = [],
    from_: str = "",
    to: str = "",
    field: Sequence[str] = [],
    size: int = 10,
    contains: str = "",
    interval: Literal["day", "month", "year"] | None = None,
    captures: Literal["newest", "all", "first"] | None = None,
    best: int | None = None,
    range: Sequence[str] | str = [],
    phrase: Sequence[str] | str = [],
    ids: Sequence[str | int] | None = None,
    query: Mapping[str, Any] | None = None,
) -> Facets:
    """The commonest values of each field, and each period's count."""

def fields(
    collection: str,
    *,
    q: str = "",
    filter: Sequence[str]
    | Mapping[str, Sequence[str | int | float | bool] | str | int | float | bool] = [],
    exclude: Sequence[str]
    | Mapping[str, Sequence[str | int | float | bool] | str | int | float | bool] = [],
    from_: str = "",
    to: str = "",
    captures: Literal["newest", "all", "first"] | None = None,
    best: int | None = None,
    range: Sequence[str] | str = [],
    phrase: Sequence[str] | str = [],
    ids: Sequence[str | int] | None = None,
    query: Mapping[str, Any] | None = None,
) -> Fields:
    """What each field is like: numeric or not, and whether its values repeat."""

def trends(
    collection: str,
    *,
    term: Sequence[str] = [],
    q: str = "",
    filter: Sequence[str]
    | Mapping[str, Sequence[str | int | float | bool] | str | int | float | bool] = [],
    exclude: Sequence[str]
    | Mapping[str, Sequence[str | int | float | bool] | str | int | float | bool] = [],
    from_: str = "",
    to: str = "",
    interval: Literal["day", "month", "year"] | None = None,
    captures: Literal["newest", "all", "first"] | None = None,
    best: int | None = None,
    range: Sequence[str] | str = [],
    phrase: Sequence[str] | str = [],
    ids: Sequence[str | int] | None = None,
    query: Mapping[str, Any] | None = None,
) -> Trends:
    """A phrase's count and share in each period."""

def report(
    documents: Iterable[str | Mapping[str, Any]] | Frame | None = None,
    *,
    collection: str | None = None,
    output: str | PathLike[str] | None = None,
    q: str = "",
    filter: Sequence[str]
    | Mapping[str, Sequence[str | int | float | bool] | str | int | float | bool] = [],
    exclude: Sequence[str]
    | Mapping[str, Sequence[str | int | float | bool] | str | int | float | bool] = [],
    from_: str = "",
    to: str = "",
    text_field: str = "",
    id_field: str = "",
    title_field: str = "",
    date_field: str = "",
    url_field: str = "",
    date_order: Literal["day-first", "month-first"] | None = None,
    sample_size: int | None = None,
    add_stopwords: Sequence[str] = [],
    keep_junk: bool = False,
    title: str = "",
    top: int = 10,
    rank: Literal["relevant", "frequent", "distinctive"] | None = None,
    captures: Literal["newest", "all", "first"] | None = None,
    best: int | None = None,
    range: Sequence[str] | str = [],
    phrase: Sequence[str] | str = [],
    ids: Sequence[str | int] | None = None,
    query: Mapping[str, Any] | None = None,
    token_pattern: str = "",
    sentence_pattern: str = "",
    sentence_tokenizer: Literal["ssplit", "regex"] | None = None,
) -> str:
    """One HTML page to print or hand on. It is returned, and saved as `output` if given."""
