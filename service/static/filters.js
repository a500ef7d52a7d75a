// A subset's fields as filters: values to find, tick or exclude, and ranges of numbers.

import { address } from "./api.js";
import { follow } from "./controls.js";
import { fill, h, hint } from "./dom.js";
import { fieldsAddress, useful } from "./fields.js";
import { fieldName, number } from "./format.js";
import { Panel, failure } from "./panel.js";
import { adding, current, fieldOf, go, narrow, removing, subsetOf } from "./state.js";

export const FEW = 6;
const MANY = 100;
const MOST = 1000; // values that the service counts at once
const MOST_FIELDS = 50; // likewise
const LISTED_NUMBERS = 12; // stars or months are worth ticking; more are chosen by a range alone
const TYPING_MS = 200;

const byCount = (a, b) => b.count - a.count || (a.value < b.value ? -1 : 1); // as the service sorts

/** The prefix "other_" makes them the filters of a comparison's second side. */
export class Filters {
  #panel = new Panel(h("div.filters"));
  #fields = [];
  #facets = {};
  element = this.#panel.element;

  constructor(collection, prefix = "") {
    Object.assign(this, { collection, prefix });
  }

  /** `facets` holds the first `FEW` values of each field in the subset. */
  show(facets) {
    this.#facets = facets;
    this.#update();
    this.#panel.load(fieldsAddress(current()), (answer) => {
      this.#fields = useful(answer).slice(0, MOST_FIELDS).map((info) => new FieldFilter(info, this));
      this.#update();
      return this.#fields.length ? this.#fields.map(({ element }) => element) : hint("No fields to narrow by.");
    });
  }

  /** Abandons its requests. */
  leave() {
    this.#fields.forEach((field) => field.leave());
    this.#panel.show();
  }

  #update() {
    this.#fields.forEach((field) => field.show(this.#facets[field.info.name]));
  }
}

class FieldFilter {
  #values = new Panel(h("div.values"));
  #find = null;
  #range = null;
  #common; // the subset's first few values, if they came with those of the other fields
  #listed = [];

  constructor(info, { collection, prefix }) {
    Object.assign(this, { info, collection, prefix, label: fieldName(info.name) });
    this.lists = collection.fields.includes(info.name) && (!info.numeric || info.distinct <= LISTED_NUMBERS);
    if (info.numeric) this.#range = this.#rangeForm();
    else if (info.distinct > FEW) this.#find = this.#findBox();
    this.element = h("fieldset", {},
      h("legend", {}, this.label), this.#find, this.lists && this.#values.element, this.#range);
  }

  leave() {
    this.#values.show();
  }

  show(common = this.#common) {
    this.#common = common;
    const [low = "", high = low] = this.#own("range")[0]?.split("..") ?? [];
    if (this.#range) [low, high].forEach((end, place) => follow(this.#range.elements[place], end));
    if (this.lists) this.#showValues();
  }

  /** The values that the address gives this field under a key. */
  #own(key) {
    const named = current().getAll(this.prefix + key).filter((each) => this.#isOwn(each));
    return named.map((each) => each.slice(this.info.name.length + 1));
  }

  #others(key) {
    return current().getAll(this.prefix + key).filter((each) => !this.#isOwn(each));
  }

  #isOwn(filter) {
    return fieldOf(filter, this.collection.fields) === this.info.name;
  }

  #named(value) {
    return `${this.info.name}:${value}`;
  }

  #showValues() {
    const [state, field] = [current(), this.info.name];
    const [ticked, excluded] = [this.#own("filter"), this.#own("exclude")];
    const contains = this.#find?.value.trim();
    const opened = state.getAll(`${this.prefix}more`).includes(field);
    const size = opened || contains || (this.info.numeric && this.info.distinct > FEW) ? MANY : FEW;
    const paint = (values, chosen = []) => this.#list({ values, chosen, ticked, excluded, contains, opened, size });
    if (this.#common && size === FEW && !ticked.length && !excluded.length) {
      return this.#values.show(paint(this.#common));
    }
    // Values of one field are alternatives, so a field is counted without its own filters.
    const counts = (only, more) => address(state, "facets", {
      ...subsetOf(state, this.prefix),
      field,
      size: MOST,
      filter: [...this.#others("filter"), ...only.map((value) => this.#named(value))],
      ...more,
    });
    // A chosen value may be too rare for the list, so its count is asked for by name.
    const named = [[ticked], [excluded, { exclude: this.#others("exclude") }]].filter(([own]) => own.length);
    const urls = [counts([], { size, contains }), ...named.map(([own, more]) => counts(own, more))];
    const failed = (error, retry) => (error.status === 400 ? hint(error.message) : failure(error, retry));
    this.#values.load(urls, (...answers) => {
      const [values, ...counted] = answers.map(({ facets }) => facets[field]);
      const chosen = named.flatMap(([own], at) => counted[at].filter(({ value }) => own.includes(value)));
      return paint(values, chosen);
    }, { failed, keeps: true });
  }

  #list({ values, chosen, ticked, excluded, contains, opened, size }) {
    const counts = new Map([...chosen, ...values].map(({ value, count }) => [value, count]));
    const found = (value) => !contains || value.toLowerCase().includes(contains.toLowerCase());
    const names = new Set([...values.map(({ value }) => value), ...[...ticked, ...excluded].filter(found)]);
    // A list that shrank would move the value just ticked in a field below it, so it keeps its rows.
    if (!contains) for (const value of this.#listed) if (names.size < FEW) names.add(value);
    const rows = [...names].map((value) => ({ value, count: counts.get(value) ?? 0 }))
      .sort((a, b) => (this.info.numeric && a.value - b.value) || byCount(a, b));
    if (!contains) this.#listed = rows.map(({ value }) => value);
    const full = values.length === size;
    return [
      rows.map((row) => this.#option(row, ticked.includes(row.value), excluded.includes(row.value))),
      h("p.hint", { role: "status" },
        !rows.length && (contains ? "No value has this text." : "None here."),
        full && size === MANY && `The ${MANY} commonest. Type to find others.`),
      this.#find && !contains && this.#more(opened, full),
    ];
  }

  #option({ value, count }, checked, excluded) {
    const named = this.#named(value);
    const toggle = (key, opposite, on) => narrow({
      ...(on ? adding : removing)(this.prefix + key, named),
      ...removing(this.prefix + opposite, named),
    });
    const onchange = ({ target }) => toggle("filter", "exclude", target.checked);
    return h("div.value", { "data-none": !count },
      h("label.option", {},
        h("input", { type: "checkbox", checked, "data-key": named, onchange }),
        h("bdi.name", { title: value }, value),
        h("span.count", {}, number(count))),
      h("button.quiet.exclude", {
        "aria-label": `Exclude ${value}`,
        "aria-pressed": String(excluded),
        title: excluded ? "Stop excluding this value" : "Exclude this value",
        "data-key": `exclude ${named}`,
        onclick: () => toggle("exclude", "filter", !excluded),
      }, "−"));
  }

  #more(opened, full) {
    const onclick = () => {
      go((opened ? removing : adding)(`${this.prefix}more`, this.info.name), { replace: true });
      this.show();
    };
    return h("button.quiet", {
      "data-key": `more ${this.info.name}`,
      "aria-expanded": String(opened),
      disabled: !opened && !full,
      onclick,
    }, opened ? "Show fewer" : "Show more");
  }

  #findBox() {
    let timer;
    return h("input.find", {
      type: "search",
      maxlength: 200,
      placeholder: "Find",
      "aria-label": `Find in ${this.label}`,
      "data-key": `find ${this.info.name}`,
      oninput: () => {
        clearTimeout(timer);
        timer = setTimeout(() => this.element.isConnected && this.show(), TYPING_MS);
      },
    });
  }

  #rangeForm() {
    const { name, min, max } = this.info;
    const end = (side, placeholder) => h("input", {
      type: "number",
      step: "any",
      placeholder,
      "aria-label": `${this.label} ${side}`,
      "data-key": `${side} ${name}`,
      oninput: () => high.setCustomValidity(""),
    });
    const [low, high] = [end("from", min), end("to", max)];
    const onsubmit = (event) => {
      event.preventDefault();
      if (low.valueAsNumber > high.valueAsNumber) high.setCustomValidity(`Type ${low.value} or more.`);
      if (!high.reportValidity()) return;
      const span = (low.value || high.value) && this.#named(`${low.value}..${high.value}`);
      narrow({ [`${this.prefix}range`]: [...this.#others("range"), span] });
    };
    return h("form.range", { onsubmit }, low, "–", high,
      h("button", { "aria-label": `Apply the range of ${this.label}`, "data-key": `range ${name}` }, "Apply"));
  }
}
