// The sidebar of filters, with the subset's size and its timeline, from one request.

import { address } from "./api.js";
import { fill, h, hint } from "./dom.js";
import { FEW, Filters } from "./filters.js";
import { counted, number } from "./format.js";
import { Panel, failure } from "./panel.js";
import { isNarrowed, narrow, subsetOf } from "./state.js";
import { timeline } from "./timeline.js";

const panel = new Panel(document.getElementById("facets"));
const heading = document.getElementById("total");
const dates = document.getElementById("timeline");
let filters = null;

export function resetFacets(collection) {
  filters?.leave();
  filters = new Filters(collection);
  panel.show();
  fill(heading, collection.name);
  fill(dates);
  dates.hidden = !collection.first_date;
}

export function showFacets(state, collection, after) {
  function paint(whole) {
    showTotal(whole, state, collection);
    fill(dates, timeline(whole, state, collection));
    filters.show(whole.facets);
    return [filters.element, versions(whole.captures)];
  }
  function failed(error, retry) {
    fill(heading, collection.name);
    fill(dates, timeline(null, state, collection));
    // The results already say what is wrong with the request.
    return error.status === 400 ? hint("No filters for this request.") : failure(error, retry);
  }
  return panel.load(address(state, "facets", { size: FEW }), paint, { after, failed });
}

function showTotal({ total, undated_excluded, older_versions }, state, collection) {
  const whole = isNarrowed(subsetOf(state)) && total < collection.documents;
  const place = `${whole ? `of ${number(collection.documents)} ` : ""}in ${collection.name}`;
  const undated = undated_excluded ? `; ${number(undated_excluded)} undated left out` : "";
  const older = older_versions ? `; ${counted(older_versions, "older version")} left out` : "";
  fill(heading, counted(total), " ", h("small", {}, place + undated + older));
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
