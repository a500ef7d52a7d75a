"""Digests, keyphrases, collocations and topics beside their peers: quality and time."""

import json
import re
import runpy
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from functools import partial
from pathlib import Path
from statistics import mean
from time import perf_counter
from typing import Any

import tomotopy
import yake
from gensim.models.phrases import ENGLISH_CONNECTOR_WORDS, Phrases
from harness import (
    SUMLENS,
    data_folder,
    duration,
    heading,
    http,
    median_seconds,
    opensearch,
    read_rows,
    row,
    run,
    service,
)
from nltk.tokenize import PunktSentenceTokenizer
from sklearn.decomposition import LatentDirichletAllocation
from sklearn.feature_extraction.text import CountVectorizer
from sklearn.metrics import normalized_mutual_info_score
from sumy.nlp.stemmers import Stemmer
from sumy.parsers.plaintext import PlaintextParser
from sumy.summarizers.lex_rank import LexRankSummarizer
from sumy.utils import get_stop_words

import sumlens

TOPICS = 5
SEEDS = range(5)
TRIALS = range(5)
Row = dict[str, Any]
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


class SumyTokenizer:
    """sumy's own needs NLTK's downloaded data; Punkt also works untrained."""

    language = "english"
    to_sentences = staticmethod(PunktSentenceTokenizer().tokenize)
    to_words = staticmethod(re.compile(r"[^\W\d_]+(?:['-][^\W\d_]+)*").findall)


def lexrank(case: Row) -> str:
    summarizer = LexRankSummarizer(Stemmer("english"))
    summarizer.stop_words = get_stop_words("english")
    parser = PlaintextParser.from_string("\n\n".join(case["documents"]), SumyTokenizer())
    return " ".join(map(str, summarizer(parser.document, 5)))  # scored on its first 100 words


def digests(ours: Ask, cases: list[Row], rouge: Callable[..., float]) -> None:
    def digest(case: Row) -> str:
        sentences = ours("digest", documents=case["documents"])["sentences"]
        return " ".join(each["sentence"] for each in sentences)

    def scores(texts: list[str]) -> str:
        pairs = [(text, case["summaries"]) for text, case in zip(texts, cases, strict=True)]
        return " / ".join(f"{mean(rouge(*pair, n) for pair in pairs):.1f}" for n in (1, 2))

    (own, own_time), (peer, peer_time) = timed(digest, cases), timed(lexrank, cases)
    measure = "ROUGE-1 / ROUGE-2, collection-summaries"
    row("digest", measure, scores(own), f"sumy LexRank {scores(peer)}")
    time_row("digest", "time for a posted cluster", own_time, "sumy LexRank", peer_time)


def keyphrases(name: str, cases: list[Row], top: int, f1: Callable[..., float]) -> None:
    extractor = yake.KeywordExtractor(top=top)

    def ours(case: Row) -> list[str]:
        return [each.display for each in sumlens.keyphrases(case["documents"], top=top).phrases]

    def theirs(case: Row) -> list[str]:
        return [phrase for phrase, _ in extractor.extract_keywords("\n\n".join(case["documents"]))]

    def score(lists: list[list[str]]) -> str:
        pairs = zip(lists, cases, strict=True)
        return f"{mean(f1(found, case['keyphrases'], top) for found, case in pairs):.1f}"

    (own, own_time), (peer, peer_time) = timed(ours, cases), timed(theirs, cases)
    row("keyphrases", f"F1@{top}, {name}", score(own), f"YAKE {score(peer)}")
    time_row("keyphrases", f"time for one of {name}", own_time, "YAKE", peer_time)


def collocations(ours: Ask, collection: str, articles: list[Row]) -> None:
    tokens = [re.findall(r"\w+", article["text"].lower()) for article in articles]

    def theirs(_: int) -> object:
        return Phrases(
            tokens, 10, 0.5, scoring="npmi", connector_words=ENGLISH_CONNECTOR_WORDS
        ).export_phrases()

    answers, own_time = timed(lambda _: ours(f"collections/{collection}/collocations"), TRIALS)
    assert answers[0]["subset"]["sampled"] == len(articles)
    row("collocations", "NPMI equals gensim's", "tests/methods/test_collocations.py", "")
    _, peer_time = timed(theirs, TRIALS, warm=False)
    time_row("collocations", "time on bbc", own_time, "gensim Phrases", peer_time)


def topics(ours: Ask, collection: str, articles: list[Row]) -> None:
    vectorizer = CountVectorizer(stop_words="english", min_df=5, max_df=0.5)
    counts = vectorizer.fit_transform(article["text"] for article in articles)
    words, known = vectorizer.build_analyzer(), vectorizer.vocabulary_
    tokens = [[word for word in words(article["text"]) if word in known] for article in articles]

    def own(seed: int) -> list[int]:
        answer = ours(f"collections/{collection}/topics", count=TOPICS, seed=seed)
        assigned = {each["doc_id"]: each["topic"] for each in answer["assignments"]}
        return [assigned[article["id"]] for article in articles]

    def scikit_learn(seed: int) -> list[int]:
        model = LatentDirichletAllocation(TOPICS, random_state=seed)
        return model.fit_transform(counts).argmax(axis=1).tolist()

    def gibbs(seed: int) -> list[int]:
        model = tomotopy.LDAModel(k=TOPICS, seed=seed)
        for document in tokens:
            model.add_doc(document)
        model.train(200, workers=1)
        return [int(document.get_topic_dist().argmax()) for document in model.docs]

    sections = [article["category"] for article in articles]
    runs = [timed(job, SEEDS, warm=job is own) for job in (own, scikit_learn, gibbs)]
    nmi = [mean(normalized_mutual_info_score(sections, each) for each in run[0]) for run in runs]
    peers = f"scikit-learn {nmi[1]:.2f}, tomotopy {nmi[2]:.2f}"
    row("topics", f"NMI with bbc sections, mean of {len(SEEDS)} seeds", f"{nmi[0]:.2f}", peers)
    time_row("topics", "time on bbc", runs[0][1], "scikit-learn", runs[1][1])
    time_row("topics", "time on bbc", runs[0][1], "tomotopy", runs[2][1])


def whole_collection(ours: Ask, collection: str) -> None:
    heading("View of all news", "Time", "Times a summary")
    times: dict[str, float] = {}
    for view in ("summary", "digest", "keyphrases", "collocations", "topics"):
        ours(path := f"collections/{collection}/{view}")
        times[view] = median_seconds(ours, [path] * len(TRIALS))
        row(view, duration(times[view]), f"{times[view] / times['summary']:.1f}×")


@contextmanager
def indexed(name: str, source: Path) -> Iterator[str]:
    """A collection that exists is used and kept; any other is indexed, then deleted."""
    listed = json.loads(run(SUMLENS, "collections", "list", "--json"))["collections"]
    if name in [collection["name"] for collection in listed]:
        yield name
        return
    try:
        run(SUMLENS, "index", name, source)
        yield name
    finally:
        run(SUMLENS, "collections", "delete", "-y", name)


def main() -> None:
    data = data_folder(__doc__)
    score, gold = runpy.run_path(str(data.parent / "score.py")), data / "gold"
    with opensearch(), service() as (base, _):
        ours = partial(ask, base)
        heading("View", "Measure", "Sumlens", "Peer")
        digests(ours, read_rows(gold / "collection-summaries.jsonl"), score["rouge_recall"])
        for name, top in (("abstract-phrases", 10), ("collection-phrases", 20)):
            keyphrases(name, read_rows(gold / f"{name}.jsonl"), top, score["phrase_f1"])
        articles = read_rows(data / "bbc.jsonl.gz")
        with indexed("bench-bbc", data / "bbc.jsonl.gz") as bbc:
            collocations(ours, bbc, articles)
            topics(ours, bbc, articles)
        with indexed("bench-news", data / "news") as news:
            whole_collection(ours, news)


if __name__ == "__main__":
    main()
