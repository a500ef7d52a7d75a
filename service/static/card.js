// A titled panel, with its controls and its export menu.

import { fill, h } from "./dom.js";
import { exportMenu } from "./exporting.js";
import { Panel } from "./panel.js";

export class Card {
  #controls = h("div.controls");
  #panel = new Panel();

  constructor(title, { heading = "h2", tables } = {}) {
    Object.assign(this, { title, tables });
    this.element = h("section.card", { "aria-label": title },
      h("header", {}, h(heading, {}, title), this.#controls),
      this.#panel.element);
  }

  load(url, paint, { controls, after } = {}) {
    fill(this.#controls, controls, exportMenu(url, this.title.toLowerCase(), this.tables));
    return this.#panel.load(url, paint, { after });
  }

  show(content, { controls } = {}) {
    fill(this.#controls, controls);
    this.#panel.show(content);
  }
}
