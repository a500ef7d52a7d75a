from concurrent.futures import ThreadPoolExecutor, as_completed
from threading import Event

from sumlens.service import routes
from sumlens.service.app import create_app
from sumlens.service.middleware import admission
from sumlens.views.topics import lda


def test_topics_wait_apart_and_cannot_starve_summaries(cluster, news, monkeypatch):
    app, release, embed = create_app(cluster), Event(), lda.embed
    monkeypatch.setattr(lda, "embed", lambda *given: release.wait(60) and embed(*given))
    with ThreadPoolExecutor(6) as pool:
        asked = [pool.submit(app.test_client().get, f"{news}/topics?seed={n}") for n in range(6)]
        answers = as_completed(asked)
        refusals = [next(answers).result() for _ in range(2)]  # one runs and three wait
        summary = app.test_client().get(f"{news}/summary")
        release.set()
        assert [future.result().status_code for future in answers] == [200] * 4
    assert [(r.status_code, r.headers["Retry-After"]) for r in refusals] == [(429, "2")] * 2
    assert summary.status_code == 200


def test_held_writes_wait_apart_and_cannot_starve_reads(cluster, news, monkeypatch):
    app, release = create_app(cluster), Event()
    monkeypatch.setenv("SUMLENS_WRITE_TOKEN", secret := "s" * 20)
    monkeypatch.setattr(routes, "index_items", lambda *_, **__: release.wait(60))
    write = {"json": {"documents": ["Held."]}, "headers": {"Authorization": f"Bearer {secret}"}}
    with ThreadPoolExecutor(9) as pool:
        sent = [pool.submit(app.test_client().post, f"{news}/documents", **write) for _ in range(9)]
        refusal = next(as_completed(sent)).result()  # one runs and seven wait
        reads = [app.test_client().get(f"{news}/{route}") for route in ("documents", "topics")]
        release.set()
    assert [answer.status_code for answer in (refusal, *reads)] == [429, 200, 200]


def test_a_request_has_a_time_limit(cluster, news, monkeypatch):
    monkeypatch.setattr(admission, "REQUEST_SECONDS", -1)
    refusal = create_app(cluster).test_client().get(f"{news}/summary?exhaustive=true")
    assert refusal.json["detail"] == "The request takes longer than the service allows."
