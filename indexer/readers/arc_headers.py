"""The line that starts a record of an ARC file, as the headers of a WARC record.

Version 1 has a URL, an IP address, a date, a type and a length. Version 2 has five more fields
before the length. Crawlers left spaces in URLs and types, so fields are found from the date.
"""

import re

from warcio.statusandheaders import StatusAndHeaders, StatusAndHeadersParser

_LONGEST_LINE = 65_536
_START = re.compile(rb"\w+:\S")
_AFTER_ADDRESS = re.compile(r" (?:\d{1,3}(?:\.\d{1,3}){3}|[0-9a-fA-F]*:[0-9a-fA-F:]+) (\S+) ")
_AFTER_ANYTHING = re.compile(r" \S* (\d{8,17}) ")


def arc_headers(line: bytes) -> StatusAndHeaders | None:
    """None if no record starts with this line."""
    if len(line) > _LONGEST_LINE or not (_START.match(line) and line.endswith(b"\n")):
        return None
    text = StatusAndHeadersParser.decode_header(line).rstrip()
    dated = (each for each in _AFTER_ADDRESS.finditer(text) if each[1].isdecimal())
    found = next(dated, None) or _AFTER_ANYTHING.search(text) or _AFTER_ADDRESS.search(text)
    if not found:
        return None
    url, after = text[: found.start()], text[found.end() :].split(" ")
    if not after[-1].isdecimal():
        return None
    headers = {
        "WARC-Type": "warcinfo" if url.startswith("filedesc:") else "response",
        "WARC-Target-URI": url,
        "WARC-Date": found[1],
        "Content-Type": after[0],
        "Content-Length": after[-1],
    }
    return StatusAndHeaders("", list(headers.items()))
