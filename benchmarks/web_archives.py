"""WARC to searchable, beside a plain warcio and trafilatura loop that only extracts.

The crawls are generated from the pages of the `html` data set, each served under many URLs.
"""

import io
import tempfile
from collections.abc import Iterable
from pathlib import Path

import trafilatura
from harness import SUMLENS, arguments, heading, measure, opensearch, race, row, run, seconds
from warcio import ArchiveIterator, StatusAndHeaders, WARCWriter

Capture = tuple[str, str, str, bytes]  # URL, date, media type, body


def write_crawl(path: Path, captures: Iterable[Capture]) -> Path:
    with path.open("wb") as file:
        writer = WARCWriter(file, gzip=path.suffix == ".gz")
        for url, date, media_type, body in captures:
            record = writer.create_warc_record(
                url,
                "response",
                io.BytesIO(body),
                len(body),
                warc_headers_dict={"WARC-Date": f"{date}T00:00:00Z"},
                http_headers=StatusAndHeaders("200 OK", [("Content-Type", media_type)], "HTTP/1.1"),
            )
            writer.write_record(record)
    return path


def plain_loop(path: Path) -> None:
    with path.open("rb") as file:
        for record in ArchiveIterator(file):
            url = record.rec_headers["WARC-Target-URI"]
            trafilatura.bare_extraction(record.content_stream().read(), url=url, with_metadata=True)


def index(path: Path) -> tuple[float, float]:
    try:
        return measure(SUMLENS, "index", "bench-crawl", path)
    finally:
        run(SUMLENS, "collections", "delete", "-y", "bench-crawl")


def main() -> None:
    pages = [path.read_bytes() for path in sorted((arguments(__doc__).data / "html").iterdir())]

    def crawl(copies: int, month: int, changed: int) -> Iterable[Capture]:
        """Every `changed`-th page has bytes that no earlier month had."""
        for number, body in enumerate(pages * copies):
            mark = b"<!-- %d %d -->" % (number, month * (number % changed == 0))
            yield f"http://site{number}.example/", f"2020-{month:02}-01", "text/html", body + mark

    def mostly_media() -> Iterable[Capture]:
        for number, capture in enumerate(crawl(3, 1, 1)):
            yield capture
            yield f"http://media.example/{number}", "2020-01-01", "video/mp4", bytes(4_500_000)

    with opensearch(), tempfile.TemporaryDirectory() as scratch:
        index(write_crawl(Path(scratch, "warm-up.warc.gz"), crawl(2, 1, 1)))
        heading("Job", "Sumlens", "Plain loop", "Times faster")
        recrawl = [capture for month in range(1, 9) for capture in crawl(1, month, 10)]
        for job, captures in (("new pages", list(crawl(8, 1, 1))), ("mostly recrawls", recrawl)):
            path = write_crawl(Path(scratch, "crawl.warc.gz"), captures)
            race(f"{len(captures)} captures, {job}", index(path)[0], seconds(plain_loop, path))
        large = write_crawl(Path(scratch, "large.warc"), mostly_media())
        size = round(large.stat().st_size / 1e9, 1)
        row(f"peak memory on a {size} GB WARC", f"{index(large)[1]:.0f} MB", "", "")


if __name__ == "__main__":
    main()
