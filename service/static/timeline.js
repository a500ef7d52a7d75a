// The date histogram, which narrows by click, drag or keyboard, and the marks of events on it.

import { axis, column, plot } from "./charts.js";
import { dateInput, submitting } from "./controls.js";
import { fill, h, hint } from "./dom.js";
import { counted, period } from "./format.js";
import { current, narrow } from "./state.js";

const DAY = 86_400_000;
const MARK_ROOM = 0.04; // of the timeline: marks that are closer go on separate rows
const marks = h("div.marks", { role: "group", "aria-label": "Events on the timeline" });
const drawn = { periods: [], events: [], tell: () => {} };

/** Each event has `from` and `to`, a `label`, and `open`, which a click on its mark calls. */
export function markTimeline(events) {
  drawn.events = events;
  drawMarks();
}

function drawMarks() {
  const { periods, events, tell } = drawn;
  const rowEnds = [];
  marks.hidden = !events.length || !periods.length;
  fill(marks, !marks.hidden && events.map(({ from, to, label, open }, place) => {
    const [start, end] = [position(from, 0, periods), position(to, DAY, periods)];
    const free = rowEnds.findIndex((taken) => taken <= start);
    const row = free < 0 ? rowEnds.length : free;
    rowEnds[row] = Math.max(end, start + MARK_ROOM);
    return h("button", {
      "--start": start,
      "--size": end - start,
      "--row": row + 1,
      "aria-label": label,
      "data-key": label,
      onclick: open,
      onfocus: () => tell(label),
      onpointerenter: () => tell(label),
      onblur: () => tell(null),
      onpointerleave: () => tell(null),
    }, String(place + 1));
  }));
}

/** Where a moment of a day lies, from 0 to 1, among columns of equal width. */
function position(day, sinceMidnight, periods) {
  const place = periods.findLastIndex((each) => each.period <= day);
  if (place < 0) return 0;
  const name = periods[place].period;
  const days = { 4: 365, 7: 31, 10: 1 }[name.length];
  const passed = (Date.parse(day) + sinceMidnight - Date.parse(name)) / (days * DAY);
  return (place + Math.min(passed, 1)) / periods.length;
}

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
  drawn.periods = histogram?.periods ?? [];
  drawn.tell = (text) => (readout.textContent = text ?? advice);
  drawMarks();
  return [
    h("header", {}, readout, form),
    drawn.periods.length ? bars(histogram, drawn.tell) : hint(absent),
    histogram && whatColumnsCount(histogram),
  ];
}

/** With recrawls, the columns add up to more than the heading. */
function whatColumnsCount({ interval, older_versions: older, recaptured }) {
  return Boolean(older || recaptured) && hint(
    older && `The columns also count the ${counted(older, "older version")} that the heading leaves out. `,
    recaptured && `A page counts in each ${interval} in which it was captured.`);
}

function bars({ periods, recaptured }, tell) {
  const most = Math.max(...periods.map(({ count }) => count));
  let anchor = null; // where a drag, or a selection with Shift, began
  const ends = (place) => [anchor ?? place, place].sort((a, b) => a - b);
  const label = (place) => {
    const [first, last] = ends(place);
    const count = periods.slice(first, last + 1).reduce((sum, each) => sum + each.count, 0);
    const names = new Set([first, last].map((end) => period(periods[end].period)));
    return `${[...names].join(" – ")}: ${recaptured && first < last ? "at most " : ""}${counted(count)}`;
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
  return [chart, marks, axis(periods.map((each) => each.period))];
}
