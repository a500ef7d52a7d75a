// The date histogram, which narrows by click, drag or keyboard.

import { axis, column, plot } from "./charts.js";
import { dateInput, submitting } from "./controls.js";
import { h, hint } from "./dom.js";
import { counted, period } from "./format.js";
import { current, narrow } from "./state.js";

/** The dates from one period to another, but no wider than those already chosen. */
export function within(first, last = first) {
  const [from, to] = ["from", "to"].map((key) => current().get(key) ?? "");
  return { from: from.startsWith(first) ? from : first, to: to.startsWith(last) ? to : last };
}

export function timeline(histogram, state, collection, absent = "None of these has a date.") {
  const advice = histogram ? `Documents by ${histogram.interval}. Click or drag to narrow.` : "";
  const readout = hint(advice);
  const form = h("form.controls", { onsubmit: submitting(narrow) },
    dateInput("from", "From", state.get("from"), collection.first_date),
    dateInput("to", "To", state.get("to"), collection.last_date),
    h("button", { "data-key": "dates", "aria-label": "Apply dates" }, "Apply"));
  return [
    h("header", {}, readout, form),
    histogram?.periods.length
      ? bars(histogram.periods, (text) => (readout.textContent = text ?? advice))
      : hint(absent),
  ];
}

function bars(periods, tell) {
  const most = Math.max(...periods.map(({ count }) => count));
  let anchor = null; // where a drag, or a selection with Shift, began
  const ends = (place) => [anchor ?? place, place].sort((a, b) => a - b);
  const label = (place) => {
    const [first, last] = ends(place);
    const count = periods.slice(first, last + 1).reduce((sum, each) => sum + each.count, 0);
    const names = new Set([first, last].map((end) => period(periods[end].period)));
    return `${[...names].join(" – ")}: ${counted(count)}`;
  };
  function point(place) {
    const [first, last] = place == null ? [] : ends(place);
    buttons.forEach((button, at) => button.classList.toggle("chosen", first <= at && at <= last));
    tell(place == null ? null : label(place));
  }
  function choose(place) {
    narrow(within(...ends(place).map((end) => periods[end].period)));
    anchor = null;
  }
  function leave() {
    anchor = null;
    point(null);
  }
  function move(event, place) {
    const last = periods.length - 1;
    const to = { ArrowLeft: place - 1, ArrowRight: place + 1, Home: 0, End: last }[event.key];
    if (!buttons[to] || event.altKey || event.metaKey) return;
    event.preventDefault();
    anchor = event.shiftKey ? (anchor ?? place) : null;
    buttons[place].tabIndex = -1;
    buttons[to].tabIndex = 0;
    buttons[to].focus();
  }
  const buttons = periods.map(({ count }, place) =>
    h("button", {
      "aria-label": label(place),
      "data-key": "period",
      tabindex: place ? -1 : 0,
      onclick: () => choose(place),
      onkeydown: (event) => move(event, place),
      onfocus: () => point(place),
      onpointerenter: () => point(place),
      onpointerdown: (event) => (anchor = event.button ? null : place),
      // A drag ends on another button than it began on, which is no click.
      onpointerup: () => anchor !== null && anchor !== place && choose(place),
    }, column(count, most)));
  const chart = plot({
    role: "toolbar",
    "aria-label": "Periods. Arrow keys move, Shift extends, Enter narrows.",
    onpointerleave: leave,
    onfocusout: ({ relatedTarget }) => !buttons.includes(relatedTarget) && point(null),
  }, buttons);
  return [chart, axis(periods.map((each) => each.period))];
}
