// A whole text with its matches and a quote marked. All places count code points, as the service's do.

import { fill, h, marked } from "./dom.js";

// The browser lays out only the blocks in view. They end with a line if they can, or with a sentence.
const BLOCK = /[^]{1,4000}$|[^]{1000,4000}\n|[^]{1000,4000}[.!?。]\s?|[^]{1,4000}\s|[^]{1,4000}/gu;
const SPACE = "\\s\\x1c-\\x1f\\x85"; // as Python has it
const QUOTE_REACH = 6000; // the service cuts a longer sentence

const points = (text) => text.length - (text.match(/[\u{10000}-\u{10FFFF}]/gu)?.length ?? 0);

/** A quote has one space for any run of them, and may lack invisible marks such as soft hyphens. */
function pattern(words) {
  const one = (character) =>
    (character === " " ? `[${SPACE}]+(?:\\p{Cf}+[${SPACE}]+)*` : `\\u{${character.codePointAt(0).toString(16)}}`);
  return new RegExp(Array.from(words.trim().replace(/\s+/g, " "), one).join("\\p{Cf}*"), "gu");
}

/** Where a quote stands, given all of it, or its opening and its ending. */
export function placeOf(text, [opening, ending = opening]) {
  for (const { index } of text.matchAll(pattern(opening))) {
    const [end] = text.slice(index, index + QUOTE_REACH).matchAll(pattern(ending));
    if (end) return [index, index + end.index + end[0].length].map((at) => points(text.slice(0, at)));
  }
  return null;
}

export class FullText {
  #blocks = [];
  #marks = new Map(); // by the number of the match
  #matches;
  #quote;

  /** The matches are in order, and do not overlap. */
  constructor(text, matches, quote) {
    [this.#matches, this.#quote] = [matches, quote ?? [0, 0]];
    let [start, match] = [0, 0];
    for (const [piece] of text.matchAll(BLOCK)) {
      while (matches[match]?.[1] <= start) match += 1;
      const block = { element: h("div", { dir: "auto" }, piece), start, end: (start += points(piece)), match };
      // A book can have a hundred thousand matches, so a block is marked when it comes into view.
      block.element.addEventListener("contentvisibilityautostatechange",
        ({ skipped }) => skipped || this.#mark(block));
      this.#blocks.push(block);
    }
    this.#markAround(0);
    this.element = h("div.fulltext", {}, this.#blocks.map(({ element }) => element));
  }

  quoted() {
    this.#markAround(this.#quote[0]);
    return this.element.querySelector(".quoted");
  }

  match(number) {
    this.#markAround(this.#matches[number][0]);
    return this.#marks.get(number);
  }

  /** The neighbours are laid out too, or the place would move once they come into view. */
  #markAround(point) {
    const place = this.#blocks.findLastIndex(({ start }) => start <= point);
    for (const block of this.#blocks.slice(Math.max(0, place - 1), place + 2)) this.#mark(block);
  }

  #mark(block) {
    if (block.element.classList.contains("marked")) return;
    block.element.classList.add("marked");
    const characters = Array.from(block.element.textContent);
    const stretch = (from, to) => {
      const numbers = [];
      for (let at = block.match; from < to && this.#matches[at]?.[0] < to; at += 1) {
        if (this.#matches[at][1] > from) numbers.push(at);
      }
      const pieces = marked(characters.slice(from - block.start, to - block.start).join(""),
        numbers.map((at) => this.#matches[at].map((end) => end - from)));
      pieces.filter((piece) => piece instanceof Element).forEach((mark, at) => this.#marks.set(numbers[at], mark));
      return pieces;
    };
    const [from, to] = this.#quote.map((end) => Math.max(block.start, Math.min(end, block.end)));
    fill(block.element,
      stretch(block.start, from),
      from < to && h("span.quoted", { tabindex: -1 }, stretch(from, to)),
      stretch(to, block.end));
  }
}
