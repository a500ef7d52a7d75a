// Controls that each set one key of the address.

import { h } from "./dom.js";
import { number } from "./format.js";
import { go } from "./state.js";

const MAX_LISTED = 10_000; // the service pages no further

/** `options` maps values to labels. An unknown value in the address gives way to the default. */
export function choice(state, key, label, options, fallback = Object.keys(options)[0]) {
  const value = Object.hasOwn(options, state.get(key)) ? state.get(key) : String(fallback);
  const onchange = ({ target }) => go({ [key]: target.value });
  const element = h("label", {}, h("span", {}, label),
    h("select", { "data-key": key, "aria-label": label, onchange },
      Object.entries(options).map(([each, text]) =>
        h("option", { value: each, selected: each === value }, String(text)))));
  return { value, element };
}

export const amount = (state, key, label, amounts, fallback) =>
  choice(state, key, label, Object.fromEntries(amounts.map((each) => [each, each])), fallback);

const RANKS = { relevant: "Relevant", frequent: "Frequent", distinctive: "Distinctive" };

/** `usual` is the ranking that needs no place in the address. */
export function rankSwitch(state, usual = "relevant") {
  const value = Object.hasOwn(RANKS, state.get("rank")) ? state.get("rank") : usual;
  const button = ([rank, label]) =>
    h("button", {
      "aria-pressed": String(rank === value),
      "data-key": rank,
      onclick: () => go({ rank: rank === usual ? null : rank }),
    }, label);
  const element = h("div.switch", { role: "group", "aria-label": "Ranking" },
    Object.entries(RANKS).map(button));
  return { value, element };
}

export function pager({ total, page, size }, key) {
  const last = Math.max(1, Math.ceil(Math.min(total, MAX_LISTED) / size));
  if (last === 1 && page === 1) return null;
  const step = (label, to, disabled) => {
    function onclick({ target }) {
      target.closest(".card").scrollIntoView();
      go({ [key]: to > 1 ? to : null });
    }
    return h("button", { "data-key": label, disabled, onclick }, label);
  };
  return h("div.pager", {},
    step("Previous", Math.min(page - 1, last), page === 1),
    h("span.hint", {}, `Page ${number(page)} of ${number(last)}`),
    step("Next", page + 1, page >= last));
}

export const dateInput = (name, label, value, placeholder) =>
  h("label", {}, h("span", {}, label),
    h("input.date", {
      name,
      value,
      placeholder,
      "data-key": name,
      pattern: "\\d{4}(-\\d\\d?){0,2}",
      title: "A year, month or day: 2017, 2017-08 or 2017-08-25",
    }));

/** A submit listener that puts the form's fields into the address. */
export const submitting = (navigate) => (event) => {
  event.preventDefault();
  navigate(Object.fromEntries([...new FormData(event.target)].map(([k, v]) => [k, v.trim()])));
};
