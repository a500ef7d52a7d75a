"""Web archives made for tests, record by record."""

import gzip
from base64 import b32encode
from hashlib import sha1

SENTENCES = (
    "The council met on the quay to discuss {0} with the people who live along the river. "
    "Nobody who spoke could remember a year in which {0} had mattered as much as it does now. "
    "A vote on {0} is expected before the ferries return to their summer timetable."
)


def page(subject, chrome=""):
    return (
        f"<html><head><title>About {subject}</title></head><body><!-- {chrome} -->"
        f"<article><p>{SENTENCES.format(subject)}</p></article></body></html>"
    ).encode()


def digest(body):
    return "sha1:" + b32encode(sha1(body).digest()).decode()


def record(kind, url, date, block, **more):
    headers = {"WARC-Type": kind, "WARC-Target-URI": url, "WARC-Date": f"{date}T12:00:00Z"}
    headers |= {name.replace("_", "-"): value for name, value in more.items()}
    lines = "".join(f"{name}: {value}\r\n" for name, value in headers.items())
    return f"WARC/1.0\r\n{lines}Content-Length: {len(block)}\r\n\r\n".encode() + block + b"\r\n\r\n"


def http(body=b"", status="200 OK", media="text/html", **more):
    lines = "".join(f"{name.replace('_', '-')}: {value}\r\n" for name, value in more.items())
    return f"HTTP/1.1 {status}\r\nContent-Type: {media}\r\n{lines}\r\n".encode() + body


def response(url, date, body, **headers):
    return record("response", url, date, http(body, **headers), WARC_Payload_Digest=digest(body))


def revisit(url, date, body):
    return record("revisit", url, date, http(), WARC_Payload_Digest=digest(body))


def by_record(records):
    return b"".join(gzip.compress(each, mtime=0) for each in records)


def arc(entries, version=1):
    """Each entry is a URL, a date and a block."""
    more = b" 200 - - 0 a.arc" if version == 2 else b""
    about = b"%d 0 Test\nURL IP-address Archive-date Content-type Archive-length\n" % version
    return b"".join(
        b"%s 127.0.0.1 %s text/html%s %d\n%s\n"
        % (url.encode(), date.encode(), more, len(block), block)
        for url, date, block in [("filedesc://a.arc", "20010203040506", about), *entries]
    )


def segments(url, date, block, size):
    parts = [block[at : at + size] for at in range(0, len(block), size)]
    record_id = f"<urn:{digest(block)}>"
    yield record("response", url, date, parts[0], WARC_Record_ID=record_id, WARC_Segment_Number=1)
    for number, part in enumerate(parts[1:], 2):
        more = {"WARC_Segment_Origin_ID": record_id, "WARC_Segment_Number": number}
        if number == len(parts):
            more["WARC_Segment_Total_Length"] = len(block)
        yield record("continuation", url, date, part, **more)


def rendered(url, date, text, prefix="urn:text:"):
    return record("resource", prefix + url, date, text.encode(), Content_Type="text/plain")
