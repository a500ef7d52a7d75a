// A part of the page that shows the answer to its newest request, and never an older one.

import { get } from "./api.js";
import { fill, h } from "./dom.js";
import { tokenForm } from "./token.js";

const skeleton = () =>
  h("div.skeleton", { role: "status", "aria-label": "Loading" }, h("i"), h("i"), h("i"), h("i"));

// The service's advice puts names and commands in backticks.
const withCode = (text) => text.split("`").map((part, at) => (at % 2 ? h("code", {}, part) : part));

export function failure(error, retry) {
  const lasting = error.status >= 400 && error.status < 500 && error.status !== 429;
  if (error.status === 401) {
    return h("div.notice", { role: "alert" },
      h("strong", {}, error.message),
      h("p", {}, "Ask whoever runs this service for one."),
      tokenForm());
  }
  return h("div.notice.failure", { role: "alert" },
    h("strong", {}, error.message),
    h("p", {}, withCode(error.fix ?? "")),
    !lasting && h("button", { onclick: retry }, "Try again"));
}

export class Panel {
  #key = null;
  #request = null;
  #done = Promise.resolve();

  constructor(element = h("div")) {
    this.element = element;
    element.classList.add("panel");
  }

  /**
   * Fetches one address or several, once `after` has settled, and shows `paint(...answers)`.
   * The old content stays, dimmed, until then. The promise never rejects.
   */
  load(urls, paint, { after, failed = failure } = {}) {
    const key = String(urls);
    if (key === this.#key) return this.#done;
    this.#request?.abort();
    const { signal } = (this.#request = new AbortController());
    if (!this.#key) fill(this.element, skeleton());
    this.#key = key;
    this.element.setAttribute("aria-busy", "true");
    const run = async () => {
      try {
        if (after) await after; // otherwise the request leaves before the rest is drawn
        const answers = await Promise.all([urls].flat().map((url) => get(url, signal)));
        if (!signal.aborted) this.#paint(paint(...answers));
      } catch (error) {
        if (signal.aborted) return;
        this.#key = null;
        this.#paint(failed(error, () => this.load(urls, paint, { failed })));
      }
    };
    return (this.#done = run());
  }

  /** Shows something that needs no request, and abandons any that is under way. */
  show(...content) {
    this.#request?.abort();
    this.#key = null;
    this.#paint(content);
  }

  #paint(content) {
    fill(this.element, content);
    this.element.setAttribute("aria-busy", "false");
  }
}
