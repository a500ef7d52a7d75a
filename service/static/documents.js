// How a document is named and listed.

import { pager } from "./controls.js";
import { h, marked, outsideLink } from "./dom.js";
import { period } from "./format.js";

export const titleOf = ({ doc_id, doc_details }) => h("bdi", {}, String(doc_details.title || doc_id));

/** The date and the site, with links to the source and to the archived copy. */
export function provenance({ date, site, url, replay_url }, ...first) {
  const parts = [
    ...first,
    date && period(String(date)),
    site && h("bdi", {}, String(site)),
    outsideLink(url, "Source"),
    outsideLink(replay_url, "Archived copy"),
  ];
  return h("p.provenance", {}, parts.filter(Boolean).map((part) => h("span", {}, part)));
}

export function documentList(answer, pageKey, heading) {
  const items = answer.documents.map((listed) =>
    h("li", {},
      h(heading, {}, titleOf(listed)),
      provenance(listed.doc_details),
      listed.highlights.map(({ text, matches }) =>
        h("p.passage", { dir: "auto" },
          /^\p{Ll}/u.test(text) && "… ",
          marked(text, matches),
          !/[.!?]["”]?$/.test(text) && " …"))));
  return [h("ol.entries", {}, items), pager(answer, pageKey)];
}
