"""Fetch the URLs that the user named. The service never imports this package."""

import threading
from collections import deque
from collections.abc import Iterable, Iterator
from concurrent.futures import Future, wait
from contextlib import suppress
from itertools import islice

from sumlens.indexer.items import Failure, Item, Skipped
from sumlens.indexer.options import ReadOptions
from sumlens.indexer.sources.fetching.client import Client
from sumlens.indexer.sources.fetching.downloads import read_download
from sumlens.indexer.sources.fetching.request import Download
from sumlens.indexer.sources.fetching.target import NotFetched, Target
from sumlens.indexer.support.seen import Seen
from sumlens.model.document import without_credentials

_AHEAD = 128  # URLs begun before their turn; each may hold an open file

Fetched = Download | Skipped | Failure


def fetch_items(urls: Iterable[str], options: ReadOptions, *, robots: bool) -> Iterator[Item]:
    """In the order given, each URL once."""
    client, seen = Client(robots), Seen()
    pending: deque[tuple[str, str, Future[Fetched]]] = deque()

    def begin(url: str) -> tuple[str, str, Future[Fetched]]:
        host = ""
        with suppress(NotFetched):
            host = Target.parse(url).host
        before = next((future for _, other, future in reversed(pending) if other == host), None)
        future: Future[Fetched] = Future()
        # A daemon, so that an interrupt does not wait for a slow server.
        threading.Thread(target=_fetch, args=(client, url, before, future), daemon=True).start()
        return without_credentials(url), host, future

    distinct = (url for url in urls if not seen.add(without_credentials(url)))
    try:
        while True:
            for url in islice(distinct, _AHEAD - len(pending)):
                pending.append(begin(url))
            if not pending:
                return
            name, _, future = pending[0]
            if isinstance(fetched := future.result(), Download):
                yield from read_download(fetched, name, options)
            else:
                yield fetched
            _discard(pending.popleft()[2])
    finally:
        client.close()
        for _, _, future in pending:
            future.add_done_callback(_discard)


def _fetch(
    client: Client, url: str, before: Future[Fetched] | None, future: Future[Fetched]
) -> None:
    if before:
        wait([before])
    try:
        future.set_result(client.fetch(url))
    except NotFetched as error:
        future.set_result(Failure(without_credentials(url), "", str(error)))
    except BaseException as error:  # noqa: BLE001 - raised again in the reading thread
        future.set_exception(error)


def _discard(future: Future[Fetched]) -> None:
    if not future.exception() and isinstance(fetched := future.result(), Download):
        fetched.body.close()
