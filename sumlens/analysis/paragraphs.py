"""Find the paragraphs of a text, whose lines may be wrapped, or quoted as in mail."""

import re
from itertools import pairwise

from sumlens.analysis.sentences import CLOSERS, END_MARKS

_LINE_ENDS = (*END_MARKS, *CLOSERS, ":")
_WRAP_WIDTHS = range(30, 133)
_QUOTE_MARKS = (">", "&gt;")
_QUOTING = re.compile(r"^(?:(?:>|&gt;)\s*){1,100}")
_AMOUNT = re.compile(r"(?:>|&gt;)\s*[=\d$€£]")  # "> 50% agreed"
_ITEM = re.compile(r"[-*•]\s|\d{1,2}[.)]\s|[A-Z][\w-]*:\s")  # of a list, or a mail's header
_FEWEST_WRAPPED_WORDS = 3  # "Best wishes" stays apart from the name below it


def paragraphs(text: str) -> list[str]:
    """Each line is a paragraph, unless its break only wraps a longer one. Quoting is dropped."""
    lines = [line.strip() for line in text.splitlines()]
    depths = _unquote(lines) if any(mark[0] in text for mark in _QUOTE_MARKS) else {}
    width = _wrap_width(lines)
    blocks = [lines[:1]]
    for at, (line, following) in enumerate(pairwise(lines)):
        depth = depths.get(at, 0)
        adjoin = line and following and depth == depths.get(at + 1, 0)
        if adjoin and (_wraps(line, following, width) or (depth and _runs_on(line, following))):
            blocks[-1].append(following)
        elif following:
            blocks.append([following])
    return [" ".join(block) for block in blocks]


def _unquote(lines: list[str]) -> dict[int, int]:
    """Takes the marks off quoted lines, and gives the depth of each by its place."""
    marked = {at for at, line in enumerate(lines) if line.startswith(_QUOTE_MARKS)}
    amounts = {at for at in marked if _AMOUNT.match(lines[at])}
    quoted = marked - amounts
    if not quoted:
        return {}
    depths = {}
    for at in marked:
        if at in quoted or at - 1 in marked or at + 1 in marked:
            rest = _QUOTING.sub("", lines[at])
            depths[at] = sum(map(lines[at].removesuffix(rest).count, _QUOTE_MARKS))
            lines[at] = rest
    return depths


def _runs_on(line: str, following: str) -> bool:
    """Mail programs wrap what they quote, at any width."""
    if line.endswith(_LINE_ENDS) or _ITEM.match(following):
        return False
    return following[0].islower() or line.count(" ") + 1 >= _FEWEST_WRAPPED_WORDS


def _wrap_width(lines: list[str]) -> int | None:
    """The width that the text was wrapped at, if many lines break in the middle of a sentence."""
    broken = sorted(
        len(line)
        for line, following in pairwise(lines)
        if following[:1].islower() and line and not line.endswith(_LINE_ENDS)
    )
    if not broken or 5 * len(broken) < sum(map(bool, lines)):
        return None
    width = broken[len(broken) * 3 // 4]
    return width if width in _WRAP_WIDTHS else None


def _wraps(line: str, following: str, width: int | None) -> bool:
    if width is not None and len(line) + len(following.partition(" ")[0]) >= 0.85 * width:
        return True
    if line.endswith(_LINE_ENDS):
        return False
    return line.endswith(",") or (following[0].islower() and len(line) >= _WRAP_WIDTHS.start)
