// A dialog at the side of the page, whose title and close button stay in view.

import "./clicks.js";
import { h } from "./dom.js";
import { current, go, without } from "./state.js";

/** It is open while the address has the first of its `keys`. `tools` stay in view too. */
export function drawer(dialog, keys, { title, tools, content }) {
  const close = () => go(without(keys));
  dialog.setAttribute("aria-labelledby", title.id);
  dialog.append(
    h("header.pinned", {}, title, h("button.quiet.close", { "aria-label": "Close", onclick: close }, "×"), tools),
    h("div", {}, content));
  // Escape closes the dialog by itself, and the address has to follow.
  dialog.addEventListener("close", () => !dialog.open && current().get(keys[0]) && close());
  // A drag that selects text may end beside the dialog, and a click on its scroll bar is its own.
  const beside = ({ target, clientX }) => target === dialog && clientX < dialog.getBoundingClientRect().left;
  let beganBeside = false;
  dialog.addEventListener("pointerdown", (event) => (beganBeside = beside(event)));
  dialog.addEventListener("click", (event) => beganBeside && beside(event) && close());
  return {
    close: () => dialog.close(),
    open() {
      if (dialog.open) return;
      dialog.showModal();
      dialog.scrollTop = 0;
    },
  };
}
