"""One GET request, bounded in time and size."""

import http.client
import socket
import ssl
import threading
import time
from collections.abc import Iterator
from contextlib import ExitStack, closing, contextmanager, suppress
from email.message import Message
from functools import cache
from importlib.metadata import version
from tempfile import SpooledTemporaryFile
from typing import IO, NamedTuple
from urllib.parse import unquote

import certifi
import urllib3
from urllib3.connection import HTTPConnection

from sumlens.indexer.items import KINDS_BY_MEDIA_TYPE, MAX_RAW_BYTES
from sumlens.indexer.sources.fetching.target import NotFetched, Target
from sumlens.indexer.streams.source import Bomb, Expansion

AGENT = "Sumlens"
MAX_SILENCE = 20.0  # seconds
MAX_FILE_BYTES = 1_000_000_000  # for tables and archives
MEDIA = ("image/", "audio/", "video/", "font/")
_USER_AGENT = f"{AGENT}/{version('sumlens')} (text summarizer; fetches the URLs its user lists)"
_PIECE = 1 << 16


class OutOfTime(Exception):
    """The seconds for a request have passed."""


class Download(NamedTuple):
    status: int
    headers: Message
    body: IO[bytes]  # decoded; empty for errors, redirects and media
    expansion: Expansion
    path: str


def get(target: Target, addresses: list[str], seconds: float) -> Download:
    headers = urllib3.make_headers(
        accept_encoding=True,
        user_agent=_USER_AGENT,
        basic_auth=target.credentials and unquote(target.credentials),
        basic_auth_encoding="utf-8",
    )
    headers |= {"host": target.authority, "accept": "*/*", "connection": "close"}
    connection = HTTPConnection(target.host, target.port, timeout=MAX_SILENCE)
    with ExitStack() as unless_done:
        body = unless_done.enter_context(SpooledTemporaryFile(4 * _PIECE))
        with _explained(), _socket(target, addresses, seconds) as connection.sock:
            connection.request("GET", target.path, headers=headers, preload_content=False)
            with closing(connection.getresponse()) as response:
                download = Download(response.status, Message(), body, Expansion(), target.path)
                for name, value in response.headers.items():
                    download.headers[name] = value
                if response.status < 300 and not media_type(download).startswith(MEDIA):
                    _save(response, download)
        unless_done.pop_all()
    return download


def media_type(download: Download) -> str:
    return download.headers.get_content_type() if "content-type" in download.headers else ""


def _save(response: urllib3.HTTPResponse, download: Download) -> None:
    single = KINDS_BY_MEDIA_TYPE.get(media_type(download), "text") != "text"
    most = MAX_RAW_BYTES if single else MAX_FILE_BYTES
    too_large = NotFetched(f"It is over {most // 1_000_000:,} MB. Download it yourself first.")
    if (response.length_remaining or 0) > most:
        raise too_large
    coding = response.headers.get("content-encoding", "").lower()
    if coding in ("br", "zstd", "compress") and coding not in response.CONTENT_DECODERS:
        raise NotFetched(f"It is compressed with {coding}. Download it yourself first.")
    while piece := response.read(_PIECE):  # `stream` would not count chunked bytes
        if download.body.tell() + len(piece) > most:
            raise too_large
        download.body.write(piece)
        download.expansion.packed = response.tell()
        download.expansion.add(len(piece))
    download.body.seek(0)


@contextmanager
def _socket(target: Target, addresses: list[str], seconds: float) -> Iterator[socket.socket]:
    """A timer cuts it off, since a socket's own timeout starts again with each byte."""
    deadline = time.monotonic() + seconds
    with _connect(addresses, target.port, deadline) as plain, plain.dup() as handle:

        def cut() -> None:
            with suppress(OSError):
                handle.shutdown(socket.SHUT_RDWR)

        timer = threading.Timer(deadline - time.monotonic(), cut)
        timer.daemon = True
        timer.start()
        try:
            if target.scheme == "http":
                yield plain
            else:
                with _tls().wrap_socket(plain, server_hostname=target.host) as secure:
                    yield secure
        finally:
            timer.cancel()
            if time.monotonic() >= deadline:  # a body that was cut off can look complete
                raise OutOfTime


def _connect(addresses: list[str], port: int, deadline: float) -> socket.socket:
    failure = OSError()
    for address in addresses:
        if (left := deadline - time.monotonic()) <= 0:
            raise OutOfTime
        try:
            return socket.create_connection((address, port), min(left, MAX_SILENCE))
        except OSError as error:
            failure = error
    raise failure


@cache
def _tls() -> ssl.SSLContext:
    context = ssl.create_default_context()  # the system's authorities, or SSL_CERT_FILE
    context.load_verify_locations(certifi.where())
    return context


@contextmanager
def _explained() -> Iterator[None]:
    try:
        yield
    except Bomb as error:
        raise NotFetched(str(error)) from None
    except ssl.SSLCertVerificationError as error:
        raise NotFetched(
            f"Its TLS certificate is not trusted ({error.verify_message}). "
            "To trust another authority, set SSL_CERT_FILE."
        ) from None
    except (TimeoutError, urllib3.exceptions.ReadTimeoutError):
        raise NotFetched(f"The server is silent for {MAX_SILENCE:g} s. Try again later.") from None
    except urllib3.exceptions.DecodeError:
        raise NotFetched("Its compression is damaged. Try again later.") from None
    except urllib3.exceptions.ProtocolError:
        raise NotFetched("The answer breaks off before its end. Try again later.") from None
    except (OSError, ValueError, http.client.HTTPException, urllib3.exceptions.HTTPError) as error:
        cause = getattr(error, "strerror", None) or repr(error)[:200]
        raise NotFetched(f"It cannot be fetched ({cause}). Check the URL.") from None
