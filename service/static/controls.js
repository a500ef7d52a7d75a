// Controls that each set one key of the address.

import { h } from "./dom.js";
import { dateParts, number } from "./format.js";
import { go } from "./state.js";

const MAX_LISTED = 10_000; // the service pages no further

/**
 * `options` maps values to labels. An unknown value in the address gives way to the default.
 * `also` are other changes that a new choice makes.
 */
export function choice(state, key, label, options, fallback = Object.keys(options)[0], also = {}) {
  const value = Object.hasOwn(options, state.get(key)) ? state.get(key) : String(fallback);
  const onchange = ({ target }) => go({ ...also, [key]: target.value });
  const element = h("label", {}, h("span", {}, label),
    h("select", { "data-key": key, "aria-label": label, onchange },
      Object.entries(options).map(([each, text]) =>
        h("option", { value: each, selected: each === value }, String(text)))));
  return { value, element };
}

export const amount = (state, key, label, amounts, fallback, also) =>
  choice(state, key, label, Object.fromEntries(amounts.map((each) => [each, each])), fallback, also);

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
  const turn = (to, options) => go({ [key]: to > 1 ? to : null }, options);
  if (page > last) queueMicrotask(() => turn(last, { replace: true })); // an old or edited link
  if (page > last || last === 1) return null;
  const step = (label, to, disabled) => {
    function onclick({ target }) {
      // The next page is read from its top, so the focus goes there with the eye.
      const card = target.closest(".card");
      card.tabIndex = -1;
      card.focus({ preventScroll: true });
      card.scrollIntoView();
      turn(to);
    }
    return h("button", { "data-key": label, disabled, onclick }, label);
  };
  return h("div.pager", {},
    step("Previous", page - 1, page === 1),
    h("span.hint", {}, `Page ${number(page)} of ${number(last)}`),
    step("Next", page + 1, page === last));
}

/** A form for any whole number from 1 to `most`. */
export function anyAmount(state, key, label, most, fallback) {
  const asked = Number(state.get(key));
  const value = Number.isInteger(asked) && asked >= 1 && asked <= most ? asked : fallback;
  const element = h("form.controls", { onsubmit: submitting(go) },
    h("label", {}, h("span", {}, label),
      h("input", { type: "number", name: key, "data-key": key, value, min: 1, max: most, required: true })),
    h("button", { "data-key": `apply ${key}`, "aria-label": `Apply ${label.toLowerCase()}` }, "Apply"));
  return { value, element };
}

const DATES = "a year, month or day: 2017, 2017-08 or 2017-08-25";

export const dateInput = (name, label, value, placeholder) =>
  h("label", {}, h("span", {}, label),
    h("input.date", {
      name,
      value,
      placeholder,
      "data-key": name,
      title: `Type ${DATES}`,
      oninput: ({ target }) => target.setCustomValidity(""),
    }));

/** A submit listener that puts the form's fields into the address, if its dates are real. */
export const submitting = (navigate) => (event) => {
  event.preventDefault();
  const form = event.target;
  for (const field of form.querySelectorAll(".date")) {
    const text = field.value.trim();
    if (text && !dateParts(text)) field.setCustomValidity(`There is no such date. Type ${DATES}.`);
  }
  if (!form.reportValidity()) return;
  for (const field of form.querySelectorAll("input")) field.defaultValue = field.value = field.value.trim();
  navigate(Object.fromEntries(new FormData(form)));
};

/** Shows the address's value in a lasting field. As in `fill`, typing stays until that changes. */
export function follow(field, value) {
  if (field.defaultValue !== value) field.defaultValue = field.value = value;
}

// The × of a search box empties it without sending its form.
addEventListener("search", ({ target }) => {
  if (!target.value && target.defaultValue) target.form?.requestSubmit();
}, { capture: true });
