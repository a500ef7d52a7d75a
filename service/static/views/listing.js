// The subset's documents.

import { address } from "../api.js";
import { Card } from "../card.js";
import { documentList } from "../documents.js";
import { noDocuments } from "../phrases.js";
import { pageOf } from "../state.js";

export function listing() {
  const card = new Card("Documents");
  const paint = (answer) => (answer.total ? documentList(answer, "page", "h3") : noDocuments(answer));
  const update = (state) =>
    card.load(address(state, "documents", { size: 20, page: pageOf(state, "page") }), paint);
  return { element: card.element, cards: [card], update };
}
