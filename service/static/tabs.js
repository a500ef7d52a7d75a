// The views, sorted by the question that they answer: a tab for each question.

import { h } from "./dom.js";
import { changed, go, linkTo } from "./state.js";
import { audit } from "./views/audit.js";
import { breakdown } from "./views/breakdown.js";
import { clusters } from "./views/clusters.js";
import { compare } from "./views/compare.js";
import { events } from "./views/events.js";
import { listing } from "./views/listing.js";
import { collocations, keyphrases } from "./views/scored.js";
import { summary } from "./views/summary.js";
import { topics } from "./views/topics.js";

// A view's `create` returns its `element`, its `cards`, whether it `hides` phrases on request, and
// `update`, which settles once its main answer shows. It may have `leave`, to undo what it drew
// elsewhere. A tab opens on its first view.
const view = (name, label, create) => ({ name, label, create });
const tab = (label, question, ...views) => ({ label, question, views });
const TABS = [
  tab("Overview", "What is this about?",
    view("phrases", "Phrases", summary),
    view("keyphrases", "Keyphrases", keyphrases),
    view("collocations", "Collocations", collocations)),
  tab("Themes", "Which subjects does it hold?",
    view("clusters", "Clusters", clusters),
    view("topics", "Topics", topics)),
  tab("Events", "What happened when?",
    view("events", "Events", events)),
  tab("Compare", "How do its parts differ?",
    view("compare", "Two selections", compare),
    view("breakdown", "By group", breakdown)),
  tab("Documents", "What exactly is in it?",
    view("documents", "List", listing),
    view("audit", "Audit", audit)),
];
const VIEWS = TABS.flatMap(({ views }) => views);

export const viewOf = (state) => VIEWS.find(({ name }) => name === state.get("view")) ?? VIEWS[0];

export const tabOf = (shown) => TABS.find(({ views }) => views.includes(shown));

export function tabs(state) {
  const shown = viewOf(state);
  const open = tabOf(shown);
  return [
    h("div.tabs", {}, TABS.map((each) => link(state, each.views[0], each.label, each === open && "true"))),
    h("div.question", {},
      h("p", {}, open.question),
      open.views.length > 1 && h("div.views", {},
        open.views.map((each) => link(state, each, each.label, each === shown && "page")))),
  ];
}

function link(state, target, label, current) {
  const changes = { view: target === VIEWS[0] ? null : target.name, page: null };
  function onclick(event) {
    if (event.ctrlKey || event.metaKey || event.shiftKey) return;
    event.preventDefault();
    go(changes);
  }
  const href = linkTo(changed(state, changes));
  return h("a", { href, "aria-current": current, "data-key": label, onclick }, label);
}
