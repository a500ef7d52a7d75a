// Starts the explorer, and draws the page from the address whenever that changes.

import { COLLECTIONS } from "./api.js";
import { subsetChips } from "./chips.js";
import { follow, submitting } from "./controls.js";
import { fill, h, notice } from "./dom.js";
import { resetFacets, showFacets } from "./facets.js";
import { showInspector } from "./inspector.js";
import { Panel } from "./panel.js";
import { showReader } from "./reader.js";
import { reportButton } from "./report.js";
import { changed, current, go, inspectedPart, narrow, onChange, without } from "./state.js";
import { tabOf, tabs, viewOf } from "./tabs.js";
import { askForToken, hasToken } from "./token.js";

const byId = (id) => document.getElementById(id);
const welcome = new Panel(byId("welcome"));
const search = byId("search");
let collections = null;
let mounted = {};

function render() {
  if (!collections) return;
  const state = current();
  if (!state.get("collection") && collections.length) {
    const first = collections.find((each) => each.documents) ?? collections[0];
    return go({ collection: first.name }, { replace: true });
  }
  const collection = collections.find((each) => each.name === state.get("collection"));
  byId("collection").value = collection?.name ?? "";
  byId("workspace").hidden = search.hidden = !collection;
  if (!collection) {
    [showInspector, showReader].forEach((show) => show(new URLSearchParams()));
    return welcome.show(missing(state.get("collection")));
  }
  welcome.show();

  const shown = viewOf(state);
  const { name, create } = shown;
  if (mounted.collection !== collection) resetFacets(collection);
  if (mounted.collection !== collection || mounted.name !== name) {
    mounted.view?.cards.forEach((card) => card.show(null));
    mounted.view?.leave?.();
    mounted = { collection, name, view: create(collection) };
    fill(byId("view"), mounted.view.element);
  }
  // The view asks first and the rest wait for it, so that nothing competes for the service.
  const main = Promise.resolve(mounted.view.update(state));
  showFacets(state, collection, main);
  const inspected = changed(state, inspectedPart(state));
  showInspector(inspected, collection, { after: main, hides: mounted.view.hides });
  showReader(inspected);

  const { label } = shown === tabOf(shown).views[0] ? tabOf(shown) : shown;
  document.title = [state.get("q"), label, collection.name, "Sumlens"].filter(Boolean).join(" · ");
  follow(search.elements.q, state.get("q") ?? "");
  fill(byId("chips"), subsetChips(state, collection.fields));
  fill(byId("tabs"), tabs(state));
}

function missing(name) {
  // The service does not tell a token's holder which other collections there are.
  if (hasToken()) return askForToken(`This token opens no collection${name ? ` “${name}”` : ""}.`);
  if (collections.length) return notice(`There is no collection “${name}”`, "Choose one above.");
  return notice("There are no collections yet",
    "Run ", h("code", {}, "sumlens demo"), " for a sample, or ",
    h("code", {}, "sumlens index NAME FOLDER"), " for your own documents. Then reload this page.");
}

function start() {
  welcome.load(COLLECTIONS, (answer) => {
    collections = answer.collections;
    fill(byId("collection"), collections.map(({ name }) => h("option", { value: name }, name)));
    byId("collection").hidden = !collections.length;
    queueMicrotask(render);
  });
}

byId("collection").addEventListener("change", ({ target }) => {
  // Fields, dates and ids belong to one collection, but a search can be put to any.
  const dropped = [...current().keys()].filter((key) => !["q", "view"].includes(key));
  go({ ...without(dropped), collection: target.value });
});
search.addEventListener("submit", submitting(narrow));
byId("skip").addEventListener("click", (event) => {
  event.preventDefault(); // a fragment would add a step to the history
  byId("view").focus();
});
const wide = matchMedia("(min-width: 861px)");
const foldFilters = () => (byId("filters").open = wide.matches);
wide.addEventListener("change", foldFilters);
foldFilters();
byId("chips").after(reportButton());
onChange(render);
start();
