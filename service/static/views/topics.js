// Topics, each as a word cloud, and their shares over time.

import { address } from "../api.js";
import { Card } from "../card.js";
import { spanAxis } from "../charts.js";
import { anyAmount } from "../controls.js";
import { titleOf } from "../documents.js";
import { h, hint } from "../dom.js";
import { counted, percent } from "../format.js";
import { columnsOf, spanOf } from "../periods.js";
import { caveats, cloud, nothingFound } from "../phrases.js";
import { picker } from "../picker.js";
import { narrow } from "../state.js";

const MOST_TOPICS = 100; // the service's limit
const MOST_COLUMNS = 31; // wide enough for a finger, and for a sample to leave few of them empty
const HUES = [205, 55, 150, 330, 95, 270, 20, 180, 300, 120, 240, 0];
// Neighbours in a stack differ in lightness too, for readers who cannot tell the hues apart.
// When the hues run out, they come again in the other shade.
const shade = (place) => (place + Math.floor(place / HUES.length)) % 2;
const colour = (place) => ({ "--hue": HUES[place % HUES.length], "--shade": shade(place) });
const nounFor = ({ sampled, documents }) => (sampled < documents ? "sampled document" : "document");
const sum = (values) => values.reduce((a, b) => a + b, 0);

export function topics() {
  const card = new Card("Topics");
  function update(state) {
    const count = anyAmount(state, "topics", "Number of topics", MOST_TOPICS, 6);
    const url = address(state, "topics", { count: count.value, top: 20, assignments_count: 0 });
    return card.load(url, paint, { controls: count.element });
  }
  return { element: card.element, cards: [card], update };
}

function paint(answer) {
  const sampling = caveats(answer, (sample) => `Topics, their shares and their documents describe ${sample}.`);
  if (!answer.topics.length) return [nothingFound(answer, "topics"), sampling];
  return [
    hint("Groups of words that tend to appear in the same documents."),
    answer.timeline.length > 1 && shares(answer),
    h("div.tiles", {}, answer.topics.map((topic, place) => tile(topic, place, nounFor(answer.subset)))),
    sampling,
  ];
}

function shares({ topics, timeline, subset }) {
  const columns = columnsOf(timeline, MOST_COLUMNS).map(({ first, last, entries }) => {
    const documents = sum(entries.map((each) => each.documents));
    const mean = (topic) => sum(entries.map((each) => each.shares[topic] * each.documents)) / documents;
    return { first, last, documents, shares: documents ? topics.map((_, topic) => mean(topic)) : [] };
  });
  const name = ({ first, last, documents }) => `${spanOf(first, last)}: ${counted(documents, nounFor(subset))}`;
  const readout = h("span.hint");
  const values = topics.map(() => h("b"));
  function onpoint(place) {
    const column = columns[place];
    const shown = column?.shares ?? topics.map(({ weight }) => weight);
    readout.textContent = column ? name(column) : "All periods. Point at a column for its shares.";
    values.forEach((value, topic) => (value.textContent = shown.length ? percent(shown[topic]) : "–"));
  }
  onpoint();
  const label = (place) =>
    [name(columns[place]), ...columns[place].shares.map((share, topic) => `${topics[topic].label} ${percent(share)}`)]
      .join("; ");
  const stacks = columns.map((column) =>
    h("span.stack", {}, column.shares.map((share, topic) => h("b", { ...colour(topic), "--size": share }))));
  return h("figure.shares", {},
    h("figcaption", {}, "Share over time", readout),
    h("div.scale", { "aria-hidden": "true" }, [1, 0.5, 0].map((share) => h("span", {}, percent(share)))),
    picker(stacks, { title: "Topic shares by period. Arrow keys move.", label, onpoint }),
    spanAxis(columns),
    h("ul.key", { "aria-label": "Legend" }, topics.map((topic, place) =>
      h("li", colour(place), h("bdi", {}, topic.label), values[place]))));
}

function tile({ label, weight, words, documents, doc_ids: ids }, place, noun) {
  const typical = documents.slice(0, 3).map((each) =>
    h("li", {}, titleOf(each)));
  const text = `Read ${counted(ids.length, noun)}`;
  return h("section.tile.topic", colour(place),
    h("header", {}, h("h3", {}, h("bdi", {}, label)), h("span.hint", {}, percent(weight))),
    cloud(words.map((each) => ({ ...each, ngram: each.word })), (word) => word.weight),
    h("ul.typical", { "aria-label": "Typical documents" }, typical),
    ids.length
      ? h("button.quiet", {
        "aria-label": `${text} of ${label}`,
        title: "Those in which this is the largest topic",
        onclick: () => narrow({ ids, topic: label, view: "documents" }),
      }, text)
      : hint("It is not the largest topic of any document."));
}
