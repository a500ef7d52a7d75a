"""DOCX and EPUB, which are zip files of XML."""

import io
import posixpath
import re
from typing import Any
from urllib.parse import unquote
from zipfile import ZipFile

from lxml import etree
from w3lib.encoding import html_to_unicode

from sumlens.indexer.extraction.paragraphs import join_paragraphs, parse_html, text_of
from sumlens.indexer.items import Raw, Record
from sumlens.indexer.streams.source import MAX_EXPANSION, Unreadable

MAX_UNPACKED_BYTES = 150_000_000
_ALLOWANCE = 5_000_000
_OLE = b"\xd0\xcf\x11\xe0"  # holds both old Word files and new ones with a password
_HIDDEN = "w:rPr/w:vanish[not(@w:val='0' or @w:val='false' or @w:val='off')]"
_XML = etree.XMLParser(resolve_entities=False)


def extract_docx(raw: Raw) -> Record:
    """It has no date: the file's own is often that of its template."""
    import docx

    if raw.content.startswith(_OLE):
        raise Unreadable("It is encrypted, or an old Word file. Save it as DOCX with no password.")
    _open(raw).close()
    document = docx.Document(io.BytesIO(raw.content))
    body = document.element.body
    # These repeat text that is also elsewhere: a text box for old readers, and a tracked move.
    etree.strip_elements(body, "{*}Fallback", "{*}moveFrom")
    runs: dict[Any, list[str]] = {}
    hiding = set(document.styles.element.xpath(f"w:style[{_HIDDEN}]/@w:styleId"))
    for run in body.xpath(f".//w:p//w:r[not({_HIDDEN})]"):
        paragraph = next(run.iterancestors("{*}p"))
        # A `vanish` that is left here is one that is switched off.
        if not (hiding and hiding & {run.style, paragraph.style}) or run.xpath("w:rPr/w:vanish"):
            runs.setdefault(paragraph, []).append(run.text)
    return {
        "text": join_paragraphs("".join(texts) for texts in runs.values()),
        "title": document.core_properties.title,
        "author": document.core_properties.author,
    }


def extract_epub(raw: Raw) -> Record:
    with _open(raw) as book:
        path = _xml(book, "META-INF/container.xml").find(".//{*}rootfile").get("full-path")
        package = _xml(book, path)
        chapters = _chapters(package, posixpath.dirname(path))
        if _encrypted(book).intersection(chapters):
            raise Unreadable("It is an encrypted EPUB. Use a copy without DRM.")
        texts = [text_of(parse_html(html_to_unicode(None, book.read(c))[1])) for c in chapters]
    authors = (creator.text for creator in package.iterfind(".//{*}creator"))
    return {
        "text": join_paragraphs(texts),
        "title": package.findtext(".//{*}title"),
        "author": "; ".join(filter(None, authors)),
        "date": _published(package),
    }


def _published(package: Any) -> str:
    for date in package.iterfind(".//{*}date"):
        text = (date.text or "").strip()
        # Calibre writes the year 101 for a date that it does not know.
        if "modification" not in date.attrib.values() and not text.startswith("010"):
            return re.sub(r"(?<=\d)T\d.*", "", text)
    return ""


def _open(raw: Raw) -> ZipFile:
    archive = ZipFile(io.BytesIO(raw.content))
    unpacked = sum(member.file_size for member in archive.infolist())
    if unpacked > min(MAX_UNPACKED_BYTES, _ALLOWANCE + MAX_EXPANSION * len(raw.content)):
        raise Unreadable(
            f"It unpacks to over {MAX_EXPANSION} times its size, or over "
            f"{MAX_UNPACKED_BYTES // 1_000_000} MB. If that is right, save it as text."
        )
    return archive


def _xml(book: ZipFile, name: str) -> Any:
    return etree.fromstring(book.read(name), _XML)


def _chapters(package: Any, folder: str) -> list[str]:
    """Their names in the archive, in reading order, without the table of contents."""
    names = {
        item.get("id"): posixpath.normpath(posixpath.join(folder, unquote(item.get("href"))))
        for item in package.iterfind(".//{*}item")
        if "html" in item.get("media-type", "") and "nav" not in item.get("properties", "").split()
    }
    spine = dict.fromkeys(entry.get("idref") for entry in package.iterfind(".//{*}itemref"))
    return [names[key] for key in spine if key in names]


def _encrypted(book: ZipFile) -> set[str]:
    """Books without DRM list their fonts here too."""
    if (name := "META-INF/encryption.xml") not in book.namelist():
        return set()
    return {unquote(part.get("URI", "")) for part in _xml(book, name).iter("{*}CipherReference")}
