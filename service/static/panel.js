// A part of the page that shows the answer to its newest request, and never an older one.

import { get } from "./api.js";
import { fill, h } from "./dom.js";
import { askForToken } from "./token.js";

const skeleton = () =>
  h("div.skeleton", { role: "status", "aria-label": "Loading" }, h("i"), h("i"), h("i"), h("i"));

// The service's advice puts names and commands in backticks.
const withCode = (text) => text.split("`").map((part, at) => (at % 2 ? h("code", {}, part) : part));

export function failure(error, retry) {
  const lasting = error.status >= 400 && error.status < 500 && error.status !== 429;
  if ([401, 403].includes(error.status)) return askForToken(error.message);
  return h("div.notice.failure", { role: "alert" },
    h("strong", {}, error.message),
    h("p", {}, withCode(error.fix ?? "")),
    !lasting && h("button", { onclick: retry }, "Try again"));
}

// What stops one request has usually stopped others, so they are all tried again together.
const retries = new Map();
const retryAll = () => [...retries.values()].forEach((retry) => retry());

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
   * The old content stays, dimmed, until then; with `keeps`, also what `show` put there.
   * The promise never rejects.
   */
  load(urls, paint, { after, failed = failure, keeps = false } = {}) {
    const key = String(urls);
    if (key === this.#key) return this.#done;
    this.#abandon();
    const { signal } = (this.#request = new AbortController());
    if (!this.#key && !(keeps && this.element.hasChildNodes())) fill(this.element, skeleton());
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
        retries.set(this, () => this.load(urls, paint, { failed }));
        this.#paint(failed(error, retryAll));
      }
    };
    return (this.#done = run());
  }

  /** Shows something that needs no request, and abandons any that is under way. */
  show(...content) {
    this.#abandon();
    this.#key = null;
    this.#paint(content);
  }

  #abandon() {
    this.#request?.abort();
    retries.delete(this);
  }

  #paint(content) {
    fill(this.element, content);
    this.element.setAttribute("aria-busy", "false");
  }
}
