// The documents in labelled groups. A click narrows to one, which is then grouped again.

import { address } from "../api.js";
import { Card } from "../card.js";
import { choice } from "../controls.js";
import { passage } from "../documents.js";
import { h, hint, notice } from "../dom.js";
import { counted, number } from "../format.js";
import { noDocuments } from "../phrases.js";
import { narrow } from "../state.js";

const AUTO = "auto";
const among = (amounts) => ({ ...Object.fromEntries(amounts.map((n) => [n, number(n)])), [AUTO]: "Auto" });
const given = ({ value }) => (value === AUTO ? null : value);

export function clusters() {
  const card = new Card("Clusters", { tables: ["clusters as CSV", "members as CSV"] });
  function update(state) {
    const count = choice(state, "clusters", "Number of clusters", among([3, 5, 8, 12, 20]), AUTO);
    const size = choice(state, "grouped", "Documents to group", among([100, 1000, 5000]), AUTO);
    const url = address(state, "clusters", { count: given(count), sample_size: given(size) });
    return card.load(url, paint, { controls: [count.element, size.element] });
  }
  return { element: card.element, cards: [card], update };
}

function paint(answer) {
  const { subset, clusters: found, other_doc_ids: others, notes } = answer;
  if (!subset.documents) return noDocuments(answer);
  if (!found.length) return notice("No clusters found", notes.join(" "));
  const rest = { label: "Other", phrases: [], sentence: "These fit no cluster.", doc_ids: others };
  const all = others.length ? [...found, rest] : found;
  const most = Math.max(...all.map((each) => each.doc_ids.length));
  return [
    hint(["Click a cluster to split it into smaller ones.", ...notes].join(" ")),
    h("div.tiles", {}, all.map((each) => tile(each, most))),
  ];
}

function tile({ label, phrases, sentence, sentence_doc_id: doc_id, doc_ids: ids }, most) {
  const open = (changes) => () => narrow({ ids, cluster: label, clusters: null, grouped: null, ...changes });
  return h("section.tile.cluster", {},
    h("h3", {},
      h("button.bar", { "--size": ids.length / most, "aria-label": `${label}, ${counted(ids.length)}`, onclick: open() },
        h("bdi.name", {}, label),
        h("span.count", {}, number(ids.length)))),
    phrases.length > 0 && hint(phrases.map((phrase, place) => [place > 0 && " · ", h("bdi", {}, phrase)])),
    doc_id ? passage(sentence, { doc_id }) : h("p.passage", {}, sentence),
    h("button.quiet", { "aria-label": `Read the documents of ${label}`, onclick: open({ view: "documents" }) },
      "Read the documents"));
}
