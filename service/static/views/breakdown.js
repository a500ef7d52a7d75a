// A field's values, or the periods, each with its own phrases.

import { address } from "../api.js";
import { Card } from "../card.js";
import { amount, choice, rankSwitch } from "../controls.js";
import { h, hint, notice } from "../dom.js";
import { counted, fieldName, period } from "../format.js";
import { noDocuments, phraseBars } from "../phrases.js";
import { fieldOf, narrow } from "../state.js";
import { within } from "../timeline.js";

const PERIODS = ["year", "month", "day"];
const LAST = ["language", "url"]; // seldom the grouping to start with

export function breakdown(collection) {
  const card = new Card("Phrases by group");
  const { fields } = collection;
  const groupings = [
    ...fields.filter((field) => !LAST.includes(field)),
    ...(collection.first_date ? PERIODS : []),
    ...fields.filter((field) => LAST.includes(field)),
  ];
  function update(state) {
    if (!groupings.length) {
      return card.show(notice("Nothing to group by", "This collection has no fields and no dates."));
    }
    const labels = Object.fromEntries(groupings.map((name) => [name, fieldName(name)]));
    const by = choice(state, "by", "Group by", labels);
    const groups = amount(state, "groups", "Groups", [6, 12, 24], 6);
    const rank = rankSwitch(state);
    const url = address(state, "breakdown", { by: by.value, groups: groups.value, rank: rank.value });
    const tile = (group) => groupTile(group, by.value, state, fields);
    const paint = (answer) =>
      answer.groups.length ? h("div.tiles", {}, answer.groups.map(tile))
        : answer.total ? notice("No groups", "None of these documents has such a value.")
          : noDocuments();
    return card.load(url, paint, { controls: [by.element, groups.element, rank.element] });
  }
  return { element: card.element, cards: [card], update };
}

function groupTile({ value, documents, phrases }, by, state, fields) {
  const dated = !fields.includes(by);
  const others = state.getAll("filter").filter((filter) => fieldOf(filter, fields) !== by);
  const changes = dated ? within(value) : { filter: [...others, `${by}:${value}`] };
  const subset = { counted: documents === 1 ? "occurrences" : "documents" };
  return h("section.tile", {},
    h("header", {},
      h("h3", {}, h("button.quiet", {
        title: "Explore this group",
        onclick: () => narrow({ ...changes, view: null }),
      }, h("bdi", {}, dated ? period(value) : value))),
      h("span.hint", {}, counted(documents))),
    phrases.length ? phraseBars(phrases, { changes, subset }) : hint("No phrase stands out."),
    documents === 1 && phrases.length > 0 && hint("The figures are occurrences."));
}
