// Topics, each as a word cloud, and their shares over time.

import { address } from "../api.js";
import { Card } from "../card.js";
import { axis, plot } from "../charts.js";
import { amount } from "../controls.js";
import { titleOf } from "../documents.js";
import { h, hint, outsideLink } from "../dom.js";
import { percent, period } from "../format.js";
import { caveats, cloud, nothingFound } from "../phrases.js";

const HUES = [205, 55, 150, 330, 95, 270, 20, 180, 300, 120, 240, 0];
const hue = (place) => ({ "--hue": HUES[place % HUES.length] });

export function topics() {
  const card = new Card("Topics");
  function update(state) {
    const count = amount(state, "topics", "Topics", [2, 4, 6, 8, 12], 6);
    const url = address(state, "topics", { count: count.value, top: 20, assignments_count: 0 });
    return card.load(url, paint, { controls: count.element });
  }
  return { element: card.element, cards: [card], update };
}

function paint(answer) {
  const sampling = caveats(answer, (sample) => `Topics and their shares describe ${sample}.`);
  if (!answer.topics.length) return [nothingFound(answer, "topics"), sampling];
  return [
    hint("Groups of words that tend to appear in the same documents."),
    answer.timeline.length > 1 && shares(answer),
    h("div.tiles", {}, answer.topics.map(tile)),
    sampling,
  ];
}

function shares({ topics, timeline }) {
  const columns = timeline.map((each) =>
    h("span.stack", {}, each.shares.map((share, place) =>
      h("b", {
        ...hue(place),
        "--size": share,
        title: `${period(each.period)}, ${topics[place].label}: ${percent(share)}`,
      }))));
  const peaks = topics.map(({ label }, place) => {
    const peak = timeline.reduce((a, b) => (b.shares[place] > a.shares[place] ? b : a));
    return `${label} peaks in ${period(peak.period)}`;
  });
  return h("figure.shares", {},
    h("figcaption", {}, "Share over time", h("span.hint", {}, "periods without documents are skipped")),
    plot({ role: "img", "aria-label": `Topic shares over time. ${peaks.join("; ")}.` }, columns),
    axis(timeline.map((each) => each.period)));
}

function tile({ label, weight, words, documents }, place) {
  const typical = documents.slice(0, 3).map((each) =>
    h("li", {}, outsideLink(each.doc_details.url, titleOf(each)) ?? titleOf(each)));
  return h("section.tile.topic", hue(place),
    h("header", {}, h("h3", {}, h("bdi", {}, label)), h("span.hint", {}, percent(weight))),
    cloud(words.map((each) => ({ ...each, ngram: each.word })), (word) => word.weight),
    h("ul.typical", { "aria-label": "Typical documents" }, typical));
}
