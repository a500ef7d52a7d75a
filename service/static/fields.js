// Which of a collection's fields are worth showing, and their values in a document.

import { address, get } from "./api.js";
import { fill, h } from "./dom.js";
import { fieldName } from "./format.js";
import { SUBSET, current, without } from "./state.js";

const MAIN = 3; // fields that fit in one line beside a date and a link
const LAST = ["language", "length"]; // Sumlens adds these, so they tell less than the user's own
const described = new Map();

/** Of the whole collection, so that a field keeps its place whatever is chosen. */
export const fieldsAddress = (state) => address(state, "fields", without(SUBSET));

/** Those that set some documents apart without naming each one, the most useful first. */
export function useful({ fields, total }) {
  const tells = ({ name, unique, distinct, documents }) =>
    name !== "url" && (!unique || name === "length") && (distinct > 1 || (documents > 0 && documents < total));
  return fields.filter(tells).sort((a, b) => LAST.indexOf(a.name) - LAST.indexOf(b.name));
}

/** Each field's values as one text. A nested field is named as filters name it: `author.name`. */
export function fieldTexts(details) {
  const values = new Map();
  function visit(name, value) {
    if (Array.isArray(value)) value.forEach((each) => visit(name, each));
    else if (value instanceof Object) Object.entries(value).forEach(([key, each]) => visit(`${name}.${key}`, each));
    else if (value != null && value !== "") (values.get(name) ?? values.set(name, []).get(name)).push(value);
  }
  Object.entries(details).forEach(([name, value]) => visit(name, value));
  return new Map([...values].map(([name, each]) => [name, each.join(", ")]));
}

function usefulNames() {
  const url = fieldsAddress(current());
  if (!described.has(url)) {
    described.set(url, get(url).then((answer) => useful(answer).map(({ name }) => name), () => {
      described.delete(url); // the filters report the failure, and the next list asks again
      return [];
    }));
  }
  return described.get(url);
}

/** A document's values of the most useful fields. They follow the list, which does not wait. */
export function mainFields(details) {
  const [element, texts] = [h("span.fields"), fieldTexts(details)];
  usefulNames().then((names) => fill(element, names
    .filter((name) => name !== "site" && texts.has(name)) // the line has the site already
    .slice(0, MAIN)
    .map((name, place) => [place > 0 && " · ", `${fieldName(name)}: `, h("bdi", {}, texts.get(name))])));
  return element;
}
