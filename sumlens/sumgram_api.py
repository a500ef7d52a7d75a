"""`get_top_sumgrams`, with the arguments and the fields of the `sumgram` package's function."""

import warnings
from collections.abc import Iterable, Mapping
from copy import deepcopy
from datetime import UTC, datetime
from pathlib import Path
from typing import Any

import msgspec

from sumlens.errors import InvalidInput
from sumlens.indexer.options import ReadOptions
from sumlens.indexer.streams.decoding import decode_text
from sumlens.indexer.tables.records import read_records
from sumlens.runner import ask_items
from sumlens.views.summary import VIEW

_BUILT_IN = "the tagger and the sentence splitter are built in"
_NO_LOG = "Sumlens writes no log, only messages on stderr"
_ALL_CORES = "Sumlens chooses its own parallelism"
NO_MEANING = {
    "corenlp_host": _BUILT_IN,
    "corenlp_port": _BUILT_IN,
    "corenlp_max_sentence_words": _BUILT_IN,
    "stanford_corenlp_server": _BUILT_IN,
    "boilerplate_rm_method": "trafilatura extracts the text of pages",
    "log_file": _NO_LOG,
    "log_format": _NO_LOG,
    "log_level": _NO_LOG,
    "update_rate": _NO_LOG,
    "parallel_readtext": _ALL_CORES,
    "thread_count": _ALL_CORES,
}
# These shape what the command reads and prints. The function does neither.
_FOR_THE_COMMAND = frozenset(
    """print_details output pretty_print ngram_printing_mw base_ngram_ansi_color max_file_depth
    referrer path""".split()
)
_ALL = 10_000


def no_meaning(name: str, shown_as: str) -> str:
    return f"{shown_as} has no meaning here and is ignored: {NO_MEANING[name]}."


def expand_stopwords(entries: Iterable[str], encoding: str = "") -> list[str]:
    """An entry that ends in .txt, or is a path with a folder, is a file with one a line.

    A bare word is never looked up as a file, so the working directory cannot change its meaning.
    """
    words = []
    for entry in entries:
        path = Path(entry)
        if entry.lower().endswith(".txt") or (path.name != entry and path.is_file()):
            words += _lines(path, encoding)
        else:
            words.append(entry)
    return words


def _lines(path: Path, encoding: str) -> list[str]:
    try:
        text = decode_text(path.read_bytes(), encoding) or ""
    except OSError as error:
        raise InvalidInput(
            f"The stopword file {str(path)!r} cannot be read ({error.strerror}).",
            "Check its name.",
            "add_stopwords",
        ) from None
    return [line.strip() for line in text.splitlines() if line.strip()]


def get_top_sumgrams(
    doc_dct_lst: Iterable[Mapping[str, Any]], n: int = 2, params: Mapping[str, Any] | None = None
) -> dict[str, Any]:
    """Summarize `[{"id": ..., "text": ...}]`. Neither argument is changed."""
    given = list(doc_dct_lst)
    if not given:
        return {}
    if not all(isinstance(record, Mapping) and "text" in record for record in given):
        raise InvalidInput("A document has no text.", "Pass {'id', 'text'} records.", "doc_dct_lst")
    own_ids = [record.get("id", place) for place, record in enumerate(given)]
    keys = list(map(repr, range(len(given))))
    if all(isinstance(each, int) or str(each).isalnum() for each in own_ids):
        keys = list(map(str, own_ids)) if len(set(map(str, own_ids))) == len(given) else keys
    places = dict(zip(keys, range(len(given)), strict=True))

    records = [{"id": key, "text": given[place]["text"]} for key, place in places.items()]
    summary = ask_items(VIEW, [read_records(records)], _options(n, params or {}))
    report: dict[str, Any] = msgspec.to_builtins(summary)
    ranks = {entry["doc_id"]: rank for rank, entry in enumerate(report["ranked_docs"])}
    mentions = [
        mention
        for gram in report["top_sumgrams"]
        for mention in (*gram["parent_sentences"], *gram.get("postings", ()))
    ]
    for mention in mentions:
        mention["doc_indx"] = ranks.get(mention["doc_id"], -1)
    for entry in (*mentions, *report["ranked_docs"], *report["ranked_sentences"]):
        place = places[entry["doc_id"]]
        entry["doc_id"] = own_ids[place]
        if "doc_details" in entry:
            entry["doc_details"] = deepcopy({k: v for k, v in given[place].items() if k != "text"})
    return report | {"created_at_utc": datetime.now(UTC).strftime("%Y-%m-%dT%H:%M:%SZ")}


def _options(n: int, params: Mapping[str, Any]) -> dict[str, Any]:
    for name in sorted(params.keys() & NO_MEANING.keys()):
        warnings.warn(no_meaning(name, name), stacklevel=3)
    ignored = _FOR_THE_COMMAND | NO_MEANING.keys()
    options = {name: value for name, value in params.items() if name not in ignored}
    encoding = ReadOptions(encoding=options.pop("encoding", "")).encoding
    added = options.get("add_stopwords") or []
    added = expand_stopwords(
        added.split(",") if isinstance(added, str) else sorted(map(str, added)), encoding
    )
    files = options.pop("add_stopwords_file", None) or []
    for file in [files] if isinstance(files, str | Path) else files:
        added += _lines(Path(file), encoding)
    whole_lists = {"docs_rank_count": _ALL, "postings_count": _ALL}
    return whole_lists | options | {"base_ngram": n, "add_stopwords": added}
