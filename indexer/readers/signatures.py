"""Tell formats that are written as text from prose, by how they start.

Each sign is one that prose lacks: a memo may start with "From:", but has no Message-ID.
"""

import re

from sumlens.indexer.streams.decoding import whole_encoding
from sumlens.indexer.streams.source import HEAD_BYTES, Source

_FIELD = r"[!-9;-~]{1,200}:"
# The line before each message of an mbox has a time, or at most one word, and a header follows it.
ENVELOPE = rf"From (?:\S{{0,200}}|[^\n]{{0,300}}\d:\d\d[^\n]{{0,50}})\r?\n(?={_FIELD})".encode()
_TIME = r"((?:\d{1,3}:){1,2}\d\d?(?:[.,]\d{1,3})?)"
CUE_TIMES = rf"[ \t]*+{_TIME}(?:[ \t]*+-->[ \t]*+|(?<=\.\d{{3}}),){_TIME}"

_MAILBOX = re.compile(ENVELOPE.decode())
_HEADERS = re.compile(rf"(?:\d+ *\n)?((?:{_FIELD}.*+\n?(?:[ \t].*+\n?)*+)++)")
_NAMES = re.compile(rf"(?m)^{_FIELD}")
_OF_PEOPLE = {"from:", "to:", "subject:", "date:"}
_OF_PROGRAMS = {"message-id:", "mime-version:", "return-path:", "content-type:"}
_SUBTITLES = re.compile(
    rf"WEBVTT(?:[ \t].*)?(?:\n\n|\n\w[\w-]*[:=]|\s*\Z)|(?:\d++\s++)?{CUE_TIMES}( +\S+:\S+)* *\n"
)
_ANY_CUE = re.compile(rf"(?m)^{CUE_TIMES}")
_JSON_STRINGS = re.compile(r'\[\s*"(?:[^"\\\n]|\\.)*+"\s*,\s*"')
_DECLARED_XML = re.compile(r"<\?xml\s[^>]*>\s*<")
_ROOT = re.compile(
    r"(?s)(?>\s|<!--.*?-->|<!DOCTYPE(?:[^\[>]|\[.*?\])*+>)*+<([^\W\d][\w.:-]*+)([^<>]*+)>"
)
_HTML_TAGS = frozenset(
    "div p h1 h2 h3 span ul ol table meta title link center font pre b i em".split()
)
_NAMESPACED = re.compile(r"\sxmlns[:=]")

_BY_SUFFIX = {
    **dict.fromkeys((".eml", ".emlx", ".mbox", ".mbx"), "mail"),
    **dict.fromkeys((".srt", ".vtt", ".sbv"), "subtitles"),
    **dict.fromkeys((".xml", ".rss", ".atom", ".rdf", ".tei", ".nxml"), "xml"),
}


def rough_head(source: Source) -> str:
    """Signatures are ASCII, so no time is spent on finding the encoding of other letters."""
    encoding = whole_encoding(source.head, source.options.encoding) or "utf-8"
    text = source.head.decode(encoding, "replace").removeprefix("\ufeff")
    return text.replace("\r\n", "\n").replace("\r", "\n")


def reader_by_signature(head: str, suffix: str) -> str | None:
    """A suffix lowers the proof that is asked for, but prose is prose under any name."""
    named, start = _BY_SUFFIX.get(suffix), head.lstrip()
    is_long = len(head) > HEAD_BYTES / 4  # so its end may not be in view
    if (headers := _HEADERS.match(start)) and _is_mail(headers[1], named == "mail"):
        return "mail:read_message"
    if envelope := _MAILBOX.match(start):
        headers = _HEADERS.match(start, envelope.end())
        if headers and _is_mail(headers[1], named == "mail" or ":" in envelope[0]):
            return "mail:read_mailbox"
    if _SUBTITLES.match(start) or (named == "subtitles" and _ANY_CUE.search(start)):
        return "subtitles:read_subtitles"
    if (
        suffix != ".txt"
        and _JSON_STRINGS.match(start)
        and (is_long or start.rstrip().endswith("]"))
    ):
        return "json_records:read_json"
    root = _ROOT.match(start)
    if _DECLARED_XML.match(start) or (root and named == "xml"):
        is_whole_prose = not is_long and not start.rstrip().endswith(">")
        return None if is_whole_prose and suffix == ".txt" else "xml_files:read_xml"
    if root and suffix != ".txt":
        if root[1].lower() in _HTML_TAGS:
            is_page = (
                start.rstrip().endswith(">") and suffix != "-"
            )  # a pipe may hold a text a line
            return "documents:read_html" if is_page else None
        end = f"</{root[1]}>"
        closed = start.rstrip().endswith(end) and start.count(end) == 1
        goes_on = is_long and start[root.end() :].lstrip().startswith("<")
        if closed or goes_on or _NAMESPACED.search(root[2]):
            return "xml_files:read_xml"
    return None


def _is_mail(headers: str, is_expected: bool) -> bool:
    names = {name.lower() for name in _NAMES.findall(headers)}
    if is_expected:
        return bool(names & (_OF_PEOPLE | _OF_PROGRAMS))
    return "mime-version:" in names or ("from:" in names and bool(names & _OF_PROGRAMS))
