"""A summary's options and result. Their names are those of the `sumgram` tool."""

from typing import Annotated, Any, Literal

import msgspec
from msgspec import Meta

from sumlens.model.view import Options, Result
from sumlens.text.boilerplate import Rule

Share = Annotated[float, Meta(ge=0, le=1)]
BaseNgram = Annotated[
    int, Meta(ge=1, le=6, description="Words in the n-grams that phrases grow from.")
]
KeptPhrases = Annotated[
    list[Annotated[str, Meta(max_length=2000)]],
    Meta(max_length=100, description="A phrase of `suppressed` to list after all."),
]
Rank = Annotated[
    Literal["relevant", "frequent", "distinctive"] | None,
    Meta(
        description="By what a phrase tells of this subset, by count, or by how over-represented "
        "it is. Default: relevant, but frequent for a whole collection."
    ),
]


class SummaryOptions(Options, kw_only=True):
    top_sumgram_count: Annotated[int, Meta(ge=1, le=500, description="Phrases to return.")] = 10
    base_ngram: BaseNgram = 2
    max_ngram: Annotated[int, Meta(ge=1, le=30, description="Most words in a glued phrase.")] = 10
    min_df: Annotated[
        Annotated[int, Meta(ge=0)] | Share | None,
        Meta(description="Least count, or share of the subset. Default: 2, or 0.01 with raw."),
    ] = None
    shift: Annotated[int, Meta(ge=0, le=100, description="Pages of phrases to skip.")] = 0
    rank: Rank = None
    keep_phrases: KeptPhrases = []
    raw: Annotated[
        bool, Meta(description="The published method alone: no tidying, nothing hidden.")
    ] = False
    exhaustive: Annotated[
        bool, Meta(description="Take candidates from every document, not a sample. Slow.")
    ] = False
    no_default_stopwords: Annotated[
        bool, Meta(description="Treat function words like any other.")
    ] = False
    no_pos_glue_split_ngrams: Annotated[
        bool, Meta(description="Do not glue by part of speech.")
    ] = False
    no_mvg_window_glue_split_ngrams: Annotated[
        bool, Meta(description="Do not glue by moving window.")
    ] = False
    pos_glue_split_ngrams_coeff: Annotated[
        Share, Meta(description="A name replaces an n-gram at this share of its count.")
    ] = 0.5
    mvg_window_min_proper_noun_rate: Annotated[
        Share, Meta(description="Share of a phrase's sentences that an extension needs.")
    ] = 0.5
    rm_subset_top_ngrams_coeff: Annotated[
        Share, Meta(description="A longer phrase replaces its part at this share of its count.")
    ] = 0.5
    collocations_pattern: Annotated[
        str,
        Meta(
            max_length=500,
            description="A regular expression over Penn tags, for more to glue by: JJ NNS?",
        ),
    ] = ""
    sentences_rank_count: Annotated[
        int, Meta(ge=0, le=1000, description="Ranked sentences to return.")
    ] = 10
    docs_rank_count: Annotated[
        int, Meta(ge=0, le=10_000, description="Ranked documents to return.")
    ] = 10
    parent_sentences_count: Annotated[
        int, Meta(ge=0, le=1000, description="Example sentences for each phrase.")
    ] = 3
    postings_count: Annotated[
        int, Meta(ge=1, le=10_000, description="Most postings for each phrase.")
    ] = 100
    no_rank_docs: Annotated[bool, Meta(description="Do not rank documents.")] = False
    no_rank_sentences: Annotated[bool, Meta(description="Do not rank sentences.")] = False
    no_parent_sentences: Annotated[bool, Meta(description="Give no example sentences.")] = False
    include_postings: Annotated[
        bool, Meta(description="List the documents that have each phrase.")
    ] = False
    title: Annotated[str, Meta(max_length=500, description="A heading for the table.")] = ""


Annotator = Literal["pos", "mvg_window", "subset", "inflection"]


class HistoryStep(msgspec.Struct, omit_defaults=True):
    prev_ngram: str
    annotator: Annotator
    cur_ngram: str
    cur_freq: int
    cur_pos_sequence: list[str] | None = None


class ParentSentence(msgspec.Struct):
    sentence: str
    matches: list[tuple[int, int]]  # where the phrase starts and ends, in Unicode code points
    doc_id: str
    sent_indx: int


class Posting(msgspec.Struct):
    doc_id: str
    doc_details: dict[str, Any]


class Variant(msgspec.Struct):
    ngram: str
    term_freq: int


class Sumgram(msgspec.Struct, omit_defaults=True):
    ngram: str
    display: str
    term_freq: int
    term_rate: float
    base_ngram: str
    base_term_freq: int | None
    variants: list[Variant]  # the spellings merged into it
    sumgram_history: list[HistoryStep]
    parent_sentences: list[ParentSentence]
    postings: list[Posting] | None = None
    query: dict[str, Any] | None = None  # on an attached index, what finds `term_freq` hits
    rest_freq: int | None = None  # unless ranked by count, like the next two
    rest_rate: float | None = None
    score: float | None = None


class RankedSentence(msgspec.Struct):
    sentence: str
    matches: list[tuple[int, int]]  # the same for all top phrases
    avg_overlap: float
    doc_id: str
    doc_indx: int
    sent_indx: int
    segmenter: str


class RankedDocument(msgspec.Struct):
    score: int
    doc_id: str
    doc_details: dict[str, Any]


Reason = Literal["boilerplate", "date or number", "not a noun phrase", "fragment", "stopword"]


class Suppressed(msgspec.Struct, omit_defaults=True):
    ngram: str
    reason: Reason
    rule: Rule | None = None  # for boilerplate


class Summary(Result, kw_only=True):
    base_ngram: int
    top_sumgram_count: int
    top_sumgrams: list[Sumgram]
    ranked_sentences: list[RankedSentence]
    ranked_docs: list[RankedDocument]
    suppressed: list[Suppressed]
    params: SummaryOptions
