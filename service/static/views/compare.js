// The subset beside another, or beside the rest of the collection.

import { address } from "../api.js";
import { Card } from "../card.js";
import { describe, subsetChips } from "../chips.js";
import { dateInput, submitting } from "../controls.js";
import { fill, h, hint, notice } from "../dom.js";
import { FEW, Filters } from "../filters.js";
import { counted, percent } from "../format.js";
import { Panel } from "../panel.js";
import { caveats, exactCounts, noDocuments, phraseBars } from "../phrases.js";
import { go, isNarrowed, narrow, prefixed, subsetOf } from "../state.js";
import { hiddenPhrases } from "./summary.js";

const OTHER = "other_";
const TABLES = ["CSV: first side", "CSV: second side", "CSV: shared"];

export function compare(collection) {
  const card = new Card("Comparison", { tables: TABLES });
  const values = new Panel();
  const filters = new Filters(collection, OTHER);
  const form = h("form.controls", { onsubmit: submitting(go) });
  const chips = h("div.chips");
  const chooser = h("section.card.chooser", { "aria-label": "Compare with" },
    h("header", {}, h("h2", {}, "Compare with"), chips),
    form,
    h("details", {}, h("summary", {}, "Filters for the second side"), values.element));

  function update(state) {
    const [ours, theirs] = [subsetOf(state), subsetOf(state, OTHER)];
    const named = isNarrowed(theirs);
    fill(form, inputs(state, collection));
    fill(chips, named ? subsetChips(state, collection.fields, OTHER) : hint("the rest of the collection"));
    const swap = () => narrow({ ...theirs, ...prefixed(ours, OTHER) });
    const controls = named && isNarrowed(ours)
      && h("button", { "data-key": "swap", onclick: swap }, "Swap sides");
    const url = address(state, "compare", {
      ...(named && prefixed(theirs, OTHER)),
      add_stopwords: state.getAll("hide"),
      keep_phrases: state.getAll("keep"),
    });
    const after = named || isNarrowed(ours)
      ? card.load(url, (answer) => paint(answer, state, collection, named), { controls })
      : card.show(notice("Choose what to compare",
        "Search, or pick a filter or a date, to set part of the collection beside the rest."));
    values.load(address(state, "facets", { ...theirs, size: FEW }), ({ facets }) => {
      filters.show(facets);
      return filters.element;
    }, { after });
    return after;
  }
  const element = h("div.stacked", {}, chooser, card.element);
  return { element, cards: [card, values], update, hides: true, leave: () => filters.leave() };
}

const inputs = (state, collection) => [
  h("input", {
    type: "search",
    name: "other_q",
    value: state.get("other_q"),
    placeholder: "Another search",
    "aria-label": "Search for the second side",
    "data-key": "other_q",
  }),
  collection.first_date && [
    dateInput("other_from", "From", state.get("other_from"), collection.first_date),
    dateInput("other_to", "To", state.get("other_to"), collection.last_date),
  ],
  h("button", { "data-key": "compare" }, "Compare"),
];

const turned = (phrase) => ({
  ...phrase,
  term_freq: phrase.other_freq,
  term_rate: phrase.other_rate,
  other_rate: phrase.term_rate,
});

function paint(answer, state, { fields }, named) {
  if (!answer.subset.documents) return noDocuments(answer);
  const aside = (phrase) => `${percent(phrase.term_rate)} vs ${percent(phrase.other_rate)}`;
  const side = (tag, title, note, phrases, counts = "first") =>
    h(tag, {},
      h("header", {}, h("h3", {}, h("bdi", {}, title)), h("span.hint", {}, note)),
      phrases.length ? phraseBars(phrases, { aside, changes: { side: counts } }) : hint("No phrase stands out."));
  const second = named ? describe(state, fields, OTHER) : "The rest of the collection";
  return [
    hint("The phrases typical of each side: documents, then the share on that side vs the other."),
    h("div.pair.versus", {},
      side("section.tile", describe(state, fields) || "The whole collection",
        counted(answer.subset.documents), answer.distinctive),
      side("section.tile.second", second, counted(answer.other_subset.documents),
        answer.other_distinctive.map(turned), "other")),
    h("div.versus", {},
      side("section.tile.shared", "Common to both", "counted on the first side", answer.shared)),
    caveats(answer, exactCounts),
    hiddenPhrases(state, answer.suppressed),
  ];
}
