"""The views. A line here, then `make stub`, gives one its routes, command and function."""

from importlib import import_module
from typing import TYPE_CHECKING, Any, NamedTuple

if TYPE_CHECKING:
    from sumlens.model.view import View


class Registration(NamedTuple):
    route: str
    command: str
    module: str  # holds `VIEW`, and is imported on first use so that commands start quickly
    help: str
    costly: bool = False  # the service queues it apart from the quick views

    def load(self) -> "View[Any, Any]":
        view: View[Any, Any] = import_module(f"{__name__}.{self.module}").VIEW
        return view


_REGISTERED = (
    Registration("summary", "summarize", "summary", "Top phrases and sentences."),
    Registration("digest", "digest", "digest", "A few whole sentences that cover the rest."),
    Registration("keyphrases", "keyphrases", "keyphrases", "The noun phrases that matter most."),
    Registration(
        "collocations", "collocations", "collocations", "Words that belong together.", True
    ),
    Registration("topics", "topics", "topics", "Themes, and each document's share of them.", True),
    Registration("clusters", "clusters", "clusters", "The documents in labelled groups."),
    Registration(
        "breakdown", "breakdown", "breakdown", "The phrases of each site, month or the like."
    ),
    Registration(
        "events", "events", "events", "What happened when: the periods in which something rose."
    ),
    Registration(
        "compare", "compare", "compare", "What sets two subsets apart, and what they share."
    ),
    Registration("audit", "audit", "audit", "Copies, junk and off-topic documents.", True),
)
VIEWS = {registration.command: registration for registration in _REGISTERED}

_LISTED = {
    "documents": "The documents with snippets, the best or newest first.",
    "contexts": "The sentences that have a phrase.",
    "facets": "The commonest values of each field, and each period's count.",
    "fields": "What each field is like: numeric or not, and whether its values repeat.",
    "trends": "A phrase's count and share in each period.",
}
LISTINGS = {
    name: Registration(name, name, f"listings.{name}", help) for name, help in _LISTED.items()
}
