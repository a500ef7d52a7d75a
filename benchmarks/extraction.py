"""Main text and metadata of real pages, beside trafilatura's defaults."""

import time

import trafilatura
from harness import arguments, duration, heading, read_rows, row, seconds

from sumlens.indexer.extraction.extractor import Extractor
from sumlens.indexer.extraction.kinds import extract
from sumlens.indexer.items import Raw

FIELDS = ("title", "author", "date")
ROUNDS = 5


def ours(raw):
    record = extract(raw)
    return record if isinstance(record, dict) else {}


def defaults(raw, **options):
    page = trafilatura.bare_extraction(raw.content, with_metadata=True, **options)
    if page is None:
        return {}
    text = f"{page.text}\n{page.comments or ''}"
    return {"text": text} | {field: getattr(page, field) for field in FIELDS}


def without_comments(raw):
    return defaults(raw, include_comments=False)


def scores(records, gold):
    pairs = list(zip(records, gold, strict=True))
    for key, wanted in (("must_include", True), ("must_exclude", False)):
        hits = [
            (" ".join(snippet.split()) in " ".join(record.get("text", "").split())) == wanted
            for record, page in pairs
            for snippet in page[key]
        ]
        yield f"{sum(hits)}/{len(hits)}"
    for field in FIELDS:
        hits = [record.get(field) == page[field] for record, page in pairs if page.get(field)]
        yield f"{sum(hits)}/{len(hits)}"


def in_workers(raws):
    with Extractor() as extractor:
        return [future.result() for future in [extractor.submit(raw) for raw in raws]]


def main():
    data = arguments(__doc__).data
    gold = read_rows(data / "gold" / "html.jsonl")
    files = [data / "html" / page["file"] for page in gold]
    raws = [Raw("html", file.read_bytes(), None, {}, file.name, "") for file in files]
    heading("system", "included", "excluded", *FIELDS, "CPU a page")
    for name, system in (
        ("Sumlens", ours),
        ("trafilatura", defaults),
        ("trafilatura, no comments", without_comments),
    ):
        system(raws[0])
        started = time.process_time()
        records = [system(raw) for raw in raws]
        row(name, *scores(records, gold), duration((time.process_time() - started) / len(raws)))
    many = raws * ROUNDS
    pool, loop = seconds(in_workers, many), seconds(lambda: [defaults(raw) for raw in many])
    heading("pages", "Sumlens's workers, with their start", "trafilatura in a loop", "speed")
    row(len(many), duration(pool), duration(loop), f"{loop / pool:.1f}×")


if __name__ == "__main__":
    main()
