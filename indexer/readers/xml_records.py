"""Find the element that an XML file repeats, and turn each into a record."""

from collections import Counter, defaultdict
from collections.abc import Iterator
from contextlib import suppress
from email.utils import parsedate_to_datetime
from typing import Any, NamedTuple

from sumlens.indexer.items import Record
from sumlens.indexer.options import DEFAULTS
from sumlens.indexer.readers.xml_text import (
    DIVISIONS,
    DOCUMENTS,
    PARAGRAPHS,
    Element,
    document_record,
    is_mixed,
    is_prose,
    local_name,
    name_of,
    prose_of,
    without_html,
)
from sumlens.indexer.tables.columns import folded, roles_named, text_rank

Path = tuple[str, ...]

_FEEDS = {"rss": ("channel", "item"), "feed": ("entry",), "rdf": ("item",)}
# For each field, the elements that may hold it in RSS or Atom, best first.
_IN_FEEDS = {
    "text": ("encoded", "content", "description", "summary", "title"),
    "id": ("guid", "id"),
    "title": ("title",),
    "date": ("pubdate", "published", "date", "issued", "updated", "post_date"),
    "author": ("creator", "name", "author"),
}
_NOT_POSTS = ("attachment", "nav_menu_item", "wp_navigation", "wp_global_styles", "wp_template")
_NAMED_BY_ATTRIBUTE = frozenset("field column property str int long float date arr".split())
_OF_A_DOCUMENT = (PARAGRAPHS | DIVISIONS) - {"title", "head"} | {"w", "token"}
_SAMPLE_RECORDS = 200
_DEEPEST = 6


class Layout(NamedTuple):
    path: Path  # of the records, below the root
    text: Path = ()  # of the text, in a record
    text_name: str = "text"  # or as a flag names it
    has_prose: bool = True
    is_feed: bool = False
    others: frozenset[str] = frozenset()  # elements beside the records, such as a header

    def record(self, element: Element) -> Record | None:
        name = name_of(element)
        is_usual = name == self.path[-1]
        if self.is_feed:
            return _feed_item(element) if is_usual else None
        if name in DOCUMENTS:
            return document_record(element)
        if name in self.others:
            return None
        fields = _fields(element)
        texts = [without_html(value) for path, value in _leaves(fields, ()) if path == self.text]
        for key in self.text[:-1]:  # the title and the date are likely to be beside the text
            inner = fields.pop(key, {})
            inner = inner[-1] if isinstance(inner, list) else inner
            fields = (inner if isinstance(inner, dict) else {}) | fields
        if not (is_usual or texts):
            return None
        if self.text:
            fields.pop(self.text[-1], None)
            fields[self.text_name] = "\n\n".join(texts)
        return dict(map(_single_valued, fields.items()))


def find_layout(root: Element, text_field: str) -> Layout | None:
    """From the start of the tree. None if the file is one document."""
    name = name_of(root)
    if name in _FEEDS and not text_field and (name == "rss" or _has_feed_items(root)):
        return Layout(_FEEDS[name], is_feed=True)
    if name in DOCUMENTS or is_mixed(root):
        return None
    without_text, total = None, _size(root)
    for path, group in _groups(root):
        if path[-1] in DOCUMENTS:
            return Layout(path, others=frozenset({"teiheader"}))
        holds_most = 2 * sum(map(_size, group)) >= total
        if not (holds_most or text_field):
            continue
        samples = [_fields(element) for element in group[:_SAMPLE_RECORDS]]
        leaves = [leaf for fields in samples for leaf in _leaves(fields, ())]
        text = _text_path(leaves, text_field)
        repeats = len(group) > len({element.getparent() for element in group})
        is_named = text and (text_field or _is_named(text)) and not is_mixed(group[0])
        if without_text and not is_named:
            continue  # these are the fields of those records, not smaller records
        if text and ("." in text_field or _is_own(text, samples)):
            if repeats or _is_only_record(group[0], text):
                return Layout(path, text, text_field or "text", others=_before(group[0]))
        elif repeats and holds_most:
            has_prose = bool(text_field) or any(is_prose(value) for _, value in leaves)
            without_text = Layout(path, has_prose=has_prose, others=_before(group[0]))
    return without_text


def _before(first: Element) -> frozenset[str]:
    return frozenset(map(name_of, first.itersiblings(preceding=True)))


def _has_feed_items(root: Element) -> bool:
    return any(root.find(f"{{*}}{item}/{{*}}title") is not None for item in ("entry", "item"))


def _groups(root: Element) -> Iterator[tuple[Path, list[Element]]]:
    """Elements with the same path, outermost first, but for the parts of a document."""
    level: dict[Path, list[Element]] = {(): [root]}
    for _ in range(_DEEPEST):
        below = defaultdict(list)
        for path, group in level.items():
            for parent in (each for each in group if not _is_text(each) or not path):
                for child in parent:
                    if name_of(child) not in _OF_A_DOCUMENT:
                        below[*path, name_of(child)].append(child)
        level = below
        yield from level.items()


def _size(element: Element) -> int:
    attributes = sum(len(value) for each in element.iter() for value in each.values())
    return attributes + sum(len(text.strip()) for text in element.itertext())


def _is_only_record(element: Element, text: Path) -> bool:
    """An export of one record must be read as it will be once it has two."""
    parent = element.getparent()
    assert parent is not None
    is_in_plural = name_of(parent) in (name_of(element) + "s", name_of(element)[:-1] + "ies")
    is_alone = element.getprevious() is None and element.getnext() is None
    return is_alone and (is_in_plural or (len(text) == 1 and not _is_text(element)))


def _is_own(text: Path, samples: list[Record]) -> bool:
    """Not if it lies in a list of smaller records, as the posts of a thread do."""
    return not any(isinstance(fields.get(text[0]), list) and len(text) > 1 for fields in samples)


def _is_named(path: Path) -> bool:
    return text_rank(path[-1]) is not None or path[-1].lower().endswith("text")


def _text_path(leaves: list[tuple[Path, str]], text_field: str) -> Path:
    """The longest field that is named as a text, or else prose that outweighs all the others."""
    sizes: Counter[Path] = Counter()
    for path, value in leaves:
        sizes[path] += len(value)
    longest = [path for path, _ in sizes.most_common()]
    # A post's own body comes before the texts of its comments.
    own = [path for path in longest if len(path) == 1 and text_rank(path[0]) in (0, 1)]
    for path in own + longest:
        if text_field:
            if folded(text_field) in (folded(path[-1]), folded(".".join(path))):
                return path
        elif _is_named(path):
            return path
    for path, size in sizes.most_common(1):
        values = (value for each, value in leaves if each == path)
        if not text_field and 2 * size > sizes.total() and any(map(is_prose, values)):
            return path
    return ()


def _leaves(value: Any, path: Path) -> Iterator[tuple[Path, str]]:
    if isinstance(value, dict):
        for key, inner in value.items():
            yield from _leaves(inner, (*path, key))
    elif isinstance(value, list):
        for inner in value:
            yield from _leaves(inner, path)
    else:
        yield path, value


def _is_text(element: Element) -> bool:
    return is_mixed(element) or any(name_of(child) in _OF_A_DOCUMENT for child in element)


def _fields(element: Element) -> Record:
    """Its attributes and children. Its own words and paragraphs are its "text"."""
    found: dict[str, list[Any]] = defaultdict(list)
    for key, value in element.items():
        found[local_name(str(key))].append(value)
    if is_mixed(element):
        found["text"] = [prose_of(element)]
    else:
        for child in element:
            key, name = local_name(child.tag), name_of(child)
            if name in _OF_A_DOCUMENT:
                found["text"].append(prose_of(child))
            elif name in _NAMED_BY_ATTRIBUTE and (given := child.get("name")):
                found[given].append(prose_of(child))
            else:
                found[key].append(prose_of(child) if _is_text(child) else _fields(child) or "")
    return {key: values[0] if len(values) == 1 else values for key, values in found.items()}


def _single_valued(field: tuple[str, Any]) -> tuple[str, Any]:
    """A document has one id, title, date and URL, each of them a string."""
    name, value = field
    if isinstance(value, str) or not roles_named([name], DEFAULTS) - {"text"}:
        return field
    values = [leaf for _, leaf in _leaves(value, ())]
    is_in_parts = isinstance(value, dict) and all(map(str.isdecimal, values))  # year, month, day
    return name, "-".join(values) if is_in_parts else values[0]


def _feed_item(item: Element) -> Record | None:
    children = defaultdict(list)
    for child in (*item, *item.iterfind("{*}author/{*}name"), *item.iterfind("{*}group/*")):
        children[name_of(child)].append(child)
    if any(kind.text in _NOT_POSTS for kind in children["post_type"]):  # in a WordPress export
        return None
    record: Record = {}
    for field, names in _IN_FEEDS.items():
        read = prose_of if field in ("text", "title") else _string
        values = (read(child) for name in names for child in children[name])
        record[field] = next(filter(None, values), "")
    with suppress(ValueError, OverflowError):  # quicker than the reader of any date
        record["date"] = parsedate_to_datetime(record["date"]).isoformat()
    links = (link for link in children["link"] if link.get("rel", "alternate") == "alternate")
    record["url"] = next((link.get("href") or _string(link) for link in links), "")
    record["category"] = [each.get("term") or _string(each) for each in children["category"]]
    return {"text": ""} | {field: value for field, value in record.items() if value}


def _string(element: Element) -> str:
    return (element.text or "").strip()
