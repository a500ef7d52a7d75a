"""Tables in a notebook: as a line of text, as HTML and as a data frame."""

from collections.abc import Iterable, Sequence
from html import escape
from typing import Any

from sumlens.errors import SumlensError
from sumlens.model.table import Table, cell_text

_HTML_ROWS = 30  # a notebook's file keeps all that is displayed
_HTML_CELL = 1000  # characters
_NAMED_ROWS = 3
_NAMED_CELL = 40
# Without these, Jupyter typesets what stands between two dollar signs as a formula.
_NO_MATH = "tex2jax_ignore mathjax_ignore"


def one_line(table: Table) -> str:
    """Its length, and the first text of its first rows."""
    texts = (next((c for c in row if isinstance(c, str)), "") for row in table.rows[:_NAMED_ROWS])
    named = [repr(_cut(text, _NAMED_CELL)) for text in dict.fromkeys(texts) if text]
    more = ["…"] * (len(table.rows) > len(named) > 0)
    count = f"{len(table.rows):,} row{'s' * (len(table.rows) != 1)}"
    return f"{count}: {', '.join(named + more)}" if named else count


def to_html(tables: Sequence[Table], remarks: Iterable[str]) -> str:
    shown = [(number, table.on_screen()) for number, table in enumerate(tables, 1)]
    parts = [_html_table(table, number) for number, table in shown if table.rows]
    parts += [f"<p>{escape(remark)}</p>" for remark in remarks]
    return f'<div class="{_NO_MATH}">{"".join(parts)}</div>'


def _html_table(table: Table, number: int) -> str:
    sides = ["left" if isinstance(cell, str | None) else "right" for cell in table.rows[0]]

    def line(tag: str, cells: Sequence[object]) -> str:
        texts = (escape(_cut(cell_text(cell), _HTML_CELL)) for cell in cells)
        return "".join(
            f'<{tag} dir="auto" style="text-align:{side}">{text}</{tag}>'
            for side, text in zip(sides, texts, strict=True)
        )

    body = "".join(f"<tr>{line('td', row)}</tr>" for row in table.rows[:_HTML_ROWS])
    rest = f"<p>{_HTML_ROWS} of {len(table.rows):,} rows; to_pandas({number}) gives all.</p>"
    return (
        f"<p><strong>{escape(table.title)}</strong></p>"
        f"<table><thead><tr>{line('th', table.columns)}</tr></thead><tbody>{body}</tbody></table>"
    ) + rest * (len(table.rows) > _HTML_ROWS)


def _cut(text: str, most: int) -> str:
    return text if len(text) <= most else text[: most - 1] + "…"


def to_frame(table: Table) -> Any:
    try:
        import pandas
    except ImportError:
        raise SumlensError(
            "pandas is not installed.", "Install it with: pip install 'sumlens[pandas]'"
        ) from None
    return pandas.DataFrame(list(table.rows), columns=list(table.columns))
