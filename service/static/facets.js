// The sidebar of field values, with the subset's size and its timeline, from one request.

import { address } from "./api.js";
import { fill, h, hint } from "./dom.js";
import { counted, fieldName, number } from "./format.js";
import { Panel, failure } from "./panel.js";
import { adding, fieldOf, go, isNarrowed, narrow, removing, subsetOf } from "./state.js";
import { timeline } from "./timeline.js";

const FEW = 6;
const SOME = 50; // enough to find the count of a chosen value that is not among the first few
const MANY = 100;
const panel = new Panel(document.getElementById("facets"));
const heading = document.getElementById("total");
const dates = document.getElementById("timeline");

export function resetFacets(collection) {
  panel.show();
  fill(heading, collection.name);
  fill(dates);
  dates.hidden = !collection.first_date;
}

export function showFacets(state, collection, after) {
  const filters = state.getAll("filter");
  const fieldFor = (filter) => fieldOf(filter, collection.fields);
  const opened = state.getAll("more");
  // Values of one field are alternatives, so a field is counted without its own filters.
  const apart = collection.fields.filter((field) =>
    opened.includes(field) || filters.some((filter) => fieldFor(filter) === field));
  const urls = apart.map((field) =>
    address(state, "facets", {
      field,
      size: opened.includes(field) ? MANY : SOME,
      filter: filters.filter((filter) => fieldFor(filter) !== field),
    }));

  function paint(whole, ...singles) {
    showTotal(whole, state, collection);
    fill(dates, timeline(whole, state, collection));
    const fields = Object.assign({}, whole.facets, ...singles.map((single) => single.facets));
    const groups = Object.entries(fields).map(([field, values]) => {
      const chosen = filters.filter((f) => fieldFor(f) === field).map((f) => f.slice(field.length + 1));
      // A value that every document has narrows nothing.
      const idle = !values.length || (values.length === 1 && values[0].count === whole.total);
      return (chosen.length > 0 || !idle) && group(field, values, chosen, opened.includes(field));
    });
    return [groups.some(Boolean) ? groups : hint("Nothing more to narrow by."), versions(whole.captures)];
  }
  function failed(error, retry) {
    fill(heading, collection.name);
    fill(dates, timeline(null, state, collection));
    // The results already say what is wrong with the request.
    return error.status === 400 ? hint("No filters for this request.") : failure(error, retry);
  }
  return panel.load([address(state, "facets", { size: FEW + 1 }), ...urls], paint, { after, failed });
}

function showTotal({ total, undated_excluded, older_versions }, state, collection) {
  const whole = isNarrowed(subsetOf(state)) && total < collection.documents;
  const place = `${whole ? `of ${number(collection.documents)} ` : ""}in ${collection.name}`;
  const undated = undated_excluded ? `; ${number(undated_excluded)} undated left out` : "";
  const older = older_versions ? `; ${counted(older_versions, "older version")} left out` : "";
  fill(heading, counted(total), " ", h("small", {}, place + undated + older));
}

function group(field, values, chosen, opened) {
  const shown = values.filter(({ value }, place) => opened || place < FEW || chosen.includes(value));
  const unlisted = chosen.filter((value) => !shown.some((each) => each.value === value));
  const option = ({ value, count }) => {
    const filter = `${field}:${value}`;
    const onchange = ({ target }) => narrow((target.checked ? adding : removing)("filter", filter));
    return h("label.option", {},
      h("input", { type: "checkbox", checked: chosen.includes(value), "data-key": filter, onchange }),
      h("bdi.name", { title: value }, value),
      count != null && h("span.count", {}, number(count)));
  };
  return h("fieldset", {},
    h("legend", {}, fieldName(field)),
    [...shown, ...unlisted.map((value) => ({ value }))].map(option),
    opened && values.length === MANY && hint(`The ${MANY} commonest.`),
    values.length > FEW && h("button.quiet", {
      "data-key": `more ${field}`,
      "aria-expanded": String(opened),
      onclick: () => go((opened ? removing : adding)("more", field), { replace: true }),
    }, opened ? "Show fewer" : "Show more"));
}

/** Only a collection with several captures of a page reports which were counted. */
function versions(captures) {
  const onchange = ({ target }) => narrow({ captures: target.checked ? "all" : "newest" });
  return captures && h("fieldset", {},
    h("legend", {}, "Versions"),
    h("label.option", {},
      h("input", { type: "checkbox", checked: captures !== "newest", "data-key": "captures", onchange }),
      h("span.name", {}, "Count older versions too")));
}
