import json
import subprocess
import sys

import pytest
import urllib3
from click.testing import CliRunner
from warcs import page, response

import sumlens
from sumlens.cli import main
from sumlens.service.app import create_app
from sumlens.service.middleware.access import Access

NOTE = {"documents": [{"id": "/a//b", "text": "The flood wall held."}]}


@pytest.fixture(autouse=True)
def own_home(cluster, tmp_path, monkeypatch):
    monkeypatch.setenv("SUMLENS_HOME", str(tmp_path / "home"))


def tokens(*arguments):
    return CliRunner().invoke(main, ["tokens", *arguments])


def token(name, *flags):
    secret = tokens("create", name, *flags).stdout.strip()
    return {"Authorization": f"Bearer {secret}"}


def test_writes_are_off_without_a_token(client, news):
    assert client.post(f"{news}/documents", json=NOTE).status_code == 403
    assert client.delete(f"{news}/documents/a").status_code == 403
    assert client.get(news).json["documents"] == 4


def test_a_bare_document_is_told_where_it_goes(client, name):
    address, bare = f"/v1/collections/{name}/documents", NOTE["documents"][0]
    answer = client.post(address, json=bare, headers=token("loader", "--write"))
    assert (answer.status_code, answer.json["fix"]) == (400, "The parameters are: documents.")


def test_add_replace_and_delete(client, name):
    writer, address = token("loader", "--write"), f"/v1/collections/{name}/documents"
    assert client.post(address, json=NOTE).status_code == 401
    assert client.post(address, json=NOTE, headers=writer).json["indexed"] == 1
    changed = {"documents": [{"id": "/a//b", "text": "It fell."}, {"id": "bad"}]}
    report = client.post(address, json=changed, headers=writer).json
    assert (report["replaced"], report["failed_count"]) == (1, 1)
    assert client.get(f"{address}?q=fell").json["total"] == 1
    assert client.delete(f"{address}/%2Fa%2F%2Fb", headers=writer).json == {"deleted": "/a//b"}
    assert client.delete(f"{address}/%2Fa%2F%2Fb", headers=writer).status_code == 404
    assert client.get(address).json["total"] == 0


def test_deleting_a_pages_newest_version_brings_back_the_one_before(client, name, tmp_path):
    url, address = "http://quay.example/", f"/v1/collections/{name}/documents"
    crawl = response(url, "2020-01-01", page("walls")) + response(url, "2020-02-01", page("fares"))
    (tmp_path / "a.warc").write_bytes(crawl)
    sumlens.index(name, tmp_path / "a.warc")
    (newest,) = client.get(address).json["documents"]
    client.delete(f"{address}/{newest['doc_id']}", headers=token("loader", "--write"))
    assert [d["doc_details"]["title"] for d in client.get(address).json["documents"]] == [
        "About walls"
    ]


def test_a_token_reads_only_its_collections(cluster, news, name):
    sumlens.index(name, **NOTE)
    reader = token("guest", "-c", name)
    token("loader", "--write")
    client, own = create_app(cluster).test_client(), f"/v1/collections/{name}"
    for path in (own, f"{own}/summary", "/v1/collections", "/metrics"):
        assert client.get(path).status_code == 401
        assert client.get(path, headers={"Authorization": "Bearer guess"}).status_code == 401
        assert client.get(path, headers=reader).status_code == 200
    assert client.post("/v1/summary", json=NOTE).status_code == 401
    assert [
        c["name"] for c in client.get("/v1/collections", headers=reader).json["collections"]
    ] == [name]
    assert client.get(f"{news}/summary", headers=reader).status_code == 403
    assert client.post(f"{own}/documents", json=NOTE, headers=reader).status_code == 403

    tokens("revoke", "guest")
    assert [client.get(own, headers=given).status_code for given in (reader, {})] == [401, 401]


def test_revoking_the_only_token_keeps_the_service_shut_until_it_is_opened(cluster, news):
    client = create_app(cluster).test_client()
    assert client.get(news).status_code == 200
    token("guest")
    tokens("revoke", "guest")
    assert client.get(news).status_code == 401
    assert create_app(cluster).test_client().get(news).status_code == 401
    assert tokens("open").exit_code == 0
    assert create_app(cluster).test_client().get(news).status_code == 200


def test_opening_is_refused_while_a_token_for_reading_lives(monkeypatch):
    token("guest")
    monkeypatch.setenv("SUMLENS_READ_TOKEN", "s" * 20)
    assert "still tokens for reading: guest, SUMLENS_READ_TOKEN." in tokens("open").stderr


def test_opening_keeps_writers_and_revives_no_token(cluster, news):
    reader, writer, former = token("guest"), token("loader", "--write"), token("old", "--write")
    for arguments in (("revoke", "guest"), ("revoke", "old"), ("open",)):
        assert tokens(*arguments).exit_code == 0
    client = create_app(cluster, access=Access(exposed=True)).test_client()
    answers = [client.get(news, headers=given) for given in (writer, reader, former, {})]
    assert [answer.status_code for answer in answers] == [200, 401, 401, 401]


def test_the_service_says_who_can_read():
    assert Access().who_can_read() == "anyone on this machine can read"
    token("guest")
    assert Access().who_can_read() == "only holders of a token can read"
    assert Access(public=True).who_can_read().startswith("anyone who can reach it can read")
    tokens("revoke", "guest")
    assert Access().who_can_read().startswith("nobody can read until `sumlens tokens create`")
    with pytest.raises(sumlens.SumlensError, match="--public-read-only"):
        Access(exposed=True)


@pytest.mark.parametrize("damaged", [False, True])
def test_losing_the_file_of_tokens_keeps_a_running_service_shut(cluster, news, tmp_path, damaged):
    client, file = create_app(cluster).test_client(), tmp_path / "home" / "tokens.json"
    token("guest")
    if damaged:
        file.write_text("[")
    assert client.get(news).status_code == (409 if damaged else 401)
    file.unlink()
    assert client.get(news).status_code == 401


def test_an_id_with_a_line_break_can_be_deleted(client, name):
    sumlens.index(name, documents=[{"id": "a\nb", "text": "It fell."}])
    address, writer = f"/v1/collections/{name}/documents/a%0Ab", token("loader", "--write")
    assert client.delete(address, headers=writer).json == {"deleted": "a\nb"}


def test_public_means_anyone_reads_and_nobody_writes(cluster, news):
    writer = token("loader", "--write")
    client = create_app(cluster, access=Access(exposed=True, public=True)).test_client()
    assert client.get(news).status_code == 200
    assert client.post(f"{news}/documents", json=NOTE, headers=writer).status_code == 403


def test_an_exposed_service_needs_a_token_even_to_read(cluster, news, monkeypatch):
    with pytest.raises(sumlens.SumlensError, match="--public-read-only"):
        Access(exposed=True)
    monkeypatch.setenv("SUMLENS_WRITE_TOKEN", secret := "s" * 20)
    client = create_app(cluster, access=Access(exposed=True)).test_client()
    assert client.get(news).status_code == 401
    assert client.get(news, headers={"Authorization": f"Bearer {secret}"}).status_code == 200


def test_logs_and_metrics_hold_no_secret(news, tmp_path):
    reader = token("guest")
    secret = reader["Authorization"].split()[1]
    assert secret not in (tmp_path / "home" / "tokens.json").read_text()
    command = [sys.executable, "-m", "sumlens", "serve", "--port", "0"]
    with subprocess.Popen(
        command, stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True
    ) as server:
        try:
            base = server.stderr.readline().split()[2]
            for _ in range(4):
                urllib3.request(
                    "GET",
                    f"{base}{news}/facets?q=private",
                    headers=reader | {"X-Request-Id": "r-1"},
                )
            metrics = urllib3.request("GET", f"{base}/metrics", headers=reader).data.decode()
        finally:
            server.terminate()
        log, errors = server.communicate()
    line = json.loads(log.splitlines()[0])
    assert (line["request_id"], line["path"], line["status"]) == ("r-1", f"{news}/facets", 200)
    assert '_count{method="GET",route="/v1/collections/<name>/facets",status="200"} 4.0' in metrics
    assert not any(word in log + errors + metrics for word in (secret, "private"))


def test_a_limited_token_learns_no_other_name_by_deleting(client, news, name):
    writer = token("loader", "--write", "-c", name)
    refusal = client.delete(f"/v1/collections/{name}/documents/a", headers=writer)
    assert (refusal.status_code, refusal.json["fix"]) == (404, "Index it first.")


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["tokens", "create", "a", "-c", "news,sotu"], "is not a valid collection name"),
        (["tokens", "create", "\udcff"], "cannot name a token"),
        (["serve", "--host", "\udcff", "--port", "0"], "Cannot listen on"),
    ],
)
def test_odd_names_are_refused_with_their_cause(arguments, cause):
    assert cause in CliRunner().invoke(main, arguments).stderr


@pytest.mark.parametrize("padding", [0, 1 << 20], ids=["small", "large"])
def test_only_the_top_of_a_body_tells_a_write_from_a_search(client, news, padding):
    def post(body):
        return client.post(f"{news}/documents", data=body + " " * padding).status_code

    assert post('{"query": {"match": {"text": "documents"}}}') == 200
    assert post('{"\\u0064ocuments": ["Added."]}') == post('{"documents": ["Added."]}') == 403
