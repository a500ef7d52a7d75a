// A double click is one action. Its first click may open, close or remove something, so that the
// second lands on a control that the reader never aimed at.

const ONCE = ".hide, .restore, .chip"; // unlike Next, these are never meant twice
let aimedAt = null;
let stray = false;

/** Controls are drawn anew after a click, so the same one is told by its `data-key`. */
function controlAt({ target }) {
  const control = target.closest("a, button, label, summary") ?? target;
  return control.dataset.key ?? control;
}

function dropStray(event) {
  if (!stray || event.detail < 2) return;
  event.preventDefault();
  event.stopPropagation();
}

addEventListener("mousedown", (event) => {
  if (event.detail < 2) aimedAt = controlAt(event);
  stray = controlAt(event) !== aimedAt || Boolean(event.target.closest(ONCE));
  dropStray(event);
}, { capture: true });
addEventListener("click", dropStray, { capture: true });
