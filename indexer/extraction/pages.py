"""The main text of a web page, and what the page says of itself."""

from trafilatura import bare_extraction
from trafilatura.settings import Document, Extractor

from sumlens.indexer.extraction.kinds import NO_TEXT, NOT_TEXT, Record
from sumlens.indexer.extraction.paragraphs import text_of
from sumlens.indexer.extraction.plain import decode
from sumlens.indexer.raw import Raw
from sumlens.indexer.report import Skipped


def extract_page(raw: Raw) -> Record | Skipped:
    html = decode(raw)
    if html is None:
        return NOT_TEXT
    options = Extractor(
        output_format="txt",
        fast=True,
        comments=False,
        with_metadata=True,
        url=raw.known.get("url"),
        # The extensive search takes a copyright year for a date.
        date_params={"extensive_search": False},  # type: ignore[dict-item]
    )
    page = bare_extraction(html, options=options)
    if not isinstance(page, Document):
        return NO_TEXT
    return {
        "text": text_of(page.body),
        "title": page.title,
        "author": page.author,
        "date": page.date,
        "url": page.url,
    }
