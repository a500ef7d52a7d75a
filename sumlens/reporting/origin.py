"""What a report was made from, in words and as a command that makes it again."""

import json
import re
import shlex
from collections.abc import Iterator, Mapping, Sequence
from keyword import iskeyword
from typing import Any, NamedTuple

from sumlens.model.document import facet_value, without_credentials
from sumlens.model.parameters import flag_of

_SECRET = re.compile(
    r"([?&;#][\w.-]*(?:token|key|secret|sig|signature|pass|password|pwd|auth|credential|jwt)=)"
    r"[^&#]*",
    re.I,
)
_LABELS = {
    "q": "Search",
    "best": "Only the best hits",
    "filter": "Only with",
    "exclude": "Without",
    "range": "In the range",
    "from": "From",
    "to": "To",
    "phrase": "With the phrase",
    "ids": "Chosen by id",
    "query": "OpenSearch query",
    "add_stopwords": "Hidden words",
}


class Origin(NamedTuple):
    """With neither a collection nor sources, the documents were handed over in Python."""

    values: Mapping[str, Any]  # the parameters that were given
    collection: str | None = None
    sources: Sequence[str] = ()

    def choices(self) -> dict[str, list[str]]:
        chosen = {"Collection": [self.collection or ""], "Read from": self._public_sources()}
        for name, label in _LABELS.items():
            texts = _texts(name, self.values.get(name))
            if name == "ids" and self.values.get(name) is not None:
                texts = [f"{len(set(filter(None, texts))):,}"]
            chosen["Focus" if name == "q" and not self.collection else label] = texts
        return {label: texts for label, texts in chosen.items() if any(texts)}

    def command(self) -> str:
        """For a POSIX shell; or a line of Python, where there are no sources to name."""
        if not self.collection and not self.sources:
            given = (f"{name}{'_' * iskeyword(name)}={v!r}, " for name, v in self.values.items())
            return f"sumlens.report(documents, {''.join(given)}output='report.html')"
        words = ["sumlens", "report", *(["-c", self.collection] if self.collection else [])]
        words += [f"./{s}" if s.startswith("-") and s != "-" else s for s in self._public_sources()]
        line = " ".join([*map(_quoted, words), *self._flags(), "-o report.html"])
        piped = _texts("query", self.values.get("query"))
        return "".join(f"printf %s {_quoted(query)} | " for query in piped) + line

    def lacks_secrets(self) -> bool:
        return self._public_sources() != list(self.sources)

    def _public_sources(self) -> list[str]:
        return list(map(without_secrets, self.sources))

    def _flags(self) -> Iterator[str]:
        for name, value in sorted(self.values.items()):
            if value is True:
                yield flag_of(name)
                continue
            for text in _texts(name, value):
                if name == "add_stopwords" and re.search(r"/|\.txt$", text, re.I):
                    text += " "  # or the command would read a file of that name
                yield f"{flag_of(name)} {'-' if name == 'query' else _quoted(text)}"


def without_secrets(address: str) -> str:
    """A URL without its user and password, and the parameters that are named like secrets."""
    return _SECRET.sub(r"\1", without_credentials(address)) if "://" in address else address


def _texts(name: str, value: Any) -> list[str]:
    """A parameter's value, as a command line gives it."""
    if value is None or value is False or value == "":
        return []
    if name == "query":
        return [json.dumps(value, ensure_ascii=False)]
    if isinstance(value, Mapping):
        listed = {field: v if isinstance(v, list) else [v] for field, v in value.items()}
        return [f"{field}:{facet_value(v)}" for field, own in listed.items() for v in own or [""]]
    texts = list(map(str, value if isinstance(value, list) else [value]))
    if name == "add_stopwords":
        return [text.strip() for text in texts]
    return texts or [""] * (name == "ids")  # no ids select nothing


def _quoted(word: str) -> str:
    """What cannot be seen is spelled out, since a page would not carry it to the clipboard."""
    if word.isprintable():
        return shlex.quote(word)

    def spelled(character: str) -> str:
        if character.isprintable() and character not in "\\'!":
            return character
        return "".join(f"\\{byte:03o}" for byte in character.encode(errors="surrogateescape"))

    return f"$'{''.join(map(spelled, word))}'"
