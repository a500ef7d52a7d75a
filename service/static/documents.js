// How a document is named, quoted and listed. Each title and quote opens it in the reader.

import { h, marked, outsideLink } from "./dom.js";
import { mainFields } from "./fields.js";
import { counted, number, period } from "./format.js";
import { READER, changed, current, go, linkTo, without } from "./state.js";

const QUOTE_END = 150; // a quote of over twice as many characters is named by its ends, to fit in an address
const SPOKEN = 60; // characters that tell one quote's link from another
const DOUBLE_CLICK_MS = 250;

export const nameOf = ({ doc_id, doc_details, first_words }) =>
  String(doc_details.title || first_words || doc_id);

/** A link that opens the reader. `place` holds its keys of the address. */
function readingLink(place, properties, ...children) {
  function onclick(event) {
    if (event.ctrlKey || event.metaKey || event.shiftKey) return;
    event.preventDefault();
    go({ ...without(READER), ...place });
  }
  const href = linkTo(changed(current(), { ids: null, other_ids: null, ...place }));
  return h("a", { href, "aria-haspopup": "dialog", "data-key": JSON.stringify(place), onclick, ...properties },
    children);
}

export const titleOf = (listed) =>
  readingLink({ read: listed.doc_id }, { class: "title" }, h("bdi", {}, nameOf(listed)));

/**
 * Some of a document's text, with its matches marked and an ellipsis where it was cut. It opens the
 * document at that place: by the sentence's number if there is one, or else by its words.
 */
export function passage(text, { doc_id, sent_indx, matches, cut_start, cut_end }) {
  const points = Array.from(text);
  const part = (...range) => points.slice(...range).join("");
  const ends = points.length > 2 * QUOTE_END ? [part(0, QUOTE_END), part(-QUOTE_END)] : text;
  const place = { read: doc_id, ...(sent_indx == null ? { quote: ends } : { sentence: sent_indx }) };
  const link = readingLink(place, { class: "read", "aria-label": `Read in context: ${part(0, SPOKEN)}` });
  // The words are no link, so that they can be selected and copied, by a double click too.
  function onclick({ target }) {
    const open = () => link.isConnected && getSelection().isCollapsed && link.click();
    if (target !== link) setTimeout(open, DOUBLE_CLICK_MS);
  }
  return h("p.passage.quote", { dir: "auto", onclick },
    cut_start && "… ", marked(text, matches), cut_end && " …", link);
}

/** The date, site and main fields, with links to the source and to the archived copy of that date. */
export function provenance(details, ...first) {
  const { site, url, replay_url, shown_capture, superseded } = details;
  const date = shown_capture ?? details.date;
  const parts = [
    ...first,
    date && period(String(date)),
    site && h("bdi", {}, String(site)),
    mainFields(details),
    outsideLink(url, "Source"),
    outsideLink(replay_url, "Archived copy"),
    superseded === true && "Older version",
  ];
  return [line(parts), shown_capture && otherCaptures(details)];
}

const line = (parts) => h("p.provenance", {}, parts.filter(Boolean).map(asSpan));
const asSpan = (part) => (part instanceof HTMLSpanElement ? part : h("span", {}, part));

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

/** `passages` are the document's, each with its `text`. */
export const entry = (heading, listed, passages, ...first) =>
  h("li", {},
    h(heading, {}, titleOf(listed)),
    provenance(listed.doc_details, ...first),
    passages.map((each) => passage(each.text, { doc_id: listed.doc_id, ...each })));
