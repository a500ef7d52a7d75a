// How a document is named and listed.

import { pager } from "./controls.js";
import { h, marked, outsideLink } from "./dom.js";
import { counted, number, period } from "./format.js";

export const titleOf = ({ doc_id, doc_details, first_words }) =>
  h("bdi", {}, String(doc_details.title || first_words || doc_id));

/** Some of a text, with its matches marked and an ellipsis where it was cut. */
export const passage = (text, { matches, cut_start, cut_end }) =>
  h("p.passage", { dir: "auto" }, cut_start && "… ", marked(text, matches), cut_end && " …");

/** The date and the site, with links to the source and to the archived copy of that date. */
export function provenance(details, ...first) {
  const { site, url, replay_url, shown_capture, superseded } = details;
  const date = shown_capture ?? details.date;
  const parts = [
    ...first,
    date && period(String(date)),
    site && h("bdi", {}, String(site)),
    outsideLink(url, "Source"),
    outsideLink(replay_url, "Archived copy"),
    superseded === true && "Older version",
  ];
  return [line(parts), shown_capture && otherCaptures(details)];
}

const line = (parts) => h("p.provenance", {}, parts.filter(Boolean).map((part) => h("span", {}, part)));

function otherCaptures({ captures, other_captures: others }) {
  if (!Array.isArray(captures) || !Array.isArray(others)) return null; // a user's fields of these names
  const days = captures.map(period);
  const dated = ({ date, replay_url }) => {
    const day = period(date);
    const label = days.indexOf(day) < days.lastIndexOf(day) ? `${day}, ${date.slice(11, 19)} UTC` : day;
    return outsideLink(replay_url, label) ?? label;
  };
  const unlisted = captures.length - 1 - others.length;
  return h("details.captures", {},
    h("summary", {}, counted(captures.length - 1, "other capture"), " of this text"),
    line([...others.map(dated), unlisted > 0 && `and ${number(unlisted)} more`]));
}

export function documentList(answer, pageKey, heading) {
  const items = answer.documents.map((listed) =>
    h("li", {},
      h(heading, {}, titleOf(listed)),
      provenance(listed.doc_details),
      listed.highlights.map((each) => passage(each.text, each))));
  return [h("ol.entries", {}, items), pager(answer, pageKey)];
}
