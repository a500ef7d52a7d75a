"""Choose a source's reader, by its first bytes and its name."""

import re
from collections.abc import Callable, Iterator
from pkgutil import resolve_name

from sumlens.indexer.items import Failure, Item, Skipped
from sumlens.indexer.readers.signatures import reader_by_signature, rough_head
from sumlens.indexer.readers.unsupported import why_unsupported
from sumlens.indexer.streams.decoding import head_text, whole_encoding
from sumlens.indexer.streams.source import DAMAGE, Bomb, Source, Unreadable, damage_reason

# The reader of an archive yields a source for each member.
Reader = Callable[[Source], Iterator[Item | Source]]

_PLAIN = "text:read_text"
# "module:function" under `readers`; a module is imported when its format is first met.
_BY_SUFFIX = {
    ".txt": _PLAIN,
    **dict.fromkeys((".json", ".jsonl", ".ndjson"), "json_records:read_json"),
    **dict.fromkeys((".csv", ".tsv", ".tab"), "delimited:read_delimited"),
    **dict.fromkeys((".xlsx", ".xlsm", ".xls"), "xlsx:read_xlsx"),
    ".parquet": "parquet:read_parquet",
    **dict.fromkeys((".warc", ".arc", ".wet", ".wat"), "web_archives:read_web_archive"),
    ".wacz": "archives:read_zip",
    **dict.fromkeys((".html", ".htm", ".xhtml"), "documents:read_html"),
    **dict.fromkeys((".md", ".markdown"), "documents:read_markdown"),
    ".pdf": "documents:read_pdf",
    ".docx": "documents:read_docx",
    ".epub": "documents:read_epub",
    ".tar": "archives:read_tar",
    ".tgz": "archives:read_tar",
    ".zip": "archives:read_zip",
}
# Compression is told by its bytes, since browsers unpack downloads and keep their names.
_COMPRESSION = re.compile(rb"\x1f\x8b\x08|BZh[1-9]1AY&SY|\xfd7zXZ\0|\x28\xb5\x2f\xfd|[P-_]\*M\x18")
_HTML = rb"(?is)(?>\xef\xbb\xbf|\s|<\?xml.*?>|<!--.*?-->)*+<(!doctype\s+html|html|head|body)[\s>]"
_DOCX = rb"(?s)PK\x03\x04.{26}(?=\[Content_Types]|_rels/|docProps/|word/).*?word/document\.xml"
# A first line of two or more short names, one of them the text's.
_TABLE_HEADER = re.compile(
    rb'(?i)(\xef\xbb\xbf)?(sep=.\r?\n|(?=[^\n]{0,2000}[,;\t])([\w".-]{0,40}[,;\t]){0,200}'
    rb'"?(text|body|content)"?([,;\t][\w".-]{0,40}){0,200}\r?\n)'
)
_BY_HEAD = {
    re.compile(rb"WARC/[01]\.|filedesc://"): "web_archives:read_web_archive",
    re.compile(rb"(?s).{257}ustar"): "archives:read_tar",
    re.compile(rb"%PDF-\d"): "documents:read_pdf",
    re.compile(_HTML): "documents:read_html",
    re.compile(rb"(?s)PK\x03\x04.{26}mimetypeapplication/epub"): "documents:read_epub",
    re.compile(_DOCX): "documents:read_docx",
    re.compile(rb"(?s)PK\x03\x04.{26,8000}?xl/(workbook|worksheets/|_rels/)"): "xlsx:read_xlsx",
    re.compile(rb"PAR1\x15"): "parquet:read_parquet",
    re.compile(rb"PK\x03\x04"): "archives:read_zip",
    re.compile(rb'(\xef\xbb\xbf)?\s*(\[\s*)?\{\s*"'): "json_records:read_json",
    re.compile(rb"(\xef\xbb\xbf)?window\.YTD\.[\w.]+ = \["): "json_records:read_json",
    _TABLE_HEADER: "delimited:read_delimited",
}


def read_source(source: Source) -> Iterator[Item]:
    """Its items. Damage ends it with a failure, and keeps what came before."""
    try:
        reader: Reader = resolve_name(f"{__package__}.{reader_name(source)}")
        for item in reader(source):
            if isinstance(item, Source):
                yield from read_source(item)
            elif isinstance(item, Skipped) and not item.source:
                yield item._replace(source=source.name)
            else:
                yield item
    except Unreadable as error:
        if isinstance(error, Bomb) and source.nesting:
            raise
        yield Failure(source.name, "", str(error))
    except DAMAGE as error:
        yield Failure(source.name, "", damage_reason(error))


def is_known(suffix: str) -> bool:
    return suffix in _BY_SUFFIX


def reader_name(source: Source) -> str:
    if _COMPRESSION.match(source.head):
        return "archives:read_compressed"
    sniffed = (
        name for head in _heads(source) for start, name in _BY_HEAD.items() if start.match(head)
    )
    name = _BY_SUFFIX.get(source.suffix) or next(sniffed, _PLAIN)
    if name != _PLAIN:
        return name
    if source.suffix == "-" and source.options.text_field:
        name = "delimited:read_delimited"
    elif source.suffix == "-":
        name = "text:read_lines"
    head = rough_head(source)
    unsupported = why_unsupported(head, source.suffix) and "unsupported:skip_unsupported"
    return reader_by_signature(head, source.suffix) or unsupported or name


def _heads(source: Source) -> Iterator[bytes]:
    yield source.head
    if whole_encoding(source.head, source.options.encoding):
        yield head_text(source).encode(errors="replace")
