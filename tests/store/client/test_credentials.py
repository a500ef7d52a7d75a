"""Against a TLS server on loopback that records what it is sent."""

import json
import ssl
from base64 import b64encode
from contextlib import closing
from http.server import BaseHTTPRequestHandler, HTTPServer
from threading import Thread

import pytest
import trustme
from click.testing import CliRunner

from sumlens.cli import main
from sumlens.errors import SumlensError
from sumlens.store.client.cluster import Cluster


@pytest.fixture
def guarded(tmp_path, monkeypatch):
    """Its port, and the Authorization headers that it has refused."""
    authority, seen = trustme.CA(), []
    authority.cert_pem.write_to_path(tmp_path / "ca.pem")
    monkeypatch.setenv("SUMLENS_OPENSEARCH_CA", str(tmp_path / "ca.pem"))

    class Refuser(BaseHTTPRequestHandler):
        def do_GET(self):
            seen.append(self.headers["Authorization"])
            self.send_error(401)

        def log_message(self, *arguments):
            pass

    context = ssl.create_default_context(ssl.Purpose.CLIENT_AUTH)
    authority.issue_cert("127.0.0.1").configure_cert(context)
    with HTTPServer(("127.0.0.1", 0), Refuser) as server:
        server.socket = context.wrap_socket(server.socket, server_side=True)
        Thread(target=server.serve_forever, args=(0.01,)).start()
        yield server.server_port, seen
        server.shutdown()


def refusal(url):
    with closing(Cluster(url)) as cluster, pytest.raises(SumlensError) as raised:
        cluster.request("GET", "/")
    return str(raised.value)


@pytest.mark.parametrize("in_url", [True, False])
def test_basic_auth_over_tls_with_an_own_authority(guarded, monkeypatch, in_url):
    port, seen = guarded
    if not in_url:
        monkeypatch.setenv("SUMLENS_OPENSEARCH_USER", "reader")
        monkeypatch.setenv("SUMLENS_OPENSEARCH_PASSWORD", "p@ss")
    message = refusal(f"https://{'reader:p%40ss@' * in_url}127.0.0.1:{port}")
    assert seen == ["Basic " + b64encode(b"reader:p@ss").decode()]
    assert "401" in message
    assert not any(secret in message for secret in ("p@ss", "p%40ss"))


@pytest.mark.parametrize(("given", "sent"), [("zoë:5%E2%82%AC", "zoë:5€"), ("admin", "admin:")])
def test_any_password_is_sent_as_utf8(guarded, given, sent):
    port, seen = guarded
    refusal(f"https://{given}@127.0.0.1:{port}")
    assert seen == ["Basic " + b64encode(sent.encode()).decode()]


def test_an_api_key(guarded, monkeypatch):
    port, seen = guarded
    monkeypatch.setenv("SUMLENS_OPENSEARCH_API_KEY", "aWQ6a2V5\n")
    assert "aWQ6a2V5" not in refusal(f"https://127.0.0.1:{port}")
    assert seen == ["ApiKey aWQ6a2V5"]
    monkeypatch.setenv("SUMLENS_OPENSEARCH_API_KEY", "id:key")
    with pytest.raises(SumlensError, match="not an encoded API key"):
        Cluster(f"https://127.0.0.1:{port}")


@pytest.mark.parametrize("host", ["x.eu-west-1.aoss.amazonaws.com", "x.aoss.eu-west-1.on.aws"])
def test_serverless_is_refused_before_any_request(host):
    with pytest.raises(SumlensError, match="Serverless is not supported"):
        Cluster(f"https://{host}")


def test_an_unknown_authority_is_sent_nothing(guarded, monkeypatch):
    port, seen = guarded
    monkeypatch.delenv("SUMLENS_OPENSEARCH_CA")
    assert "SUMLENS_OPENSEARCH_CA" in refusal(f"https://reader:secret@127.0.0.1:{port}")
    assert seen == []


def test_sigv4(guarded, monkeypatch):
    port, seen = guarded
    monkeypatch.setenv("AWS_EC2_METADATA_DISABLED", "true")
    monkeypatch.setenv("AWS_ACCESS_KEY_ID", "EXAMPLEKEY")
    monkeypatch.setenv("AWS_SECRET_ACCESS_KEY", "example")
    monkeypatch.setenv("SUMLENS_OPENSEARCH_AWS_REGION", "eu-west-1")
    refusal(f"https://127.0.0.1:{port}")
    assert seen[0].startswith("AWS4-HMAC-SHA256 Credential=EXAMPLEKEY/")
    assert "/eu-west-1/es/aws4_request" in seen[0]


def test_doctor(cluster, closed_url, monkeypatch):
    def verdicts():
        result = CliRunner().invoke(main, ["doctor", "--json"])
        return {each["check"]: each["verdict"] for each in json.loads(result.stdout)["checks"]}

    found = verdicts()
    assert [found[check] for check in ("reachability", "version", "health", "rights")] == ["ok"] * 4
    assert {"disk", "heap"} <= found.keys()
    monkeypatch.setenv("SUMLENS_OPENSEARCH_URL", closed_url)
    assert verdicts() == {"reachability": "failed"}
