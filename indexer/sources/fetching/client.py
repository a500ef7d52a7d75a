"""Follow a URL to its content, politely to each host on the way."""

import http.client
import threading
import time
from dataclasses import dataclass, field
from urllib.parse import quote, urljoin

from protego import Protego
from urllib3.exceptions import InvalidHeader
from urllib3.util import Retry

from sumlens.indexer.items import Skipped
from sumlens.indexer.sources.fetching.request import AGENT, Download, OutOfTime, get
from sumlens.indexer.sources.fetching.target import NotFetched, Target, is_public

PAUSE = 0.5  # seconds between requests to a host
MAX_SECONDS = 120.0  # of all the requests for one URL
MAX_WAIT = 60.0  # that a host may ask for, by Retry-After or Crawl-delay
MAX_REDIRECTS = 10
MAX_TRIES = 3
MAX_CONNECTIONS = 16
_REDIRECTS = (301, 302, 303, 307, 308)
_BUSY = (429, 503)
_ROBOTS_BYTES = 512_000  # RFC 9309, section 2.5


@dataclass
class _Host:
    turn: threading.Lock = field(default_factory=threading.Lock)
    free_at: float = 0
    delay: float = 0


@dataclass
class _Journey:
    seconds_left: float
    public: bool = False  # once a public host has had a say in where it goes


class Client:
    """Shared by the threads of one run."""

    def __init__(self, robots: bool) -> None:
        self._robots = robots
        self._hosts: dict[str, _Host] = {}
        self._rules: dict[str, Protego | str] = {}  # by origin; a string is why there are none
        self._rule_locks: dict[str, threading.Lock] = {}
        self._connections = threading.Semaphore(MAX_CONNECTIONS)
        self._closed = threading.Event()

    def close(self) -> None:
        """No further request begins."""
        self._closed.set()

    def fetch(self, url: str) -> Download | Skipped:
        found = self._follow(Target.parse(url), _Journey(MAX_SECONDS), self._robots)
        if isinstance(found, Download) and not 200 <= found.status < 300:
            found.body.close()
            raise NotFetched(f"The server answers {_status(found)}. Check the URL, or try later.")
        return found

    def _follow(self, target: Target, journey: _Journey, robots: bool) -> Download | Skipped:
        for _ in range(MAX_REDIRECTS + 1):
            addresses = target.addresses(journey.public)
            journey.public = journey.public or any(map(is_public, addresses))
            if robots and not self._allows(target, journey):
                return Skipped("forbidden by robots.txt", source=target.url)
            download = self._request(target, addresses, journey)
            if download.status not in _REDIRECTS or "location" not in download.headers:
                return download
            download.body.close()
            target = _redirected(target, download.headers["location"])
        raise NotFetched(f"It redirects over {MAX_REDIRECTS} times. Check it in a browser.")

    def _request(self, target: Target, addresses: list[str], journey: _Journey) -> Download:
        host = self._hosts.setdefault(target.host, _Host())
        with host.turn:
            for tries in range(1, MAX_TRIES + 1):
                download = self._get(host, target, addresses, journey)
                if download.status not in _BUSY:
                    break
                download.body.close()
                asked = _retry_after(download) or PAUSE * 2**tries
                host.free_at = max(host.free_at, time.monotonic() + asked)
        return download

    def _get(self, host: _Host, target: Target, addresses: list[str], trip: _Journey) -> Download:
        wait = host.free_at - time.monotonic()
        if wait > MAX_WAIT:
            raise NotFetched(f"The server asks for a wait of {wait:,.0f} s. Try again later.")
        if self._closed.wait(wait):
            raise NotFetched("The run has ended.")
        with self._connections:
            started = time.monotonic()
            try:
                return get(target, addresses, 0 if self._closed.is_set() else trip.seconds_left)
            except OutOfTime:
                raise NotFetched(
                    f"It takes over {MAX_SECONDS:g} s to fetch. Download it yourself first."
                ) from None
            finally:
                trip.seconds_left -= time.monotonic() - started
                host.free_at = time.monotonic() + max(PAUSE, host.delay)

    def _allows(self, target: Target, journey: _Journey) -> bool:
        with self._rule_locks.setdefault(target.origin, threading.Lock()):
            if target.origin not in self._rules:
                try:
                    self._rules[target.origin] = self._read_rules(target, journey.public)
                except NotFetched as error:
                    self._rules[target.origin] = f"Its robots.txt cannot be read. {error}"
        rules = self._rules[target.origin]
        if isinstance(rules, str):
            raise NotFetched(rules)
        return rules.can_fetch(target.url, AGENT)

    def _read_rules(self, target: Target, public: bool) -> Protego:
        """By RFC 9309, a missing file allows everything, and a failing server nothing."""
        journey = _Journey(MAX_SECONDS, public)
        found = self._follow(target._replace(path="/robots.txt"), journey, robots=False)
        assert isinstance(found, Download)
        with found.body:
            if found.status >= 500 or found.status in _BUSY:
                raise NotFetched(f"The server answers {_status(found)}. Try again later.")
            rules = Protego.parse(found.body.read(_ROBOTS_BYTES).decode("utf-8-sig", "replace"))
        host = self._hosts[target.host]
        with host.turn:
            host.delay = rules.crawl_delay(AGENT) or 0
            host.free_at = max(host.free_at, time.monotonic() + host.delay)
        return rules


def _redirected(source: Target, location: str) -> Target:
    try:  # headers are read as Latin-1, which this undoes
        url = urljoin(source.url, quote(location, "%/:?#[]@!$&'()*+,;=", "latin-1"))
    except ValueError:
        raise NotFetched("It redirects to an invalid URL. Check it in a browser.") from None
    target = Target.parse(url)
    secured = (source.port, target.port, target.host) == (80, 443, source.host)
    same = target.origin == source.origin or (secured and target.scheme == "https")
    return target._replace(credentials=source.credentials if same else None)


def _retry_after(download: Download) -> float:
    try:
        return Retry().parse_retry_after(download.headers.get("retry-after", "0"))
    except (InvalidHeader, ValueError, OverflowError):
        return 0


def _status(download: Download) -> str:
    return f"{download.status} {http.client.responses.get(download.status, '')}".strip()
