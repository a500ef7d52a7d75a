import json
import subprocess
import sys
from contextlib import closing
from http.client import HTTPConnection

from sumlens.service.app import MAX_BODY_BYTES


def test_the_real_server_answers_and_stops_cleanly(news):
    command = [sys.executable, "-m", "sumlens", "serve", "--port", "0", "--workers", "1"]
    with subprocess.Popen(command, stderr=subprocess.PIPE, text=True) as server:
        try:
            announced = server.stderr.readline()
            assert announced.startswith("Serving at http://127.0.0.1:")
            assert announced.endswith(" (anyone on this machine can read)\n")
            with closing(
                HTTPConnection(announced.split()[2].rpartition("/")[2], timeout=60)
            ) as http:
                http.request("GET", f"{news}/summary?q=corpus")
                answer = json.load(http.getresponse())
                chunks = [b'{"documents": ["Red apples."]}', b" " * MAX_BODY_BYTES]
                http.request("POST", "/v1/summary", iter(chunks))
                too_large = json.load(http.getresponse())
        finally:
            server.terminate()
        assert "Traceback" not in server.stderr.read()
    assert answer["top_sumgrams"][0]["ngram"] == "corpus christi"
    assert too_large["status"] == 413
    assert server.returncode == 0
