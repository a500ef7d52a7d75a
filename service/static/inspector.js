// One phrase, close up: its trend, its sentences, how it was glued, and its documents.

import { address } from "./api.js";
import { Card } from "./card.js";
import { columnChart } from "./charts.js";
import { describe } from "./chips.js";
import { pager } from "./controls.js";
import { documentList, passage, provenance, titleOf } from "./documents.js";
import { fill, h, hint } from "./dom.js";
import { counted, number, percent } from "./format.js";
import { known } from "./phrases.js";
import {
  INSPECTOR, adding, current, go, inspectedPart, narrow, pageOf, prefixed, subsetOf, without,
} from "./state.js";

const PAGE = 5;
const REASONS = {
  pos: "the words form one name",
  mvg_window: "these words usually come with it",
  subset: "a longer phrase covers it",
  inflection: "this is its dictionary form",
};
const dialog = document.getElementById("inspector");
const title = h("h2", { id: "inspected", dir: "auto" });
const total = h("strong");
const scope = h("span");
const actions = h("div.controls");
const gluing = h("section.card", { "aria-label": "How it was glued" });
const trend = new Card("Over time", { heading: "h3" });
const contexts = new Card("In context", { heading: "h3" });
const documents = new Card("Documents", { heading: "h3" });
const cards = [trend, contexts, documents];
const closed = without(INSPECTOR);
const close = () => go(closed);

dialog.append(h("div", {},
  h("header", {},
    title,
    h("button.quiet.close", { "aria-label": "Close", onclick: close }, "×"),
    h("p.scope", {}, total, " ", scope),
    actions),
  trend.element, contexts.element, gluing, documents.element));
// Escape closes the dialog by itself, and the address has to follow.
dialog.addEventListener("close", () => !dialog.open && current().get("inspect") && close());
dialog.addEventListener("click", ({ target }) => target === dialog && close());

let shown = null;

export function showInspector(state, collection, { after, hides } = {}) {
  const ngram = state.get("inspect");
  const prefix = state.get("side") === "other" ? "other_" : "";
  const subset = subsetOf(state, prefix);
  const having = { ...subset, phrase: [...subset.phrase, ngram] };
  const subject = ngram && address(state, "documents", having);
  if (subject !== shown) {
    cards.forEach((card) => card.show(null));
    fill(total);
  }
  shown = subject;
  if (!ngram) return dialog.close();

  const chosen = describe(state, collection.fields, prefix);
  fill(scope, `in ${collection.name}`, chosen && ` · ${chosen}`);
  const add = () => narrow({ ...closed, ...inspectedPart(state), ...prefixed({ phrase: having.phrase }, prefix) });
  const hide = () => go({ ...closed, ...adding("hide", ngram) });
  fill(actions,
    h("button.primary", { "data-key": "add", onclick: add }, "Add to the filter"),
    hides && h("button", { "data-key": "hide", onclick: hide }, "Hide this phrase"));
  name(ngram);
  // On a shared link, the spelling and the history arrive with the view behind the dialog.
  after.then(() => subject === shown && name(ngram));
  if (!dialog.open) {
    dialog.showModal();
    dialog.scrollTop = 0;
  }

  const paged = (key) => ({ size: PAGE, page: pageOf(state, key) });
  documents.load(address(state, "documents", { ...having, ...paged("documents_page") }), (answer) => {
    fill(total, counted(answer.total));
    return answer.total ? documentList(answer, "documents_page", "h4") : absent();
  });
  const term = { ...subset, term: ngram };
  contexts.load(address(state, "contexts", { ...term, ...paged("sentences_page") }), sentences);
  trend.element.hidden = !collection.first_date;
  if (collection.first_date) trend.load(address(state, "trends", term), charts);
}

const absent = () => hint("No document of this selection has the phrase.");

function name(ngram) {
  const { display, sumgram_history: history, variants = [] } = known(ngram);
  fill(title, display);
  gluing.hidden = !history;
  const step = ({ prev_ngram, cur_ngram, annotator, cur_freq }) =>
    h("li", {},
      h("bdi", {}, prev_ngram), " → ", h("strong", {}, h("bdi", {}, cur_ngram)),
      hint(`Because ${REASONS[annotator] ?? annotator} (count at this step: ${number(cur_freq)}).`));
  fill(gluing,
    h("header", {}, h("h3", {}, "How it was glued")),
    history?.length ? h("ol.steps", {}, history.map(step)) : hint("It was found whole, so nothing had to be joined."),
    variants.length > 0 && h("p.variants", {}, "Also written as ",
      variants.map(({ ngram: spelling, term_freq }, place) =>
        [place > 0 && ", ", h("bdi", {}, spelling), ` (${number(term_freq)})`]), "."));
}

function sentences(answer) {
  if (!answer.total) return absent();
  const items = answer.contexts.map((context) =>
    h("li", {},
      passage(context.sentence, context),
      provenance({ ...context.doc_details, site: null }, titleOf(context))));
  return [h("ol.entries", {}, items), pager(answer, "sentences_page")];
}

function charts({ periods, trends: [found], captures }) {
  if (!periods.length) return hint("None of these documents has a date.");
  const names = periods.map((each) => each.period);
  return [
    h("div.pair", {},
      columnChart("Documents", names, found.counts, number),
      columnChart("Share", names, found.shares.map((share) => share ?? 0), percent)),
    captures === "all" && hint("A column counts every version of a page that was captured then."),
  ];
}
