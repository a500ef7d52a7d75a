// The button that downloads a report on the selection.

import { address } from "./api.js";
import { h } from "./dom.js";
import { save } from "./exporting.js";
import { current, isNarrowed, subsetOf } from "./state.js";

export function reportButton() {
  const outcome = h("span.hint", { role: "status" });
  let busy = false; // a disabled button would lose the keyboard's focus
  async function onclick() {
    if (busy) return;
    const state = current();
    const url = address(state, "report", {
      top: state.get("top"),
      rank: isNarrowed(subsetOf(state)) ? state.get("rank") : null,
      add_stopwords: state.getAll("hide"),
    });
    busy = true;
    outcome.textContent = "Making the report…";
    outcome.textContent = await save(url, "report.html") ? "" : "The report failed. Try again.";
    busy = false;
  }
  return h("div.report", {}, outcome, h("button", { onclick }, "Download report"));
}
