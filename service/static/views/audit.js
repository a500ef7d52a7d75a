// Junk, copies and off-topic pages, each with its opening and a way to read it.

import { address } from "../api.js";
import { Card } from "../card.js";
import { amount } from "../controls.js";
import { entry } from "../documents.js";
import { h, hint } from "../dom.js";
import { counted, number, percent, period } from "../format.js";
import { caveats, noDocuments } from "../phrases.js";
import { fieldOf, narrow } from "../state.js";
import { within } from "../timeline.js";

const REASONS = {
  not_found: "Not found",
  error: "Error page",
  robot_check: "Robot check",
  parked: "Parked domain",
  login: "Login wall",
  cookies: "Cookie wall",
  footer: "Footer alone",
  links: "Links alone",
  repeated: "Repeated across a site",
};
const COLUMNS = {
  documents: "Documents", junk: "Junk", copies: "Copies", off_topic: "Off topic", drifted: "Drifted",
};
const OPENED_IDS = 20; // more would make the address too long

export function audit({ fields }) {
  const tables = ["findings", "sites", "periods"].map((name) => `${name} as CSV`);
  const card = new Card("Audit", { tables });
  function update(state) {
    const top = amount(state, "listed", "Show", [10, 30, 100], 10);
    const paint = (answer) => (answer.totals.documents ? report(answer, state, fields) : noDocuments());
    return card.load(address(state, "audit", { top: top.value }), paint, { controls: top.element });
  }
  return { element: card.element, cards: [card], update };
}

function report(answer, state, fields) {
  const { totals, subset } = answer;
  // The audit counts every version of a page, and so must the list that a click opens.
  const versions = { captures: subset.captures };
  const read = (label, ids) => h("button.quiet", {
    onclick: () => narrow({ ...versions, ids: ids.slice(0, OPENED_IDS), view: "documents" }),
  }, label);
  function finding(doc_id, what, action) {
    const { opening = "", doc_details = {}, first_words, cut_end } = answer.previews[doc_id] ?? {};
    return entry("h4", { doc_id, doc_details, first_words }, opening ? [{ text: opening, cut_end }] : [],
      h("strong", {}, what), action);
  }
  const group = ({ size, exact, doc_ids }) => finding(doc_ids[0],
    `${number(size)} ${exact ? "exact" : "near"} copies`,
    read(size > OPENED_IDS ? `Read ${OPENED_IDS} of them` : "Read them", doc_ids));
  const drift = ({ date, returned, doc_id, first_doc_id }) => finding(doc_id,
    `Left on ${period(date)}${returned ? `, back on ${period(returned)}` : ""}`,
    read("Read both versions", [first_doc_id, doc_id]));
  const far = ({ doc_id, score, flagged }) =>
    finding(doc_id, `${flagged ? "Off topic" : "Least typical"}, ${score.toFixed(2)}`);
  const reasons = Object.entries(answer.junk_reasons).map(([why, n]) => `${REASONS[why]}: ${number(n)}.`);
  const others = state.getAll("filter").filter((filter) => fieldOf(filter, fields) !== "site");
  const toSite = (site) => ({ ...versions, filter: [...others, `site:${site}`] });

  return [
    h("p", {}, `Flagged: ${number(totals.flagged)} of ${counted(totals.documents)}`,
      ` (${percent(totals.flagged / totals.documents)}).`,
      subset.captures === "all" && " Each version of a web page counts."),
    totalsTable("Site", answer.sites, ({ site }) => [site, fields.includes("site") && toSite(site)]),
    list("Junk", totals.junk, reasons.join(" "),
      answer.junk.map(({ doc_id, reason }) => finding(doc_id, REASONS[reason]))),
    list("Copies", totals.copies,
      `In ${counted(answer.duplicate_groups, "group")}; one document of each is not counted.`,
      answer.duplicates.map(group)),
    list("Off topic", totals.off_topic,
      `The least typical documents, flagged or not. The subject: ${answer.subject.join(", ")}.`, answer.off_topic.map(far)),
    answer.drifted.length > 0 && list("Drifted", totals.drifted,
      "Pages whose later versions left their first subject.", answer.drifted.map(drift)),
    totalsTable("Period", answer.periods, (row) =>
      [period(row.period), { ...versions, ...within(row.period) }]),
    caveats(answer),
  ];
}

const list = (title, count, about, entries) =>
  h("section.findings", { "aria-label": title },
    h("h3", {}, `${title}: ${number(count)}`),
    entries.length ? [hint(about), h("ol.entries", {}, entries)] : hint("None found."));

/** `name` gives a row's label, and the changes of address that choose its documents. */
function totalsTable(title, rows, name) {
  function line(row) {
    const [text, changes] = name(row);
    const label = h("bdi", {}, text);
    return h("tr", {},
      h("th", { scope: "row" }, changes ? h("button.quiet", { onclick: () => narrow(changes) }, label) : label),
      Object.keys(COLUMNS).map((key) => h("td", {}, number(row[key]))));
  }
  const heading = `By ${title.toLowerCase()}`;
  return rows.length > 0 && h("section.findings", { "aria-label": heading },
    h("h3", {}, heading),
    h("div.totals", { tabindex: 0 }, h("table", {},
      h("thead", {}, h("tr", {},
        [title, ...Object.values(COLUMNS)].map((text) => h("th", { scope: "col" }, text)))),
      h("tbody", {}, rows.map(line)))));
}
