// The date histogram, which narrows by click, drag or keyboard, and the marks of events on it.

import { column, spanAxis } from "./charts.js";
import { dateInput, submitting } from "./controls.js";
import { fill, h, hint } from "./dom.js";
import { counted } from "./format.js";
import { DAY, columnsOf, spanOf } from "./periods.js";
import { picker } from "./picker.js";
import { current, narrow } from "./state.js";

const phone = matchMedia("(max-width: 600px)");
const PHONE_COLUMNS = 31; // a month of days, each still wide enough for a finger
const markRoom = () => (phone.matches ? 0.075 : 0.04); // of the timeline: closer marks go on separate rows
const marks = h("div.marks", { role: "group", "aria-label": "Events on the timeline" });
const drawn = { columns: [], events: [], tell: () => {}, redraw: () => {} };
phone.addEventListener("change", () => drawn.redraw());

/** Each event has `from` and `to`, a `label`, and `open`, which a click on its mark calls. */
export function markTimeline(events) {
  drawn.events = events;
  drawMarks();
}

function drawMarks() {
  const { columns, events, tell } = drawn;
  const rowEnds = [];
  marks.hidden = !events.length || !columns.length;
  fill(marks, !marks.hidden && events.map(({ from, to, label, open }, place) => {
    const [start, end] = [position(from, 0, columns), position(to, DAY, columns)];
    const free = rowEnds.findIndex((taken) => taken <= start);
    const row = free < 0 ? rowEnds.length : free;
    rowEnds[row] = Math.max(end, start + markRoom());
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
function position(day, sinceMidnight, columns) {
  const place = columns.findLastIndex(({ first }) => first <= day);
  if (place < 0) return 0;
  const { first, entries } = columns[place];
  const days = entries.length * { 4: 365, 7: 31, 10: 1 }[first.length];
  const passed = (Date.parse(day) + sinceMidnight - Date.parse(first)) / (days * DAY);
  return (place + Math.min(passed, 1)) / columns.length;
}

/** The dates from one period to another, but no wider than those already chosen. */
export function within(first, last = first, state = current()) {
  const [from, to] = ["from", "to"].map((key) => state.get(key) ?? "");
  return { from: from.startsWith(first) ? from : first, to: to.startsWith(last) ? to : last };
}

/** `facets` is the service's answer, or null if there is none. */
export function timeline(facets, state, collection) {
  const histogram = facets?.histogram;
  const [readout, chart, ticks] = [hint(), h("div"), h("div")];
  const form = h("form.controls", { onsubmit: submitting(narrow) },
    dateInput("from", "From", state.get("from"), collection.first_date),
    dateInput("to", "To", state.get("to"), collection.last_date),
    h("button", { "data-key": "dates", "aria-label": "Apply dates" }, "Apply"));
  drawn.redraw = () => {
    const columns = histogram ? columnsOf(histogram.periods, phone.matches ? PHONE_COLUMNS : Infinity) : [];
    const step = Math.max(...columns.map(({ entries }) => entries.length));
    const unit = step > 1 ? `${step} ${histogram.interval}s` : histogram?.interval;
    const advice = histogram ? `Documents by ${unit}. ${phone.matches ? "Tap" : "Click"} or drag to narrow.` : "";
    drawn.columns = columns;
    drawn.tell = (text) => (readout.textContent = text ?? advice);
    drawn.tell(null);
    drawMarks();
    fill(chart, histogram ? bars(columns, facets) : hint(whyNone(facets)));
    fill(ticks, histogram && spanAxis(columns));
  };
  drawn.redraw();
  return [h("header", {}, readout, form), chart, marks, ticks, histogram && whatColumnsCount(histogram)];
}

/** With recrawls, the columns add up to more than the heading. */
function whatColumnsCount({ interval, older_versions: older, recaptured }) {
  return Boolean(older || recaptured) && hint(
    older && `The columns also count the ${counted(older, "older version")} that the heading leaves out. `,
    recaptured && `A page counts in each ${interval} in which it was captured.`);
}

function whyNone(facets) {
  if (!facets) return "No timeline for this request.";
  if (!facets.total) return "There are no documents to show over time.";
  return facets.total === 1 ? "This document has no date." : "None of these has a date.";
}

function bars(columns, { histogram: { recaptured } }) {
  const entries = (first, last) => columns.slice(first, last + 1).flatMap((each) => each.entries);
  const count = (first, last) => entries(first, last).reduce((sum, each) => sum + each.count, 0);
  const counts = columns.map((_, place) => count(place, place));
  const most = Math.max(...counts);
  function label(first, last) {
    // A page that was captured in several periods is counted in each.
    const bound = recaptured && entries(first, last).length > 1 ? "at most " : "";
    return `${spanOf(columns[first].first, columns[last].last)}: ${bound}${counted(count(first, last))}`;
  }
  return picker(counts.map((each) => column(each, most)), {
    title: "Periods. Arrow keys move, Shift extends, Enter narrows.",
    label,
    onpoint: (first, last) => drawn.tell(first == null ? null : label(first, last)),
    onchoose: (first, last) => narrow(within(columns[first].first, columns[last].last)),
  });
}
