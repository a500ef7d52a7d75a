"""Read what was fetched: as one document that has the URL, or like a file."""

from collections.abc import Iterator
from urllib.parse import unquote

from sumlens.indexer.items import KINDS_BY_MEDIA_TYPE, Failure, Item, Kind, Raw, Skipped
from sumlens.indexer.options import ReadOptions
from sumlens.indexer.readers.documents import read_document
from sumlens.indexer.readers.formats import is_known, read_source, reader_name
from sumlens.indexer.sources.fetching.request import MEDIA, Download, media_type
from sumlens.indexer.streams.origin import Origin, SourceName
from sumlens.indexer.streams.source import HEAD_BYTES, Source, Unreadable, suffix_of

_SUFFIXES = {
    "text/csv": ".csv",
    "text/tab-separated-values": ".tsv",
    "application/json": ".json",
    "application/jsonl": ".jsonl",
    "application/x-ndjson": ".jsonl",
    "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet": ".xlsx",
}
_KINDS_BY_READER: dict[str, Kind] = {
    "text:read_text": "text",
    **{f"documents:read_{kind}": kind for kind in KINDS_BY_MEDIA_TYPE.values()},
}
# Scripts call whatever they send HTML, unless they are told otherwise.
_NEVER_HTML = (b"%PDF-", b"PK\x03\x04", b"\x1f\x8b", b"WARC/")


def read_download(download: Download, url: str, options: ReadOptions) -> Iterator[Item]:
    if media_type(download).startswith(MEDIA):
        yield Skipped("not text", source=url)
        return
    head = download.body.read(HEAD_BYTES)
    download.body.seek(0)
    suffix = _suffix(download, url, head)
    name = SourceName(url).at(Origin(url, url, options.text_field))
    source = Source(download.body, head, name, url, suffix, download.expansion, options)
    if kind := _KINDS_BY_READER.get(reader_name(source)):
        try:
            content = read_document(source)
        except Unreadable as error:
            yield Failure(url, "", str(error))
        else:
            charset = options.encoding or download.headers.get_content_charset()
            yield Raw(kind, content, charset, {"id": url, "url": url}, url, "")
    else:
        yield from read_source(source)


def _suffix(download: Download, url: str, head: bytes) -> str:
    """The declared type decides where it says much; servers call most files plain text."""
    kind = KINDS_BY_MEDIA_TYPE.get(media_type(download), "text")
    if kind != "text" and not (kind == "html" and head.startswith(_NEVER_HTML)):
        return f".{kind}"
    paths = (unquote(path.partition("?")[0].partition("#")[0]) for path in (download.path, url))
    suffixes = map(suffix_of, (download.headers.get_filename(""), *paths))
    return next(filter(is_known, suffixes), _SUFFIXES.get(media_type(download), ""))
