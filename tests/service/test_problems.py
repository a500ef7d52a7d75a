import pytest

from sumlens.service.app import MAX_BODY_BYTES, create_app
from sumlens.store.client.cluster import Cluster


def problem(response):
    """The status, the parameter, and the cause followed by the fix."""
    assert response.content_type == "application/problem+json"
    body = response.json
    assert body["status"] == response.status_code
    assert all(body[key] for key in ("title", "detail", "fix"))
    return body["status"], body.get("parameter"), f"{body['detail']} {body['fix']}"


@pytest.mark.parametrize(
    ("address", "parameter", "message"),
    [
        ("summary?base_ngrams=2", "base_ngrams", "Did you mean base_ngram"),
        ("summary?base_ngram=7", "base_ngram", "<= 6"),
        ("summary?base_ngram=two", "base_ngram", "Expected a number, got 'two'"),
        ("summary?base_ngram=1&base_ngram=2", "base_ngram", "more than once"),
        ("summary?min_df=nan", "min_df", "min_df is not valid"),
        ("summary?min_df=1.5", "min_df", "<= 1.0"),
        ("summary?raw=maybe", "raw", "Expected true or false"),
        ("summary?collocations_pattern=(", "collocations_pattern", "missing ) at position 1"),
        ("summary?filter=dsk:x", "filter", "no field 'dsk'. Its fields are: desk, language"),
        ("summary?filter=weather", "filter", "Write it as FIELD:VALUE"),
        ("summary?from=yesterday", "from", "'yesterday' is not a date. Give a year"),
        ("summary?to=2017-02-30", "to", "is not a date"),
        ("summary?from=2018&to=2017", "from", "Swap"),
        ('summary?q="open', "q", "A quotation mark is not closed"),
        ("summary?q=(a", "q", "A parenthesis is not closed"),
        ("summary?q=a)", "q", "has no opening one"),
        ("summary?q=a OR", "q", "A word is missing at the end"),
        ("summary?q=a*", "q", "two or more letters"),
        ("summary?q=*", "q", "There is no word in the query"),
        (f"summary?q={'(' * 20}a{')' * 20}", "q", "nested over 8 deep"),
        (f"summary?q={'a ' * 101}", "q", "over 100 terms"),
        ("summary?phrase=...", "phrase", "has 0 words"),
        ("documents?size=1000&page=11", "page", "Narrow the subset"),
        ("facets?field=dsk", "field", "Its fields are"),
    ],
)
def test_a_bad_parameter(client, news, address, parameter, message):
    status, named, text = problem(client.get(f"{news}/{address}"))
    assert (status, named) == (400, parameter)
    assert message in text


@pytest.mark.parametrize(
    ("body", "parameter", "message"),
    [
        (b"{", None, "not a JSON object"),
        (b"[]", None, "not a JSON object"),
        (b'{"documents": ["\xff"]}', None, "UTF-8"),
        (b"{}", "documents", "documents is missing"),
        (b'{"documents": "text"}', "documents", "Expected `array`"),
        (b'{"documents": [{"body": "x"}]}', "documents", '#0 cannot be read. It has no "text"'),
        (b'{"documents": [{"id":1,"text":"a"},{"id":1,"text":"b"}]}', "documents", "repeats"),
        (b'{"documents": [], "to": "2020"}', "to", "Only a collection has subsets"),
    ],
)
def test_a_bad_body(client, body, parameter, message):
    status, named, text = problem(client.post("/v1/summary", data=body))
    assert (status, named) == (400, parameter)
    assert message in text


def test_a_field_missing_inside_a_parameter_is_blamed_on_that_parameter(client):
    status, named, text = problem(client.post("/v1/digest", json={"documents": [], "model": {}}))
    assert (status, named) == (400, "model")
    assert "`kind`" in text


def test_an_unknown_collection_suggests_a_known_one(client, news):
    status, parameter, text = problem(client.get(f"{news}x/summary"))
    assert (status, parameter) == (404, "collection")
    assert f"Choose one of: {news.rpartition('/')[2]}" in text


@pytest.mark.parametrize("pattern", ["*", "_all", "a,b", "News", "a%0A"])
def test_a_pattern_is_no_collection_name(client, pattern):
    assert problem(client.get(f"/v1/collections/{pattern}/summary"))[:2] == (400, "collection")


def test_http_errors(client):
    assert problem(client.get("/v2"))[0] == 404
    assert problem(wrong_method := client.get("/v1/summary"))[0] == 405
    assert "POST" in wrong_method.headers["Allow"]
    assert problem(client.get("/healthz", headers={"Host": "example.org"}))[0] == 400
    too_long = {"CONTENT_LENGTH": str(MAX_BODY_BYTES + 1)}
    assert problem(client.post("/v1/summary", environ_overrides=too_long))[0] == 413


def test_an_unreachable_opensearch(closed_url):
    client = create_app(Cluster(closed_url.replace("//", "//user:secret@"))).test_client()
    for path in ("/readyz", "/v1/collections", "/v1/collections/news/summary"):
        status, _, text = problem(client.get(path))
        assert status == 503
        assert text.startswith(f"OpenSearch at {closed_url} cannot be reached")
        assert "Check SUMLENS_OPENSEARCH_URL" in text
    assert client.get("/healthz").status_code == 200
    assert client.post("/v1/summary", json={"documents": ["Red apples."]}).status_code == 200
