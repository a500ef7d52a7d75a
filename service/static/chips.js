// What chooses a subset, in words, each part with a button that removes it.

import { h } from "./dom.js";
import { fieldName, period } from "./format.js";
import { known } from "./phrases.js";
import { ID_NAMES, SUBSET, fieldOf, narrow, removing, subsetOf, without } from "./state.js";

export function chip(kind, text, onclick, verb = "Remove") {
  return h("button.chip", { onclick, "aria-label": `${verb} ${kind}: ${text}`, "data-key": kind + text },
    h("span.kind", {}, kind), h("bdi", {}, text), h("span", { "aria-hidden": "true" }, "×"));
}

function rangeInWords(span) {
  const [low, high] = span.split("..");
  if (high === undefined || low === high) return low || "any number";
  return low && high ? `${low} to ${high}` : low ? `${low} or more` : `up to ${high}`;
}

/** Each part as [kind, text, the changes that remove it]. */
function parts(state, fields, prefix) {
  const { q, filter, exclude, range, from, to, phrase, ids, captures } = subsetOf(state, prefix);
  const named = ID_NAMES.find((key) => state.get(prefix + key));
  const drop = (...keys) => without(keys.map((key) => prefix + key));
  const [first, last] = [from[0], to[0]].map((each) => each && period(each));
  const span = first && last ? [...new Set([first, last])].join(" – ")
    : first ? `from ${first}` : `until ${last}`;
  const onField = (key, inWords) => (each) => {
    const field = fieldOf(each, fields);
    return [fieldName(field), inWords(each.slice(field.length + 1)), removing(prefix + key, each)];
  };
  return [
    ...q.map((words) => ["Search", words, drop("q")]),
    ...filter.map(onField("filter", (value) => value)),
    ...exclude.map(onField("exclude", (value) => `not ${value}`)),
    ...range.map(onField("range", rangeInWords)),
    (first || last) && ["Date", span, drop("from", "to")],
    ...phrase.map((each) => ["Phrase", known(each).display, removing(`${prefix}phrase`, each)]),
    ids.length > 0 && [
      ...(named ? [fieldName(named), state.get(prefix + named)] : ["Chosen documents", String(ids.length)]),
      drop("ids", ...ID_NAMES),
    ],
    ...captures.map((each) => ["Versions", each, drop("captures")]),
  ].filter(Boolean);
}

export const describe = (state, fields, prefix = "") =>
  parts(state, fields, prefix).map(([kind, text]) => `${kind}: ${text}`).join(" · ");

export function subsetChips(state, fields, prefix = "") {
  const chips = parts(state, fields, prefix).map(([kind, text, changes]) =>
    chip(kind, text, () => narrow(changes)));
  const clear = () => narrow(without([...SUBSET, ...ID_NAMES].map((key) => prefix + key)));
  return [chips, chips.length > 1 && h("button.quiet", { onclick: clear }, "Clear all")];
}
