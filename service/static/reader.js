// One document in full, at the place that was clicked, with its fields and its own phrases.

import { address } from "./api.js";
import { nameOf, provenance } from "./documents.js";
import { fill, h, hint } from "./dom.js";
import { drawer } from "./drawer.js";
import { fieldTexts } from "./fields.js";
import { counted, fieldName, number } from "./format.js";
import { FullText, placeOf } from "./fulltext.js";
import { Panel } from "./panel.js";
import { inspect, known, remember } from "./phrases.js";
import { READER, SUBSET, go, subsetOf, without } from "./state.js";

// The title and the line below it show these.
const SHOWN_ABOVE = /^(title|date|replay_url|shown_capture|superseded|captures|other_captures\..*)$/;
const roomy = matchMedia("(min-width: 861px)");
const title = h("h2", { id: "reading", dir: "auto" });
const tools = h("div.controls");
const source = h("div.source");
const text = new Panel(h("article.card"));
const phrases = new Panel();
const fields = h("dl");
const about = h("details.about.card", {},
  h("summary", {}, "Fields and phrases"),
  fields,
  h("section", { "aria-label": "Its phrases" }, h("h3", {}, "Its phrases"), phrases.element));
const dialog = document.body.appendChild(h("dialog", { id: "reader" }));
const reader = drawer(dialog, READER, { title, tools: [source, tools], content: [about, text.element] });

let shown = null;

export function showReader(state) {
  const id = state.get("read");
  if (id !== shown) {
    [text, phrases].forEach((panel) => panel.show());
    [tools, source, fields].forEach((element) => fill(element));
    fill(title, "Document");
    about.open = roomy.matches;
  }
  shown = id;
  if (!id) return reader.close();
  reader.open();

  const { q, phrase, from, to } = subsetOf(state, state.get("side") === "other" ? "other_" : "");
  const own = state.get("mark");
  const marks = own ? { phrase: own } : { q, phrase: [...phrase, state.get("inspect")] };
  const whole = without(SUBSET);
  const after = text.load(
    address(state, `documents/${encodeURIComponent(id)}`,
      { ...whole, ...marks, from, to, sent_indx: state.get("sentence") }),
    (answer) => paint(answer, state));
  phrases.load(
    address(state, "summary", {
      ...whole,
      ids: id,
      captures: "all",
      rank: "frequent",
      keep_junk: true,
      no_rank_sentences: true,
      no_rank_docs: true,
      no_parent_sentences: true,
    }), ownPhrases, { after });
}

function paint(answer, state) {
  const { doc_details: details, matches, sentence, notes = [] } = answer;
  const [own, ends] = [state.get("mark"), state.getAll("quote")];
  const quote = sentence ?? (ends.length ? placeOf(answer.text, ends) : null);
  const body = new FullText(answer.text, matches, quote);
  const steps = stepper(body, matches, own ? 0 : quote?.[0] ?? 0);
  fill(title, nameOf(answer));
  fill(source, provenance(details));
  fill(fields, [...fieldTexts(details), ["id", answer.doc_id]]
    .filter(([name]) => !SHOWN_ABOVE.test(name))
    .map(([name, value]) => [h("dt", {}, fieldName(name)), h("dd", { dir: "auto" }, value)]));
  fill(tools, steps.element, own && [
    h("button", { "data-key": "follow", onclick: () => inspect(own) }, "Follow ", h("bdi", {}, known(own).display)),
    h("button.quiet", { "data-key": "unmark", onclick: () => mark(null) }, "Unmark"),
  ]);
  queueMicrotask(() => { // once the text is on the page
    if (own && matches.length) return steps.next();
    const quoted = body.quoted();
    quoted?.focus({ preventScroll: true });
    quoted?.scrollIntoView({ block: quoted.offsetHeight > innerHeight / 2 ? "start" : "center" });
  });
  const lost = ends.length > 0 && !quote && "The quoted words were not found in the text as it is now.";
  return [[...notes, lost].map((note) => note && hint(note)), body.element];
}

/** Buttons that go from match to match, beginning at a point of the text. */
function stepper(body, matches, point) {
  const status = h("span.hint", { role: "status" }, `${number(matches.length)} marked`);
  const first = matches.findLastIndex(([start]) => start < point) + 1;
  let place = null;
  function step(by) {
    place = ((place === null ? first + Math.min(by, 0) : place + by) + matches.length) % matches.length;
    body.element.querySelector("[aria-current]")?.removeAttribute("aria-current");
    const match = body.match(place);
    match.setAttribute("aria-current", "true");
    match.scrollIntoView({ block: "center" });
    fill(status, `${number(place + 1)} of ${number(matches.length)}: `, h("bdi", {}, match.textContent));
  }
  const button = (label, arrow, by) =>
    h("button", { "aria-label": label, title: label, "data-key": label, onclick: () => step(by) }, arrow);
  return {
    next: () => step(1),
    element: matches.length > 0 && [button("Previous match", "↑", -1), button("Next match", "↓", 1), status],
  };
}

const mark = (ngram) => go({ mark: ngram }, { replace: true });

function ownPhrases({ top_sumgrams: found }) {
  if (!found.length) return hint("No phrase stands out.");
  const most = Math.max(...found.map(({ term_freq }) => term_freq));
  const bar = ({ ngram, display, term_freq }) =>
    h("li", {}, h("button.bar", {
      "--size": term_freq / most,
      "aria-label": `Mark ${display}, ${counted(term_freq, "occurrence")}`,
      onclick: () => (remember({ ...known(ngram), display }), mark(ngram)),
    }, h("bdi.name", {}, display), h("span.count", {}, number(term_freq))));
  return [h("ol.bars", {}, found.map(bar)), hint("Click a phrase to mark it in the text.")];
}
