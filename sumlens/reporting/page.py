"""Write findings as a page that needs nothing else, and can run nothing."""

import re
from base64 import b64encode
from datetime import UTC, date, datetime
from hashlib import sha256
from importlib.metadata import version
from importlib.resources import files

from jinja2 import Environment, PackageLoader, StrictUndefined

from sumlens.errors import InvalidInput
from sumlens.model.periods import days_of
from sumlens.reporting.chart import Chart
from sumlens.reporting.citing import Sources
from sumlens.reporting.findings import Findings
from sumlens.reporting.origin import Origin
from sumlens.reporting.quotes import pieces

_STYLE = (files(__package__) / "templates" / "report.css").read_text("utf-8")
POLICY = (
    f"default-src 'none'; style-src 'sha256-{b64encode(sha256(_STYLE.encode()).digest()).decode()}'"
    "; base-uri 'none'; form-action 'none'"
)
_MONTHS = "Jan Feb Mar Apr May Jun Jul Aug Sep Oct Nov Dec".split()  # whatever the locale is


def render(findings: Findings, origin: Origin) -> str:
    page = _templates.get_template("report.html").render(
        found=findings,
        origin=origin,
        chart=Chart(findings.volume, findings.events.events) if findings.volume.counts else None,
        sources=Sources(findings.details),
        today=datetime.now(UTC).date().isoformat(),
        version=version("sumlens"),
        style=_STYLE,
        policy=POLICY,
    )
    return page.encode(errors="replace").decode()  # a file's name may not be UTF-8


def written_date(period: str) -> str:
    """A year, month or day in words. An attached index may hold anything else, which is kept."""
    period = re.sub(r"(?<=^\d{4}-\d\d-\d\d)[T ].*", "", period)
    try:
        day = date.fromisoformat(days_of(period, "date")[0])
    except InvalidInput:
        return period
    parts = [str(day.day), _MONTHS[day.month - 1], str(day.year)]
    return " ".join(parts[2 - period.count("-") :])


def written_span(first: str, last: str) -> str:
    """Whole years and months are named as such, and what the two ends share is said once."""
    for length in (4, 7):
        if (days_of(first[:length], "from")[0], days_of(last[:length], "to")[1]) == (first, last):
            first, last = first[:length], last[:length]
    start, end = written_date(first).split(), written_date(last).split()
    while start and start[-1] == end[len(start) - 1]:
        start.pop()
    return " to ".join(" ".join(words) for words in (start, end) if words)


def _amount(number: int, noun: str = "document") -> str:
    return f"{number:,} {noun}{'s' * (number != 1)}"


def _percent(share: float) -> str:
    return "<1%" if share < 0.01 else ">99%" if 0.99 < share < 1 else f"{share:.0%}"


_templates = Environment(
    loader=PackageLoader(__package__),
    autoescape=True,
    undefined=StrictUndefined,
    trim_blocks=True,
    lstrip_blocks=True,
)
_templates.filters |= {
    "amount": _amount,
    "date": written_date,
    "number": "{:,}".format,
    "percent": _percent,
    "pieces": pieces,
    "span": written_span,
}
