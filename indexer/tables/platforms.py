"""What the exports of social networks and chats need before they are plain records."""

import re
from collections.abc import Iterator
from contextlib import suppress
from typing import Any

from sumlens.indexer.tables.columns import text_rank
from sumlens.indexer.tables.nesting import Fields, lift, page_records

_FULL_TEXTS = ("extended_tweet.full_text", "note_tweet.text")
_EMBEDDED_TWEETS = ("retweeted_status", "quoted_status")
_CUT = re.compile(r"(?s)(RT @\w+: )?(.{20,}?)\s*(…|\.\.\.)( https?://\S+)?")
_LONGEST_CUT = 2000
# Lines between the records of Twitter's stream and of a bulk file for Elasticsearch.
_NOTICES = frozenset(("delete", "limit", "scrub_geo", "status_withheld", "index", "create"))


def is_notice(fields: Fields) -> bool:
    return len(fields) == 1 and all(n in _NOTICES and isinstance(fields[n], dict) for n in fields)


def with_full_text(fields: Fields, name: str) -> Fields:
    """A text that was cut gives way to the whole of it, from elsewhere in the record."""
    for path in _FULL_TEXTS:
        if path in fields or path.partition(".")[0] in fields:
            lifted = dict(lift(fields, path))
            if isinstance(full := lifted.pop(path, None), str) and full:
                return lifted | {name: full}
    text = fields.get(name)
    if not isinstance(text, str) or len(text) > _LONGEST_CUT:
        return fields
    if ("…" in text or "..." in text) and (cut := _CUT.fullmatch(text)):
        wholes = (each for each in _texts(fields) if each != text and each.startswith(cut[2]))
        if len(full := max(wholes, key=len, default="")) > len(cut[2]) + len(cut[3]):
            return fields | {name: (cut[1] or "") + full}
    return fields


def _texts(value: object, name: str = "", depth: int = 0) -> Iterator[str]:
    if isinstance(value, str) and text_rank(name.rpartition(".")[2]) is not None:
        yield value
    elif isinstance(value, dict) and depth < 4:
        for key, inner in value.items():
            yield from _texts(inner, str(key), depth + 1)
    elif isinstance(value, list) and depth < 4:
        for inner in value:
            yield from _texts(inner, name, depth + 1)


def without_embedded_tweets(fields: Fields) -> Fields:
    """Only their id and author stay. Whole, they would take a tweet past the limit on fields."""
    for name in _EMBEDDED_TWEETS:
        if isinstance(tweet := fields.get(name), dict) and "id_str" in tweet:
            user = tweet.get("user")
            author = {"screen_name": user.get("screen_name")} if isinstance(user, dict) else user
            fields = fields | {name: {"id_str": tweet["id_str"], "user": author}}
    return fields


def records_in(value: object, wanted: str) -> Iterator[object]:
    """The record itself, or those of a page of results; and the replies that Reddit nests."""
    waiting = [value]
    while waiting:
        record = waiting.pop()
        if results := page_records(record, wanted):
            waiting += reversed(results)
        elif not isinstance(record, dict):
            yield record
        elif "kind" in record and isinstance(data := record.get("data"), dict):
            if isinstance(data.get("replies"), dict):
                waiting.append(data.pop("replies"))
            if record["kind"] != "more":  # stands for comments that were not fetched
                yield record
        elif "sender_name" in record and "timestamp_ms" in record:
            yield {"content": ""} | _unescaped(record)  # a photo has no content
        else:
            yield record


def _unescaped(value: Any, depth: int = 0) -> Any:
    """Facebook and Instagram write each byte of UTF-8 as a character."""
    if isinstance(value, str):
        with suppress(UnicodeError):
            return value.encode("latin-1").decode()
    elif isinstance(value, dict) and depth < 4:
        return {key: _unescaped(inner, depth + 1) for key, inner in value.items()}
    elif isinstance(value, list) and depth < 4:
        return [_unescaped(inner, depth + 1) for inner in value]
    return value
