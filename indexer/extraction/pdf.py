"""The text layer of a PDF, with its printed lines joined into paragraphs."""

import re
from collections import Counter
from collections.abc import Iterator
from contextlib import closing

import pypdfium2
from pypdfium2.raw import FPDF_ERR_PASSWORD, FPDF_ERR_SECURITY, FPDF_PAGEOBJ_IMAGE

from sumlens.indexer.extraction.hyphens import BREAK, mend_broken_words
from sumlens.indexer.extraction.paragraphs import join_paragraphs
from sumlens.indexer.items import NOTE, Raw, Record
from sumlens.indexer.streams.source import Unreadable

_BROKEN_WORD = re.compile("[\x02\ufffe](?:\r\n)?")  # PDFium's mark for a line's last hyphen
_UNMARKED_BREAK = re.compile(r"(?<=\w)[-‐]\n(?=\w)")  # after a digit, or at a page's end
_SENTENCE_END = re.compile(r"[.!?:。！？][\"'”’)]?$")
_DIGITS = re.compile(r"\d+")


def extract_pdf(raw: Raw) -> Record:
    """It has no date: a PDF knows when it was saved, not when it was published."""
    try:
        pdf = pypdfium2.PdfDocument(raw.content)
    except pypdfium2.PdfiumError as error:
        if error.err_code in (FPDF_ERR_PASSWORD, FPDF_ERR_SECURITY):
            raise Unreadable("It is an encrypted PDF. Save a copy without a password.") from None
        raise
    with closing(pdf):
        pages = [_lines(page) for page in pdf]
        blank = (pdf[at] for at, lines in enumerate(pages) if not lines)
        has_scans = any(any(page.get_objects([FPDF_PAGEOBJ_IMAGE])) for page in blank)
        if has_scans and not any(pages):
            raise Unreadable("It is a scanned PDF, with no text. Run OCR on it, as with ocrmypdf.")
        return {
            "text": mend_broken_words(join_paragraphs(_paragraphs(_without_margins(pages)))),
            "title": pdf.get_metadata_value("Title"),
            "author": pdf.get_metadata_value("Author"),
            NOTE: has_scans and "PDF with pages that are only images; OCR would read them",
        }


def _lines(page: pypdfium2.PdfPage) -> list[str]:
    with closing(page), closing(page.get_textpage()) as layer:
        text = _BROKEN_WORD.sub(BREAK, layer.get_text_range())
    return [" ".join(words) for line in text.splitlines() if (words := line.split())]


def _without_margins(pages: list[list[str]]) -> Iterator[list[str]]:
    """A running head or page number would be the document's most frequent phrase."""
    edges = Counter(
        edge for page in pages for edge in {_DIGITS.sub("0", line) for line in page[:1] + page[-1:]}
    )
    running = {edge for edge, count in edges.items() if count >= max(3, len(pages) / 3)}
    for page in pages:
        ends = (0, len(page) - 1) if len(page) > 2 else ()
        yield [
            line
            for at, line in enumerate(page)
            if at not in ends or _DIGITS.sub("0", line) not in running
        ]


def _paragraphs(pages: Iterator[list[str]]) -> Iterator[str]:
    """A PDF marks none. One ends with a line that stops short, unless the sentence goes on."""
    paragraph: list[str] = []
    ended = False
    for page in filter(None, pages):
        full = sorted(map(len, page))[len(page) * 3 // 4]
        for line in page:
            if ended and not line[0].islower():
                yield _unwrapped(paragraph)
                paragraph = []
            paragraph.append(line)
            ended = len(line) < full * (0.9 if _SENTENCE_END.search(line) else 0.6)
    yield _unwrapped(paragraph)


def _unwrapped(lines: list[str]) -> str:
    return _UNMARKED_BREAK.sub(BREAK, "\n".join(lines)).replace("\n", " ")
