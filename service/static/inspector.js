// One phrase, close up: its trend, the documents and sentences that have it, and how it was glued.

import { address } from "./api.js";
import { Card } from "./card.js";
import { describe } from "./chips.js";
import { pager } from "./controls.js";
import { entry } from "./documents.js";
import { fill, h, hint } from "./dom.js";
import { drawer } from "./drawer.js";
import { counted, number } from "./format.js";
import { hiding, isHidden, known, phraseLink, restoring } from "./phrases.js";
import {
  INSPECTOR, SUBSET, current, go, inspectedPart, isNarrowed, narrow, pageOf, prefixed, subsetOf, without,
} from "./state.js";
import { Trend } from "./trend.js";

const PAGE = { size: 5, per_document: 2 };
const REASONS = {
  pos: "the words form one name",
  mvg_window: "these words usually come with it",
  subset: "a longer phrase covers it",
  inflection: "this is its dictionary form",
};
const title = h("h2", { id: "inspected", dir: "auto" });
const scopes = h("div");
const actions = h("div.controls");
const gluing = h("section.card", { "aria-label": "How it was glued" });
const trend = new Trend();
// The second list is for the opposite side of a comparison.
const lists = [["Documents", "documents_page"], ["On the other side", "opposite_page"]].map(([name, pageKey]) => {
  const [card, total, scope] = [new Card(name, { heading: "h3" }), h("strong"), h("span")];
  return { card, pageKey, total, scope, line: h("p.scope", {}, total, " ", scope) };
});
const cards = [trend.card, ...lists.map(({ card }) => card)];
const closed = without(INSPECTOR);
const inspector = drawer(document.getElementById("inspector"), INSPECTOR, {
  title,
  content: [h("div.counts", {}, scopes, actions), cards.map(({ element }) => element), gluing],
});

let shown = null;

/** The subsets in which the phrase is counted. First comes the one in which it was clicked. */
function sidesOf(state, { name, fields }) {
  const side = (prefix) => {
    const place = [name, describe(state, fields, prefix)].filter(Boolean).join(" · ");
    return { prefix, subset: subsetOf(state, prefix), place };
  };
  const [first, other] = [side(""), side("other_")];
  if (!state.get("side")) return [first];
  const second = isNarrowed(other.subset) ? other : { ...first, rest: true, place: `the rest of ${name}` };
  return state.get("side") === "other" ? [second, first] : [first, second];
}

export function showInspector(state, collection, { after, hides } = {}) {
  const ngram = state.get("inspect");
  const sides = ngram ? sidesOf(state, collection) : [];
  const subject = JSON.stringify([ngram, sides.map(({ subset, rest }) => address(state, "", { ...subset, rest }))]);
  if (subject !== shown) {
    cards.forEach((card) => card.show(null));
    lists.forEach(({ total }) => fill(total));
  }
  shown = subject;
  if (!ngram) return inspector.close();

  name(ngram);
  // On a shared link, the spelling and the history arrive with the view behind the dialog.
  after.then(() => subject === shown && name(ngram));
  const [side] = sides;
  fill(actions, !side.rest && narrowing(state, side, ngram), hides && hideButton(state, ngram));
  inspector.open();

  fill(scopes, sides.map((_, place) => lists[place].line));
  lists.forEach((list, place) => showList(list, state, sides[place]));
  trend.card.element.hidden = !collection.first_date;
  // No address names the rest, so its chart is that of the whole collection.
  const charted = side.rest ? subsetOf(new URLSearchParams()) : side.subset;
  if (collection.first_date) trend.show(state, collection, charted, (subset) => listAll(subset, ngram));
}

function narrowing(state, { prefix, subset }, ngram) {
  const add = () =>
    narrow({ ...closed, ...inspectedPart(state), ...prefixed({ phrase: [...subset.phrase, ngram] }, prefix) });
  return [
    h("button.primary", { "data-key": "add", onclick: add }, "Add to the filter"),
    h("button", { "data-key": "list", onclick: () => listAll(subset, ngram) }, "List the documents"),
  ];
}

function hideButton(state, ngram) {
  const [label, changes] = isHidden(state, ngram) ? ["Restore", restoring] : ["Hide", hiding];
  const onclick = () => go({ ...closed, ...changes(ngram) });
  return h("button", { "data-key": "hide", onclick }, `${label} this phrase`);
}

function listAll(subset, ngram) {
  const differs = (key) => String(subset[key]) !== String(current().getAll(key)); // so ids keep their name
  const changes = Object.fromEntries(SUBSET.filter(differs).map((key) => [key, subset[key]]));
  narrow({ ...closed, ...changes, phrase: [...subset.phrase, ngram], view: "documents" });
}

function showList({ card, pageKey, total, scope }, state, side) {
  card.element.hidden = !side;
  if (!side) return;
  fill(scope, "in ", h("bdi", {}, side.place));
  const asked = { ...side.subset, ...PAGE, rest: side.rest, term: state.get("inspect"), page: pageOf(state, pageKey) };
  card.load(address(state, "contexts", asked), (answer) => {
    fill(total, counted(answer.total));
    if (!answer.total) return hint("No document here has the phrase.");
    const byDocument = Map.groupBy(answer.contexts, ({ doc_id }) => doc_id);
    const items = [...byDocument.values()].map((contexts) =>
      entry("h4", contexts[0], contexts.map((each) => ({ ...each, text: each.sentence }))));
    return [state.get("side") && hint("In ", h("bdi", {}, side.place)), h("ol.entries", {}, items), pager(answer, pageKey)];
  });
}

function name(ngram) {
  const { display, sumgram_history: history, variants = [] } = known(ngram);
  fill(title, display);
  gluing.hidden = !history;
  const spelling = (other) => (other === ngram ? h("bdi", {}, other) : phraseLink(other));
  const step = ({ prev_ngram, cur_ngram, annotator, cur_freq }) =>
    h("li", {},
      spelling(prev_ngram), " → ", h("strong", {}, spelling(cur_ngram)),
      hint(`Because ${REASONS[annotator] ?? annotator} (count at this step: ${number(cur_freq)}).`));
  fill(gluing,
    h("header", {}, h("h3", {}, "How it was glued")),
    history?.length ? h("ol.steps", {}, history.map(step)) : hint("It was found whole, so nothing had to be joined."),
    variants.length > 0 && h("p.variants", {}, "Also written as ",
      variants.map((each, place) => [place > 0 && ", ", spelling(each.ngram), ` (${number(each.term_freq)})`]), "."));
}
