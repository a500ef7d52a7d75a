"""JSON as services and chat programs export it."""

import io
import json

import pyarrow
import pyarrow.parquet
import pytest

from sumlens.indexer.options import ReadOptions
from sumlens.indexer.streams.source import HEAD_BYTES
from sumlens.indexer.tables.records import read_records
from sumlens.model.document import Document

NOON, UNIX = "2021-06-01T12:00:00+00:00", 1622548800
TWEET = {"id": "1", "created_at": "Tue Jun 01 12:00:00 +0000 2021"}
FULL = "The ferry to the islands will not sail until the harbour wall is mended."
CUT = FULL[:40] + "… https://t.example/a"
MESSAGE = {"id": "1", "date": NOON, "text": FULL}
HIT = {"_id": "1", "_source": {"body": FULL, "@timestamp": NOON}, "highlight": {"body": ["x"]}}
POST = {"kind": "t3", "data": {"id": "1", "selftext": FULL, "created": 1, "created_utc": UNIX}}
RUNS = ["The ", {"type": "bold", "text": "ferry"}, FULL[9:]]


def lines(*records):
    return "\n".join(map(json.dumps, records))


def listing(*children):
    return {"kind": "Listing", "data": {"after": None, "children": children}}


def texts(result):
    documents, report = result
    assert report.failed == []
    return [document.text for document in documents]


EXPORTS = {
    "tweet": [TWEET | {"text": CUT, "extended_tweet": {"full_text": FULL}}],
    "tweet with both texts": [TWEET | {"text": CUT, "full_text": FULL}],
    "long tweet": {
        "includes": {"tweets": [{"text": "Quoted."}]},
        "data": [TWEET | {"text": FULL[:30], "note_tweet": {"text": FULL}}],
    },
    "twitter search": {"statuses": [TWEET | {"full_text": FULL, "user": {"description": "Me"}}]},
    "twitter archive": [{"tweet": TWEET | {"full_text": FULL}}],
    "slack": [{"text": FULL, "ts": f"{UNIX}.000200", "thread_ts": "1622540000.000100"}],
    "telegram": {"name": "Quay", "messages": [MESSAGE | {"text": RUNS}]},
    "telegram account": {
        "about": "Your data.",
        "contacts": {"list": [{"first_name": "A"}]},
        "chats": {"list": [{"messages": []}, {"name": "Quay", "messages": [MESSAGE]}]},
    },
    "discord": {"channel": {"topic": "x"}, "messages": [{"timestamp": NOON, "content": FULL}]},
    "messenger": {
        "participants": [{"name": "A"}],
        "messages": [
            {"sender_name": "A", "timestamp_ms": UNIX * 1000, "photos": [{"uri": "a.jpg"}]},
            {"sender_name": "A", "timestamp_ms": UNIX * 1000, "content": FULL},
        ],
    },
    "reddit": listing(POST),
    "search response": {"took": 3, "hits": {"total": {"value": 1}, "hits": [HIT]}},
    "search hits": [HIT],
    "mongo": [{"_id": {"$oid": "1"}, "text": FULL, "date": {"$date": NOON}}],
}


@pytest.mark.parametrize("name", EXPORTS)
@pytest.mark.parametrize("indent", [None, 1])
def test_exports(read, name, indent):
    documents, report = read("a.json", json.dumps(EXPORTS[name], indent=indent))
    assert ([(each.text, each.date) for each in documents], report.failed) == ([(FULL, NOON)], [])


def test_a_twitter_archive_as_it_comes(read):
    content = "window.YTD.tweets.part0 = " + json.dumps(EXPORTS["twitter archive"])
    assert read("tweets.js", content)[0] == [Document("1", FULL, date=NOON)]


@pytest.mark.parametrize("name", ["a.jsonl", "a.json", "download"])
def test_a_line_is_a_record_whatever_arrays_it_holds(read, name):
    content = lines({"body": "One.", "items": [{"text": "No."}]}, {"body": "Two."})
    assert texts(read(name, content)) == ["One.", "Two."]


def test_a_line_with_an_unknown_text_is_refused_not_unwrapped(read):
    documents, report = read("a.jsonl", lines({"story": FULL, "items": [{"text": "No."}]}))
    assert (documents, "only: story, items" in report.failed[0].reason) == ([], True)


def test_pages_of_results_and_notices(read):
    pages = [{"data": [{"text": text}], "meta": {"result_count": 1}} for text in ("One.", "Two.")]
    assert texts(read("a.jsonl", lines(*pages, {"limit": {"track": 5}}))) == ["One.", "Two."]


def test_a_reddit_thread(read):
    reply = {"kind": "t1", "data": {"body": "Two.", "replies": ""}}
    more = {"kind": "more", "data": {"count": 3}}
    comment = {"kind": "t1", "data": {"body": "One.", "replies": listing(reply, more)}}
    thread = json.dumps([listing(POST), listing(comment)])
    assert texts(read("a.json", thread)) == [FULL, "One.", "Two."]


def test_a_retweet_has_the_whole_text_and_fits_the_limit_on_fields(read):
    user = {f"n{number}": number for number in range(120)}
    original = {"id_str": "2", "text": CUT, "extended_tweet": {"full_text": FULL}, "user": user}
    tweet = {"text": f"RT @quay: {FULL[:30]}…", "user": user, "retweeted_status": original}
    assert texts(read("a.jsonl", lines(tweet))) == [f"RT @quay: {FULL}"]


def test_the_records_may_come_after_the_head(read):
    whole = {"users": [{"name": "x" * 1000}] * (HEAD_BYTES // 1000), "log": [MESSAGE] * 300}
    assert texts(read("a.json", json.dumps(whole))) == [FULL] * 300


def test_two_arrays_with_text_need_the_flag(read):
    content = json.dumps({"asked": [{"body": "Why?"}], "answered": [{"body": "So."}]})
    assert [each.reason for each in read("a.json", content)[1].failed] == [
        "Its text could be in answered or asked. Choose with --text-field answered.FIELD."
    ]
    assert texts(read("a.json", content, text_field="asked.body")) == ["Why?"]


def test_dotted_paths_in_every_flag(read):
    record = {
        "a": {"b": {"words": FULL}},
        "meta": {"key": 7, "name": "Ferry", "on": "2021-06-01", "n": 1},
        "links": [{"to": "http://a.org/"}],
    }
    paths = ["a.b.words", "meta.key", "meta.name", "meta.on", "links.to"]
    flags = dict(zip(ReadOptions.__struct_fields__, paths, strict=False))
    fields = {"meta": {"n": 1}, "site": "a.org"}
    expected = [Document("7", FULL, "Ferry", "http://a.org/", "2021-06-01", fields=fields)]
    pyarrow.parquet.write_table(pyarrow.Table.from_pylist([record]), parquet := io.BytesIO())
    files = {"a.jsonl": lines(record), "a.json": lines([record]), "a.parquet": parquet.getvalue()}
    for name, content in files.items():
        assert read(name, content, **flags)[0] == expected, name
    given = json.loads(lines(record))
    assert [each.document for each in read_records([given], ReadOptions(**flags))] == expected
    assert given == record


@pytest.mark.parametrize("flag", ["tweet.full_text", "full_text"])
def test_a_nested_text_brings_its_id_and_date(read, flag):
    content = json.dumps(EXPORTS["twitter archive"])
    assert read("a.json", content, text_field=flag)[0] == [Document("1", FULL, date=NOON)]


def test_an_authors_description_is_not_the_text(read):
    (failure,) = read("a.jsonl", lines({"story": FULL, "user": {"description": "Me"}}))[1].failed
    assert "only: story, user.description." in failure.reason


def test_a_text_may_be_a_list(read):
    content = lines({"text": ["One.", None, "Two."]}, {"text": [{"text": "A."}, {"text": "B."}]})
    assert texts(read("a.jsonl", content)) == ["One.\n\nTwo.", "A.\n\nB."]


def test_the_escapes_of_messenger_are_undone(read):
    message = {"sender_name": "A", "timestamp_ms": 1, "content": "Été".encode().decode("latin-1")}
    assert texts(read("a.json", json.dumps({"messages": [message]}))) == ["Été"]


@pytest.mark.parametrize("at", [0, 1])
def test_a_broken_line_costs_only_itself_without_a_suffix(read, at):
    written = [lines({"text": "One."}), lines({"text": "Two."})]
    written.insert(at, '{"text": "Cut' if at == 0 else "Cut")
    documents, report = read("download", "\n".join(written))
    assert ([each.text for each in documents], len(report.failed)) == (["One.", "Two."], 1)
