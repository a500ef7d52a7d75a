"""A summary's phrases and sentences against gold sets, beside sumgram, by score.py's measures."""

import runpy
from collections.abc import Callable
from pathlib import Path
from statistics import mean

from harness import Row, arguments, heading, http, indexed, opensearch, read_rows, row, service
from peers import Texts, sumgrams

import sumlens

PHRASES: dict[str, Callable[[Texts, int], Texts]] = {
    "Sumlens summary": lambda texts, top: [
        gram.display for gram in sumlens.summarize(texts, top_sumgram_count=top).top_sumgrams
    ],
    "sumgram": lambda texts, top: [g["ngram"] for g in sumgrams(texts, top)["top_sumgrams"]],
}
SENTENCES: dict[str, Callable[[Texts], Texts]] = {
    "Sumlens summary": lambda texts: [
        s.sentence for s in sumlens.summarize(texts).ranked_sentences
    ],
    "sumgram": lambda texts: [s["sentence"] for s in sumgrams(texts, 10)["ranked_sentences"]],
}


def searches(data: Path, score: Row) -> None:
    """Over HTTP, on the news without their titles, from which the gold set is made."""
    cases = read_rows(data / "gold" / "searches.jsonl")
    with (
        opensearch(),
        indexed("bench-untitled", data / "news", "--title-field", "-"),
        service() as (base, _),
    ):
        address = f"{base}/v1/collections/bench-untitled/summary"
        pairs = [(http("GET", address, q=case["q"]), case) for case in cases]
    terms = mean(
        score["headline_recall"]([p["display"] for p in found["top_sumgrams"]], case["terms"])
        for found, case in pairs
    )
    on_subject = mean(
        score["on_subject"]([s["doc_id"] for s in found["ranked_sentences"]], case["about"])
        for found, case in pairs
    )
    heading("searches", "Headline terms", "Sentences on subject")
    row("Sumlens summary", f"{terms:.1f}", f"{on_subject:.1f}")


def main() -> None:
    data = arguments(__doc__).data
    score = runpy.run_path(str(data.parent / "score.py"))
    cases = read_rows(data / "gold" / "collection-phrases.jsonl")
    heading("collection-phrases", "F1@20")
    for name, extract in PHRASES.items():
        f1 = mean(
            score["phrase_f1"](extract(c["documents"], 20), c["keyphrases"], 20) for c in cases
        )
        row(name, f"{f1:.1f}")
    searches(data, score)
    cases = read_rows(data / "gold" / "collection-summaries.jsonl")
    heading("collection-summaries", "ROUGE-1", "ROUGE-2")
    for name, choose in SENTENCES.items():
        pairs = [(" ".join(choose(case["documents"])), case["summaries"]) for case in cases]
        row(name, *(f"{mean(score['rouge_recall'](*p, n) for p in pairs):.1f}" for n in (1, 2)))


if __name__ == "__main__":
    main()
