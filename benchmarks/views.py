"""Digests, keyphrases, collocations and topics beside their peers: quality and time."""

import runpy
from collections.abc import Callable, Sequence
from functools import partial
from statistics import mean
from time import perf_counter
from typing import Any

import peers
import tomotopy
from harness import (
    Row,
    arguments,
    duration,
    heading,
    http,
    indexed,
    median_seconds,
    opensearch,
    read_rows,
    row,
    service,
)
from sklearn.metrics import normalized_mutual_info_score

import sumlens

TOPICS = 5
SEEDS = range(5)
TRIALS = range(5)
Ask = Callable[..., Any]


def ask(base: str, path: str, **body: Any) -> Any:
    return http("POST" if body else "GET", f"{base}/v1/{path}", body)


def timed(
    job: Callable[[Any], Any], inputs: Sequence[Any], warm: bool = True
) -> tuple[list, float]:
    """The results, and the mean seconds for one."""
    if warm:
        job(inputs[0])
    started = perf_counter()
    results = list(map(job, inputs))
    return results, (perf_counter() - started) / len(inputs)


def time_row(view: str, measure: str, ours: float, name: str, peer: float) -> None:
    row(view, measure, f"{duration(ours)} ({peer / ours:.1f}×)", f"{name} {duration(peer)}")


def digests(ours: Ask, cases: list[Row], rouge: Callable[..., float]) -> None:
    def digest(case: Row) -> str:
        sentences = ours("digest", documents=case["documents"])["sentences"]
        return " ".join(each["sentence"] for each in sentences)

    def lexrank(case: Row) -> str:
        return peers.lexrank(case["documents"])

    def scores(texts: list[str]) -> str:
        pairs = [(text, case["summaries"]) for text, case in zip(texts, cases, strict=True)]
        return " / ".join(f"{mean(rouge(*pair, n) for pair in pairs):.1f}" for n in (1, 2))

    (own, own_time), (peer, peer_time) = timed(digest, cases), timed(lexrank, cases)
    measure = "ROUGE-1 / ROUGE-2, collection-summaries"
    row("digest", measure, scores(own), f"sumy LexRank {scores(peer)}")
    time_row("digest", "time for a posted cluster", own_time, "sumy LexRank", peer_time)


def keyphrases(name: str, cases: list[Row], top: int, f1: Callable[..., float]) -> None:
    language = cases[0].get("language", "english")
    extractor = peers.yake_extractor(top, {"english": "en", "french": "fr"}[language])

    def ours(case: Row) -> list[str]:
        return [each.display for each in sumlens.keyphrases(case["documents"], top=top).phrases]

    def theirs(case: Row) -> list[str]:
        return extractor(case["documents"])

    def score(lists: list[list[str]]) -> str:
        pairs = zip(lists, cases, strict=True)
        return f"{mean(f1(found, case['keyphrases'], top, language) for found, case in pairs):.1f}"

    (own, own_time), (peer, peer_time) = timed(ours, cases), timed(theirs, cases)
    row("keyphrases", f"F1@{top}, {name}", score(own), f"YAKE {score(peer)}")
    time_row("keyphrases", f"time for one of {name}", own_time, "YAKE", peer_time)


def collocations(ours: Ask, collection: str, articles: list[Row]) -> None:
    tokens = peers.tokenized([article["text"] for article in articles])
    answers, own_time = timed(lambda _: ours(f"collections/{collection}/collocations"), TRIALS)
    assert answers[0]["subset"]["sampled"] == len(articles)
    row("collocations", "NPMI equals gensim's", "tests/views/test_collocations.py", "")
    _, peer_time = timed(lambda _: peers.gensim_phrases(tokens), TRIALS, warm=False)
    time_row("collocations", "time on bbc", own_time, "gensim Phrases", peer_time)


def topics(ours: Ask, collection: str, articles: list[Row]) -> None:
    vectorizer = peers.lda_vectorizer()
    counts = vectorizer.fit_transform(article["text"] for article in articles)
    words, known = vectorizer.build_analyzer(), vectorizer.vocabulary_
    tokens = [[word for word in words(article["text"]) if word in known] for article in articles]

    def own(seed: int) -> list[int]:
        answer = ours(f"collections/{collection}/topics", count=TOPICS, seed=seed)
        assigned = {each["doc_id"]: each["topic"] for each in answer["assignments"]}
        return [assigned[article["id"]] for article in articles]

    def scikit_learn(seed: int) -> list[int]:
        return peers.lda_topics(counts, TOPICS, seed)

    def gibbs(seed: int) -> list[int]:
        model = tomotopy.LDAModel(k=TOPICS, seed=seed)
        for document in tokens:
            model.add_doc(document)
        model.train(200, workers=1)
        return [int(document.get_topic_dist().argmax()) for document in model.docs]

    sections = [article["category"] for article in articles]
    runs = [timed(job, SEEDS, warm=job is own) for job in (own, scikit_learn, gibbs)]
    nmi = [mean(normalized_mutual_info_score(sections, each) for each in run[0]) for run in runs]
    others = f"scikit-learn {nmi[1]:.2f}, tomotopy {nmi[2]:.2f}"
    row("topics", f"NMI with bbc sections, mean of {len(SEEDS)} seeds", f"{nmi[0]:.2f}", others)
    time_row("topics", "time on bbc", runs[0][1], "scikit-learn", runs[1][1])
    time_row("topics", "time on bbc", runs[0][1], "tomotopy", runs[2][1])


def whole_collection(ours: Ask, collection: str) -> None:
    heading("View of all news", "Time", "Times a summary")
    times: dict[str, float] = {}
    for view in ("summary", "digest", "keyphrases", "collocations", "topics"):
        ours(path := f"collections/{collection}/{view}")
        times[view] = median_seconds(ours, [path] * len(TRIALS))
        row(view, duration(times[view]), f"{times[view] / times['summary']:.1f}×")


def main() -> None:
    data = arguments(__doc__).data
    score, gold = runpy.run_path(str(data.parent / "score.py")), data / "gold"
    with opensearch(), service() as (base, _):
        ours = partial(ask, base)
        heading("View", "Measure", "Sumlens", "Peer")
        digests(ours, read_rows(gold / "collection-summaries.jsonl"), score["rouge_recall"])
        for name, top in (
            ("abstract-phrases", 10),
            ("collection-phrases", 20),
            ("french-phrases", 10),
        ):
            keyphrases(name, read_rows(gold / f"{name}.jsonl"), top, score["phrase_f1"])
        articles = read_rows(data / "bbc.jsonl.gz")
        with indexed("bench-bbc", data / "bbc.jsonl.gz"):
            collocations(ours, "bench-bbc", articles)
            topics(ours, "bench-bbc", articles)
        with indexed("bench-news", data / "news"):
            whole_collection(ours, "bench-news")


if __name__ == "__main__":
    main()
