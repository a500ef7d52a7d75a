// <sumlens-phrases>: the top phrases or the clusters of a subset, for any page. See docs/panel.md.
// A classic script with no imports, so that another origin can load it with one tag.

(() => {
  "use strict";
  if (customElements.get("sumlens-phrases")) return;

  const HOME = new URL("..", document.currentScript?.src || location.href).href;
  const TEXTS = ["q", "from", "to", "captures"];
  const NUMBERS = ["best"];
  const LISTS = ["filter", "exclude", "range", "phrase", "ids"];
  const LONGEST_ADDRESS = 2000;
  const ATTRIBUTES = [
    "service", "collection", "token", "mode", "top", "rank", "count", ...TEXTS, ...NUMBERS, ...LISTS,
  ];
  const PROPERTIES = ["query", "ids", "documents"]; // these hold values of their own
  const REFLECTED = ATTRIBUTES.filter((name) => !PROPERTIES.includes(name));
  // By the `mode` attribute. Each of `rows` is a text, its count, and the detail of its click.
  const MODES = {
    phrases: {
      route: "summary",
      title: "Top phrases",
      options: (attribute) => ({
        top_sumgram_count: Number(attribute("top") || 10),
        no_rank_sentences: true,
        no_rank_docs: true,
        no_parent_sentences: true,
        ...(attribute("rank") && { rank: attribute("rank") }),
      }),
      rows: (answer) => answer.top_sumgrams.map((each) => [each.display, each.term_freq, each]),
    },
    clusters: {
      route: "clusters",
      title: "Clusters",
      options: (attribute) => (attribute("count") ? { count: Number(attribute("count")) } : {}),
      rows({ clusters, other_doc_ids }) {
        const others = { label: "Other", other: true, phrases: [], doc_ids: other_doc_ids };
        const all = clusters.length && other_doc_ids.length ? [...clusters, others] : clusters;
        return all.map((each) => [each.label, each.doc_ids.length, each]);
      },
    },
  };
  // A constructed sheet, which the host page's content security policy does not block.
  const sheet = new CSSStyleSheet();
  sheet.replaceSync(`
    :host { display: block; }
    :host([hidden]) { display: none; }
    ol { display: grid; gap: 3px; margin: 0; padding: 0; list-style: none; }
    ol[aria-busy="true"] { opacity: 0.5; transition: opacity 0s 0.3s; }
    button {
      --bar: var(--sumlens-bar, color-mix(in srgb, var(--sumlens-accent, #2b93a8) 22%, transparent));
      display: flex; justify-content: space-between; gap: 1em; width: 100%; padding: 0.3em 0.6em;
      border: 0; border-radius: var(--sumlens-radius, 5px); color: inherit; font: inherit;
      background: linear-gradient(var(--bar) 0 0) 0 0 / var(--size) 100% no-repeat;
      text-align: start; cursor: pointer;
    }
    button:hover bdi { text-decoration: underline; }
    button:focus-visible { outline: 2px solid var(--sumlens-accent, #2b93a8); }
    bdi { overflow-wrap: anywhere; }
    span { font-variant-numeric: tabular-nums; }
    p { margin: 0; opacity: 0.75; }
  `);

  function element(tag, part, text = "") {
    const made = document.createElement(tag);
    made.part = part;
    made.textContent = text;
    return made;
  }

  /** An attribute that holds one value, or a JSON array of them. */
  function listOf(text) {
    try {
      const parsed = JSON.parse(text);
      if (Array.isArray(parsed)) return parsed;
    } catch {
      // one plain value
    }
    return [text];
  }

  class SumlensPhrases extends HTMLElement {
    static observedAttributes = ATTRIBUTES;
    #list = element("ol", "list");
    #status = element("p", "status");
    #query = null;
    #ids = null;
    #documents = null;
    #request = null;

    constructor() {
      super();
      this.#status.setAttribute("role", "status");
      const root = this.attachShadow({ mode: "open" });
      root.adoptedStyleSheets = [sheet];
      root.append(this.#list, this.#status);
      // A property that was set before this script ran would hide its setter.
      for (const name of [...PROPERTIES, ...REFLECTED].filter((each) => Object.hasOwn(this, each))) {
        const value = this[name];
        delete this[name];
        this[name] = value;
      }
    }

    get query() {
      return this.#query;
    }

    set query(value) {
      this.#query = value;
      this.refresh();
    }

    get ids() {
      return this.#ids;
    }

    set ids(value) {
      this.#ids = value;
      this.refresh();
    }

    get documents() {
      return this.#documents;
    }

    set documents(value) {
      this.#documents = value;
      this.refresh();
    }

    connectedCallback() {
      this.refresh();
    }

    disconnectedCallback() {
      this.#request?.abort();
    }

    attributeChangedCallback(name, before, after) {
      if (before !== after) this.refresh();
    }

    /** Asks again. Changes that are made together cost one request. */
    refresh() {
      this.#request?.abort();
      const { signal } = (this.#request = new AbortController());
      queueMicrotask(() => this.isConnected && !signal.aborted && this.#load(signal));
    }

    async #load(signal) {
      this.#list.setAttribute("aria-busy", "true");
      this.#status.textContent = this.#list.firstChild ? "" : "Loading…";
      try {
        const name = this.getAttribute("mode") || "phrases";
        if (!Object.hasOwn(MODES, name)) throw new Error("Set mode to phrases or clusters.");
        const mode = MODES[name];
        this.#list.setAttribute("aria-label", mode.title);
        const answer = await this.#ask(mode, signal);
        if (signal.aborted) return;
        const rows = mode.rows(answer);
        const empty = answer.subset.documents ? `No ${name} found.`
          : answer.suggestions?.[0]?.captures ? "Only older versions of web pages match."
          : "No documents match.";
        this.#paint(rows, rows.length ? "" : empty);
        this.#emit("sumlens-load", answer);
      } catch (error) {
        if (signal.aborted) return;
        this.#paint([], error.message);
        this.#emit("sumlens-error", { message: error.message });
      }
    }

    async #ask(mode, signal) {
      const collection = this.getAttribute("collection");
      if (!collection && !this.#documents) throw new Error("Set the collection attribute.");
      const service = (this.getAttribute("service") || HOME).replace(/\/+$/, "");
      const place = this.#documents ? "" : `collections/${encodeURIComponent(collection)}/`;
      const url = `${service}/v1/${place}${mode.route}`;
      const parameters = { ...mode.options((name) => this.getAttribute(name)), ...this.#subset() };
      const pairs = Object.entries(parameters).flatMap(([key, values]) =>
        [values].flat().map((value) => [key, value]));
      const address = `${url}?${new URLSearchParams(pairs)}`;
      // A GET needs no preflight and can be cached, but a query or a long list needs a body.
      const posted = PROPERTIES.some((name) => parameters[name]) || address.length > LONGEST_ADDRESS;
      const token = this.getAttribute("token");
      const headers = token ? { Authorization: `Bearer ${token}` } : {};
      const sent = posted
        ? fetch(url, {
          method: "POST",
          headers: { ...headers, "Content-Type": "application/json" },
          body: JSON.stringify(parameters),
          signal,
        })
        : fetch(address, { headers, signal });
      const response = await sent.catch(() => {
        throw new Error(`Sumlens did not answer. Is it running with --cors-origin ${location.origin}?`);
      });
      const body = await response.json().catch(() => null);
      if (response.ok && body) return body;
      throw new Error(body?.detail ? `${body.detail} ${body.fix}` : `Sumlens answered ${response.status}.`);
    }

    #subset() {
      const parameters = {};
      for (const name of [...TEXTS, ...NUMBERS, ...LISTS]) {
        const text = this.getAttribute(name);
        const read = LISTS.includes(name) ? listOf : NUMBERS.includes(name) ? Number : String;
        if (text) parameters[name] = read(text);
      }
      if (this.#query) parameters.query = this.#query;
      if (this.#ids) parameters.ids = [...this.#ids];
      if (this.#documents) parameters.documents = [...this.#documents];
      return parameters;
    }

    #paint(rows, message) {
      const most = Math.max(...rows.map(([, count]) => count));
      const focused = this.shadowRoot.activeElement;
      this.#list.replaceChildren(...rows.map(([text, count, detail]) => {
        const button = element("button", "phrase");
        button.style.setProperty("--size", `${(100 * count) / most}%`);
        button.append(
          element("bdi", "text", text),
          element("span", "count", count.toLocaleString()),
        );
        button.addEventListener("click", () => this.#emit("sumlens-select", detail));
        const item = element("li", "item");
        item.append(button);
        return item;
      }));
      if (focused) this.#list.querySelector("button")?.focus();
      this.#list.setAttribute("aria-busy", "false");
      this.#status.textContent = message;
    }

    #emit(type, detail) {
      this.dispatchEvent(new CustomEvent(type, { detail, bubbles: true, composed: true }));
    }
  }

  for (const name of REFLECTED) {
    Object.defineProperty(SumlensPhrases.prototype, name, {
      get() {
        const text = this.getAttribute(name);
        return text !== null && LISTS.includes(name) ? listOf(text) : text;
      },
      set(value) {
        if (value == null) this.removeAttribute(name);
        else this.setAttribute(name, Array.isArray(value) ? JSON.stringify(value) : value);
      },
    });
  }

  customElements.define("sumlens-phrases", SumlensPhrases);
})();
