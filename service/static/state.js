// The address is the only state: every action changes it, and the page is drawn from it.

export const SUBSET = ["q", "filter", "exclude", "range", "from", "to", "phrase", "ids", "captures"];
export const INSPECTOR = ["inspect", "side", "within", "beside", "among", "documents_page", "opposite_page"];
export const READER = ["read", "sentence", "quote", "mark"];
const listeners = [];

// A cluster's ids can be longer than a server allows an address to be. So they stand in the page's
// fragment, which is never sent, and in the body of a long request.
export const ID_LISTS = ["ids", "other_ids"];

export function current() {
  const state = new URLSearchParams(location.search);
  for (const [key, value] of new URLSearchParams(location.hash.slice(1))) {
    if (ID_LISTS.includes(key)) state.append(key, value);
  }
  return state;
}

export function linkTo(state) {
  const ids = String(new URLSearchParams([...state].filter(([key]) => ID_LISTS.includes(key))));
  return `?${changed(state, without(ID_LISTS))}${ids && "#"}${ids}`;
}

/** Changes that remove these keys. */
export const without = (keys) => Object.fromEntries(keys.map((key) => [key, null]));

/** A copy of the parameters, in which each key of `changes` has that value, those values or none. */
export function changed(parameters, changes) {
  const copy = new URLSearchParams(parameters);
  for (const [key, values] of Object.entries(changes)) {
    copy.delete(key);
    for (const value of new Set([values].flat())) {
      if (value != null && value !== "") copy.append(key, value);
    }
  }
  return copy;
}

export function go(changes, { replace = false } = {}) {
  const link = linkTo(changed(current(), changes));
  const same = link === location.search + location.hash;
  history[replace || same ? "replaceState" : "pushState"](null, "", link);
  listeners.forEach((listener) => listener());
}

// Keys that give the ids a name, and say what kind of group they are.
export const ID_NAMES = ["cluster", "topic"];

/** Goes to another subset, where the old page number means nothing, nor the name of other ids. */
export const narrow = (changes) =>
  go({ page: null, ...("ids" in changes && without(ID_NAMES)), ...changes });

/** Changes of subset that hold only for the open phrase, as when it was counted in one group. */
export function whileInspecting({ side, ...changes }) {
  return { side, within: String(changed("", changes)) };
}

/** The changes that `whileInspecting` put aside. */
export function inspectedPart(state) {
  const part = new URLSearchParams(state.get("within") ?? "");
  return Object.fromEntries(SUBSET.filter((key) => part.has(key)).map((key) => [key, part.getAll(key)]));
}

export const adding = (key, value) => ({ [key]: [...current().getAll(key), value] });

export const removing = (key, value) => ({
  [key]: current().getAll(key).filter((each) => each !== value),
});

export function onChange(listener) {
  listeners.push(listener);
  addEventListener("popstate", listener);
}

/** The subset's API parameters. The prefix "other_" reads the second subset of a comparison. */
export const subsetOf = (state, prefix = "") =>
  Object.fromEntries(SUBSET.map((key) => [key, state.getAll(prefix + key).filter(Boolean)]));

export const prefixed = (subset, prefix) =>
  Object.fromEntries(Object.entries(subset).map(([key, values]) => [prefix + key, values]));

export const isNarrowed = (subset) =>
  SUBSET.some((key) => key !== "captures" && subset[key].length > 0);

/** The field that a FIELD:VALUE filter names. Either part may hold colons. */
export function fieldOf(filter, fields) {
  const named = fields.filter((field) => filter.startsWith(`${field}:`));
  return named.sort((a, b) => b.length - a.length)[0] ?? filter.split(":")[0];
}

export const pageOf = (state, key) => Math.max(1, Number.parseInt(state.get(key), 10) || 1);
