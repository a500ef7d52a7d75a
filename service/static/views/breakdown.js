// A field's values, or the periods, each with its own phrases.

import { address } from "../api.js";
import { Card } from "../card.js";
import { amount, choice, pager, rankSwitch } from "../controls.js";
import { h, hint, notice } from "../dom.js";
import { counted, fieldName, period } from "../format.js";
import { caveats, exactCounts, noDocuments, phraseBars } from "../phrases.js";
import { fieldOf, narrow, pageOf } from "../state.js";
import { within } from "../timeline.js";
import { hiddenPhrases } from "./summary.js";

const PERIODS = ["year", "month", "day"];
const FIRST_PAGE = { page: null };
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
    const by = choice(state, "by", "Group by", labels, groupings[0], FIRST_PAGE);
    const groups = amount(state, "groups", "Groups", [6, 12, 24], 6, FIRST_PAGE);
    const rank = rankSwitch(state);
    // A field of that name takes a period's place. Its years sort as dates do; its months may not.
    const inOrder = by.value === "year" || !fields.includes(by.value);
    const page = pageOf(state, "page");
    const url = address(state, "breakdown", {
      by: by.value,
      groups: groups.value,
      page,
      order: inOrder ? "value" : null,
      rank: rank.value,
      add_stopwords: state.getAll("hide"),
    });
    const tile = (group) => groupTile(group, by.value, state, fields);
    function paint(answer) {
      if (!answer.total) return noDocuments(answer);
      if (!answer.group_count) return notice("No groups", "No document here has a value. Group by another field.");
      return [
        hint(inOrder ? `The ${by.value}s in order` : "The largest groups first",
          ", each with its own phrases and their numbers of documents."),
        h("div.tiles", {}, answer.groups.map(tile)),
        pager({ total: answer.group_count, page, size: Number(groups.value) }, "page"),
        caveats(answer, exactCounts),
        hiddenPhrases(state),
      ];
    }
    return card.load(url, paint, { controls: [by.element, groups.element, rank.element] });
  }
  return { element: card.element, cards: [card], update, hides: true };
}

function groupTile({ value, documents, phrases }, by, state, fields) {
  const dated = !fields.includes(by);
  const filters = state.getAll("filter");
  const others = filters.filter((filter) => fieldOf(filter, fields) !== by);
  const own = `${by}:${value}`;
  const changes = dated ? within(value) : { filter: [...others, own] };
  // Under the filter tag:a, the group b has both tags, which no filter can say.
  const exact = dated || others.length === filters.length || filters.includes(own);
  return h("section.tile", {},
    h("header", {},
      h("h3", {}, h("button.quiet", {
        title: "Explore this group",
        onclick: () => narrow({ ...changes, view: null }),
      }, h("bdi", {}, dated ? period(value) : value))),
      h("span.hint", {}, counted(documents))),
    phrases.length
      ? phraseBars(phrases, { changes: exact ? changes : null })
      : hint("No phrase stands out."));
}
