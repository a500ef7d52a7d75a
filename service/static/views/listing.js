// The subset's documents.

import { address } from "../api.js";
import { Card } from "../card.js";
import { pager } from "../controls.js";
import { entry } from "../documents.js";
import { h } from "../dom.js";
import { noDocuments } from "../phrases.js";
import { pageOf } from "../state.js";

export function listing() {
  const card = new Card("Documents");
  const update = (state) =>
    card.load(address(state, "documents", { size: 20, page: pageOf(state, "page") }), paint);
  return { element: card.element, cards: [card], update };
}

function paint(answer) {
  if (!answer.total) return noDocuments(answer);
  const items = answer.documents.map((listed) => entry("h3", listed, listed.highlights));
  return [h("ol.entries", {}, items), pager(answer, "page")];
}
