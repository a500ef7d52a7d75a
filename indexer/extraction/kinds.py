"""Choose the extractor for a kind of document, and turn its troubles into outcomes."""

from pkgutil import resolve_name

from sumlens.indexer.items import Failure, Outcome, Raw, Record, Skipped
from sumlens.indexer.streams.source import Unreadable

NO_TEXT = Skipped("no text")
# "module:function"; a module is imported when its kind is first met.
_BY_KIND = {
    "html": "pages:extract_page",
    "text": "plain:extract_text",
    "markdown": "markdown:extract_markdown",
    "pdf": "pdf:extract_pdf",
    "docx": "zipped:extract_docx",
    "epub": "zipped:extract_epub",
}
_IN_THE_EXTRA = ("docx", "pypdfium2")


def extract(raw: Raw) -> Outcome:
    """In this process, with no limits."""
    if not raw.content:
        return NO_TEXT
    try:
        found: Record | Skipped = resolve_name(f"{__package__}.{_BY_KIND[raw.kind]}")(raw)
    except Unreadable as error:
        return Failure(raw.source, raw.place, str(error))
    except Exception as error:  # noqa: BLE001 - parsers raise anything on a damaged file
        return Failure(raw.source, raw.place, _reason(raw, error))
    if isinstance(found, Skipped):
        return found
    if not found["text"].strip():
        return NO_TEXT
    return {name: value for name, value in found.items() if value and name not in raw.known}


def _reason(raw: Raw, error: Exception) -> str:
    kind = raw.kind.upper()
    if isinstance(error, ImportError) and error.name in _IN_THE_EXTRA:
        return f"Reading {kind} needs the documents extra. Run: pip install 'sumlens[documents]'"
    cause = str(error)[:200] or type(error).__name__
    return f"It cannot be read as {kind} ({cause}). Check the file."
