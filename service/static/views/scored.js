// Keyphrases and collocations: phrases with a score, as bars and as a cloud.

import { address } from "../api.js";
import { Card } from "../card.js";
import { amount } from "../controls.js";
import { h, hint } from "../dom.js";
import { caveats, cloud, exactCounts, nothingFound, phraseBars, shareOf } from "../phrases.js";

function scored(route, title, meaning) {
  const card = new Card(title);
  const score = (phrase) => phrase.score;
  function paint(answer) {
    const { subset } = answer;
    const phrases = answer.phrases.map((each) => ({ ...each, ngram: each.phrase }));
    if (!phrases.length) return [nothingFound(answer, route), caveats(answer, exactCounts)];
    return [
      hint(meaning),
      h("div.pair", {},
        h("div", {},
          h("p.legend", {}, subset.counted === "documents" ? "Documents, share" : "Occurrences"),
          phraseBars(phrases, { size: score, aside: shareOf(subset), subset })),
        cloud(phrases, score)),
      caveats(answer, exactCounts),
    ];
  }
  function update(state) {
    const top = amount(state, "top", "Show", [10, 15, 25, 50, 100], 25);
    return card.load(address(state, route, { top: top.value }), paint, { controls: top.element });
  }
  return { element: card.element, cards: [card], update };
}

export const keyphrases = () =>
  scored("keyphrases", "Keyphrases",
    "Terms that would serve as subject headings. A longer bar is a more central term.");

export const collocations = () =>
  scored("collocations", "Collocations",
    "Words that come together far more often than by chance. A longer bar is a tighter bond.");
