// The open phrase over time, with any others that the reader sets beside it.

import { address } from "./api.js";
import { Card } from "./card.js";
import { column, spanAxis } from "./charts.js";
import { describe } from "./chips.js";
import { fill, h, hint } from "./dom.js";
import { counted, number, percent } from "./format.js";
import { columnsOf, spanOf } from "./periods.js";
import { known, phraseForm } from "./phrases.js";
import { picker } from "./picker.js";
import { adding, changed, current, go, removing } from "./state.js";
import { within } from "./timeline.js";

const MOST_LINES = 6; // as many as there are styles of line
const COLUMN_PIXELS = 10; // still wide enough for a finger
const WIDEST_PIXELS = 640; // of the chart, in the inspector
const STEM_LETTERS = 4; // a search finds other endings of a word of this length
const MEASURES = { documents: "Documents", share: "Share" };

const wordsOf = (text) => text.toLowerCase().match(/[\p{L}\p{N}]+/gu) ?? [];
const alike = (a, b) =>
  a === b || (Math.min(a.length, b.length) >= STEM_LETTERS && (a.startsWith(b) || b.startsWith(a)));
const holds = (whole, part) => wordsOf(part).every((word) => wordsOf(whole).some((each) => alike(each, word)));

/** The subset less the search and the phrases that have a term's words, or whose words it has. */
function widened(subset, terms) {
  const apart = (text) => !terms.some((term) => holds(text, term) || holds(term, text));
  return { ...subset, q: subset.q.filter(apart), phrase: subset.phrase.filter(apart) };
}

export class Trend {
  card = new Card("Over time", { heading: "h3" });
  #form = phraseForm("Add a phrase to the chart", "Add", (ngram) => go(adding("beside", ngram)));
  #redraw = () => {};

  constructor() {
    this.card.element.append(this.#form.element);
  }

  /** `list` is called with the subset that a chosen column counts. */
  show(state, collection, chosen, list) {
    const terms = [...new Set([state.get("inspect"), ...state.getAll("beside")])].slice(0, MOST_LINES);
    // Among the hits of a search for it, a phrase's share would be 100% in every period.
    const wide = widened(chosen, terms);
    const searched = wide.q.length + wide.phrase.length < chosen.q.length + chosen.phrase.length;
    const subset = state.get("among") === "hits" ? chosen : wide;
    const scope = describe(changed(state, subset), collection.fields) || "the whole collection";
    const paint = (answer) => {
      const chart = h("div");
      this.#redraw = () => fill(chart, answer.periods.length
        ? figure(answer, subset, list)
        : hint("There are no dated documents to show."));
      this.#redraw();
      return [
        chart,
        hint(`Counted in ${counted(answer.total)} (`, h("bdi", {}, scope), ").",
          answer.captures === "all" && " A column counts every version of a page that was captured then."),
      ];
    };
    this.#form.element.hidden = terms.length === MOST_LINES;
    this.#redraw(); // the measure changes with no new request
    const controls = [searched && amongHits(state), measureSwitch(state)];
    this.card.load(address(state, "trends", { ...subset, term: terms }), paint, { controls });
  }
}

const measureOf = (state) => (state.get("measure") === "share" ? "share" : "documents");

const measureSwitch = (state) =>
  h("div.switch", { role: "group", "aria-label": "Measure" }, Object.entries(MEASURES).map(([measure, label]) =>
    h("button", {
      "aria-pressed": String(measure === measureOf(state)),
      "data-key": measure,
      onclick: () => go({ measure }, { replace: true }),
    }, label)));

const amongHits = (state) =>
  h("label", {},
    h("input", {
      type: "checkbox",
      checked: state.get("among") === "hits",
      "data-key": "among",
      onchange: ({ target }) => go({ among: target.checked ? "hits" : null }, { replace: true }),
    }),
    h("span", {}, "Only the search’s hits"));

function figure({ periods, trends, captures }, subset, list) {
  const most = Math.min(innerWidth, WIDEST_PIXELS) / COLUMN_PIXELS;
  const columns = columnsOf(periods.map((each, place) => ({ ...each, place })), most);
  const entries = (first, last) => columns.slice(first, last + 1).flatMap((each) => each.entries);
  const sum = (some, count) => some.reduce((total, each) => total + count(each), 0);
  const figures = (first, last) => {
    const total = sum(entries(first, last), ({ count }) => count);
    return trends.map(({ phrase, counts }) => {
      const documents = sum(entries(first, last), ({ place }) => counts[place]);
      return { phrase, documents, total, share: total ? documents / total : null };
    });
  };
  function label(first, last) {
    const found = figures(first, last);
    // A page that was captured in several periods is counted in each.
    const bound = captures === "all" && entries(first, last).length > 1 ? "up to " : "";
    const told = ({ phrase, documents, total, share }) =>
      `${found.length > 1 ? `${known(phrase).display} ` : ""}${bound}${number(documents)} of ${number(total)} (${percent(share)})`;
    const when = spanOf(columns[first].first, columns[last].last);
    return `${when}: ${found[0].total ? found.map(told).join("; ") : "no documents"}`;
  }
  const measure = measureOf(current());
  const byColumn = columns.map((_, place) => figures(place, place));
  const series = trends.map((_, line) => byColumn.map((found) => found[line][measure]));
  const top = Math.max(...series.flat());
  const peak = columns[byColumn.findIndex((found) => found.some((each) => each[measure] === top))];
  const highest = top > 0
    && `Highest: ${measure === "share" ? percent(top) : counted(top)}, ${spanOf(peak.first, peak.last)}`;
  const advice = "Click or drag to list the documents.";
  const readout = h("p.hint.readout", {}, advice);
  const plot = picker(series[0].map((value) => series.length === 1 && column(value, top)), {
    title: "The phrase in each period. Arrow keys move, Shift extends, Enter lists the documents.",
    label,
    onpoint: (first, last) => (readout.textContent = first == null ? advice : label(first, last)),
    onchoose: (first, last) =>
      list({ ...subset, ...within(columns[first].first, columns[last].last, changed("", subset)) }),
  });
  return h("figure.trend", {},
    series.length > 1 && legend(trends.map(({ phrase }) => phrase)),
    h("p.hint", {}, highest || "No dated document has it."),
    h("div.lined", {}, plot, series.length > 1 && lines(series, top)),
    spanAxis(columns),
    readout);
}

function drawing(width, paths) {
  const element = (name, attributes) => {
    const made = document.createElementNS("http://www.w3.org/2000/svg", name);
    Object.entries(attributes).forEach(([key, value]) => made.setAttribute(key, value));
    return made;
  };
  const svg = element("svg", { viewBox: `0 0 ${width} 1`, preserveAspectRatio: "none", "aria-hidden": "true" });
  svg.append(...paths.map(([line, d]) => element("path", { class: `line-${line}`, d })));
  return svg;
}

/** A period without documents has no share, and breaks the line. */
function lines(series, top) {
  const path = (values) => values.map((value, place) =>
    (value === null ? "" : `${values[place - 1] == null ? "M" : "L"}${place + 0.5} ${1 - (value / top || 0)}h0`));
  return drawing(series[0].length, series.map((values, line) => [line, path(values).join("")]));
}

function legend(terms) {
  const key = (term, line) => {
    const { display } = known(term);
    const others = terms.filter((each) => each !== term);
    const open = () => go({ inspect: term, beside: others, documents_page: null, opposite_page: null });
    return h("li", {}, drawing(1, [[line, "M0 0.5H1"]]), line === 0 ? h("strong", {}, h("bdi", {}, display)) : [
      h("button.quiet", { "aria-label": `Follow ${display}`, onclick: open }, h("bdi", {}, display)),
      h("button.quiet.hide", {
        "aria-label": `Remove ${display} from the chart`,
        "data-key": `remove ${term}`,
        onclick: () => go(removing("beside", term)),
      }, "×"),
    ]);
  };
  return h("ul.keys", { "aria-label": "Phrases on the chart" }, terms.map(key));
}
