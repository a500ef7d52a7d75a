// Phrases as bars and as a cloud. A click on one opens it in the inspector.

import { follow } from "./controls.js";
import { h, hint, notice } from "./dom.js";
import { counted, forReaders, number, percent } from "./format.js";
import { INSPECTOR, READER, adding, current, go, narrow, removing, whileInspecting, without } from "./state.js";

// The address holds only a phrase's `ngram`; its spelling and history come from the last answer.
const seen = new Map();

export const known = (ngram) => seen.get(ngram) ?? { ngram, display: ngram };

export const remember = (phrase) => seen.set(phrase.ngram, phrase);

export const inspect = (ngram, changes = {}) =>
  go({ ...without([...INSPECTOR, ...READER]), ...whileInspecting(changes), inspect: ngram });

function opener(phrase, changes) {
  remember(phrase);
  return () => inspect(phrase.ngram, changes);
}

/** Opens a phrase that is in no list. From the inspector, it keeps the subset and the chart. */
export function phraseLink(ngram) {
  const onclick = () => go({ inspect: ngram, documents_page: null, opposite_page: null });
  return h("button.quiet", { "aria-haspopup": "dialog", "data-key": `phrase ${ngram}`, onclick },
    h("bdi", {}, known(ngram).display));
}

/** A lasting form in which any phrase can be typed. `suggest` fills it in. */
export function phraseForm(label, action, chosen) {
  const input = h("input", {
    required: true, maxlength: 500, autocomplete: "off", placeholder: label, "aria-label": label,
  });
  function onsubmit(event) {
    event.preventDefault();
    const typed = input.value.trim().replace(/^["“](.*)["”]$/, "$1").replace(/\s+/g, " ");
    event.target.reset();
    if (typed) chosen(seen.has(typed.toLowerCase()) ? typed.toLowerCase() : typed);
  }
  const element = h("form.controls.following", { onsubmit }, input, h("button", {}, action));
  return { element, suggest: (text) => follow(input, text) };
}

// The reader's hidden phrases are under `hide`. Those that Sumlens would hide have a `reason`, and
// are listed only if they are under `keep`.
const among = (key, ngram, state = current()) => state.getAll(key).includes(ngram);

export const isHidden = (state, ngram) =>
  among("hide", ngram, state) || (Boolean(known(ngram).reason) && !among("keep", ngram, state));

export const hiding = (ngram) => (among("keep", ngram) ? removing("keep", ngram) : adding("hide", ngram));

export const restoring = (ngram) => (among("hide", ngram) ? removing("hide", ngram) : adding("keep", ngram));

/**
 * `size` gives a bar's length, `aside` the small figure beside its count, and `changes` the
 * address of the subset that was counted, or null where no address names it.
 */
export function phraseBars(phrases, options = {}) {
  const { size = (p) => p.term_freq, aside, changes = {}, hideable, subset } = options;
  const noun = subset?.counted === "occurrences" ? "occurrence" : "document";
  const most = Math.max(...phrases.map(size));
  return h("ol.bars", {}, phrases.map((phrase) => {
    const action = changes && {
      "aria-label": `${phrase.display}, ${counted(phrase.term_freq, noun)}`,
      "aria-haspopup": "dialog",
      "data-key": `phrase ${phrase.ngram}`,
      onclick: opener(phrase, changes),
    };
    return h("li", {},
      h(action ? "button.bar" : "div.bar", { ...action, "--size": Math.max(0, size(phrase) / most) || 0 },
        h("bdi.name", {}, phrase.display),
        h("span.count", {}, number(phrase.term_freq)),
        aside && h("span.aside", {}, aside(phrase))),
      hideable && h("button.quiet.hide", {
        "aria-label": `Hide ${phrase.display}`,
        title: "Hide this phrase",
        "data-key": `hide ${phrase.ngram}`,
        onclick: () => go(hiding(phrase.ngram)),
      }, "×"));
  }));
}

/** Takes the heaviest first, and puts it in the middle. */
export function cloud(phrases, weight) {
  const roots = phrases.map((phrase) => Math.sqrt(Math.max(0, weight(phrase))));
  const [least, most] = [Math.min(...roots), Math.max(...roots)];
  const words = [];
  phrases.forEach((phrase, place) => {
    const size = most > least ? (roots[place] - least) / (most - least) : 0.4;
    const word = h("button", { "--size": size, dir: "auto", onclick: opener(phrase) }, phrase.display);
    words[place % 2 ? "push" : "unshift"](word);
  });
  return h("div.cloud", {}, words);
}

export const shareOf = (subset) => (phrase) =>
  subset.counted === "documents" && percent(phrase.term_freq / subset.documents);

const suggestion = ({ q, documents }) =>
  h("button", { onclick: () => narrow({ q }) }, h("bdi", {}, q), ` (${counted(documents)})`);

const onlyOlder = (count) =>
  notice("Only older versions match", "Each web page is counted in its newest version.", h("br"),
    h("button", { onclick: () => narrow({ captures: "all" }) }, `Count ${counted(count, "older version")} too`));

export function noDocuments({ suggestions = [], older_versions }) {
  const older = older_versions ?? suggestions.find((each) => each.captures)?.documents;
  if (older) return onlyOlder(older);
  return notice("No documents match", suggestions.length
    ? ["Search instead for:", h("br"), suggestions.map((each) => [suggestion(each), " "])]
    : "Try fewer words, or remove a filter above.");
}

export const nothingFound = (answer, what) =>
  answer.subset.documents
    ? notice(`No ${what} found`, answer.subset.documents === 1
      ? "One document gives too little to go on. Try a wider selection."
      : "These documents have too little in common. Try a wider selection.")
    : noDocuments(answer);

/** What a reader must know about how an answer was made. */
export function caveats({ subset, notes = [], suggestions = [] }, sampling) {
  if (suggestions.length) return null; // `noDocuments` offers them
  const sample = subset.passages
    ? `passages of the best ${counted(subset.sampled, "hit")}`
    : `a sample of ${number(subset.sampled)}`;
  const lines = [
    (subset.passages || subset.sampled < subset.documents) && sampling(sample),
    ...notes.map(forReaders),
  ].filter(Boolean);
  return lines.length > 0 && hint(lines.join(" "));
}

export const exactCounts = (sample) => `Chosen from ${sample}; counted in every document.`;
