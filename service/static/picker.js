// A chart whose columns can be pointed at and chosen, by mouse, finger or keyboard.

import { plot } from "./charts.js";
import { h } from "./dom.js";

/**
 * `label(first, last)` names a range of the columns, `onpoint` hears which range is pointed at, or
 * that none is, and `onchoose` which was chosen. Without `onchoose`, a range is one column.
 */
export function picker(columns, { title, label, onpoint, onchoose }) {
  let anchor = null; // where a drag, or a selection with Shift, began
  let pressed = null; // the column that a click would choose
  const range = (place) => [onchoose ? (anchor ?? place) : place, place].sort((a, b) => a - b);
  function point(place) {
    const [first, last] = place == null ? [] : range(place);
    buttons.forEach((button, at) => button.classList.toggle("chosen", first <= at && at <= last));
    onpoint(first, last);
  }
  function choose(place) {
    const chosen = range(place);
    anchor = pressed = null;
    onchoose?.(...chosen);
  }
  function leave() {
    anchor = null;
    point(null);
  }
  function under({ clientX }) {
    const { left, width } = chart.getBoundingClientRect();
    const place = Math.floor(((clientX - left) / width) * buttons.length);
    return Math.max(0, Math.min(place, buttons.length - 1));
  }
  function press(event) {
    if (event.button) return;
    chart.setPointerCapture(event.pointerId); // so that the drag may end anywhere
    point((anchor = pressed = under(event)));
  }
  function release(event) {
    if (chart.hasPointerCapture(event.pointerId) && under(event) !== pressed) choose(under(event));
    anchor = null;
  }
  function click({ detail, target }) {
    const place = detail ? pressed : buttons.indexOf(target); // a key makes a click with no count
    if (buttons[place]) choose(place);
  }
  function move(event, place) {
    const to = { ArrowLeft: place - 1, ArrowRight: place + 1, Home: 0, End: buttons.length - 1 }[event.key];
    if (!buttons[to] || event.altKey || event.metaKey) return;
    event.preventDefault();
    anchor = event.shiftKey ? (anchor ?? place) : null;
    buttons.forEach((button, at) => (button.tabIndex = at === to ? 0 : -1));
    buttons[to].focus();
  }
  const buttons = columns.map((content, place) =>
    h("button", {
      "aria-label": label(place, place),
      "data-key": "period",
      tabindex: place ? -1 : 0,
      onkeydown: (event) => move(event, place),
      onfocus: ({ target }) => target.matches(":focus-visible") && point(place),
    }, content));
  const chart = plot({
    role: "toolbar",
    "aria-label": title,
    onclick: click,
    onpointerdown: press,
    onpointermove: (event) => point(under(event)),
    onpointerup: release,
    onpointercancel: leave,
    // A finger leaves as it lifts, and what it pointed at has yet to be read.
    onpointerleave: ({ pointerType }) => pointerType !== "touch" && leave(),
    onfocusout: ({ relatedTarget }) => !buttons.includes(relatedTarget) && point(null),
  }, buttons);
  return chart;
}
