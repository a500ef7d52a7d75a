"""Choose between a page's HTML and the text that a browser showed for it.

The HTML is better where it has the text, since menus can be told from the story in it. The rendered
text is for pages that scripts build.
"""

import pickle  # of this process's own temporary file
import re
import tempfile
from collections.abc import Iterable, Iterator
from contextlib import ExitStack

from sumlens.indexer.items import ERROR_PAGE, Capture, Item, Raw, Skipped
from sumlens.indexer.support.seen import DiskMap
from sumlens.model.captures import page_key

_NOT_NEEDED = Skipped("rendered text of a page that another record accounts for")
_SHELL = Skipped("page built by script, whose rendered text is read instead")
_MARKUP = re.compile(
    rb"(?is)<(?:(script|style|noscript|template|title)\b(?:[^<]++|<(?!/\1))*+|!--.*?(?:-->|\Z)|[^>]*+>?)"
)
_SCRIPT = re.compile(rb"(?i)<script")
_MOST_IN_A_SHELL = 1000  # bytes of text: a menu and "Loading"
_GROWTH = 1.5  # scripts add a banner or two to any page


def with_rendered_text(items: Iterable[Item]) -> Iterator[Item]:
    """Rendered texts, and pages that may be empty shells, wait on disk until the run ends."""
    visits, waiting = _Visits(), 0
    with ExitStack() as stack:
        spool = None
        for item in items:
            if isinstance(item, Capture) and visits.must_wait(item):
                spool = spool or stack.enter_context(tempfile.TemporaryFile())
                pickle.dump(item, spool)
                waiting += 1
            else:
                yield item
        if spool:
            spool.seek(0)
            yield from (visits.settled(pickle.load(spool)) for _ in range(waiting))


class _Visits:
    """How much text each page had on each day, in its HTML and as rendered."""

    def __init__(self) -> None:
        self._in_html, self._rendered = DiskMap(), DiskMap()

    def must_wait(self, capture: Capture) -> bool:
        raw = capture.content
        if raw == ERROR_PAGE and self._in_html.get(visit := _visit(capture)) is None:
            self._in_html[visit] = "error"
        if not isinstance(raw, Raw):
            return False
        if capture.rendered:
            visit = _visit(capture)
            longest = max(_length(raw.content), int(self._rendered.get(visit) or 0))
            self._rendered[visit] = str(longest)
            return True
        is_html = raw.kind == "html"
        length = _length(_MARKUP.sub(b"", raw.content) if is_html else raw.content)
        self._in_html[_visit(capture)] = str(length)
        return is_html and length < _MOST_IN_A_SHELL and bool(_SCRIPT.search(raw.content))

    def settled(self, capture: Capture) -> Capture:
        assert isinstance(capture.content, Raw)
        visit = _visit(capture)
        in_html, rendered = self._in_html.get(visit) or "0", int(self._rendered.get(visit) or 0)
        is_scripted = in_html != "error" and rendered > _GROWTH * int(in_html)
        if not capture.rendered:
            return capture._replace(content=_SHELL) if is_scripted else capture
        if is_scripted and _length(capture.content.content) == rendered:
            return capture
        return capture._replace(content=_NOT_NEEDED)


def _visit(capture: Capture) -> str:
    return page_key(capture.url) + capture.time[:10]


def _length(text: bytes) -> int:
    return len(text.translate(None, b" \t\r\n"))
