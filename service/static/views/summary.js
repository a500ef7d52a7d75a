// The top phrases, what was hidden from them, and the digest.

import { address } from "../api.js";
import { Card } from "../card.js";
import { chip } from "../chips.js";
import { amount, rankSwitch } from "../controls.js";
import { passage } from "../documents.js";
import { h, hint, notice } from "../dom.js";
import { counted, percent, period } from "../format.js";
import {
  caveats, exactCounts, inspect, known, nothingFound, phraseBars, phraseForm, phraseLink, remember, restoring,
  shareOf,
} from "../phrases.js";
import { go, isNarrowed, subsetOf } from "../state.js";

const REASONS = {
  boilerplate: "repeated page furniture",
  fragment: "part of a longer phrase",
  stopword: "holds a phrase that you hid",
};
// Words alone, or one phrase in quotes: a search with operators is no phrase.
const PLAIN_SEARCH = /^"([^"*]+)"$|^(?!(?:.* )?(?:-|(?:AND|OR|NOT) ))([^"*()]+)$/;

export function summary() {
  const phrases = new Card("Top phrases");
  const digest = new Card("Digest");
  const typed = phraseForm("Type any phrase", "Follow the phrase", inspect);
  phrases.element.append(typed.element);
  function update(state) {
    const searched = PLAIN_SEARCH.exec(state.get("q") ?? "")?.findLast(Boolean);
    typed.suggest(searched ?? state.getAll("phrase").at(-1) ?? "");
    const narrowed = isNarrowed(subsetOf(state));
    const rank = rankSwitch(state, narrowed ? "relevant" : "frequent");
    const top = amount(state, "top", "Show", [10, 15, 25, 50, 100], 15);
    const controls = [rank.element, top.element];
    const url = address(state, "summary", {
      top_sumgram_count: top.value,
      rank: rank.value,
      add_stopwords: state.getAll("hide"),
      keep_phrases: state.getAll("keep"),
      no_rank_sentences: true,
      no_rank_docs: true,
      no_parent_sentences: true,
    });
    const after = rank.value !== "frequent" && !narrowed
      ? phrases.show(needsSubset(), { controls })
      : phrases.load(url, (answer) => paintPhrases(answer, state, rank.value), { controls });
    const words = amount(state, "words", "Words", [60, 120, 250, 500], 120);
    digest.load(address(state, "digest", { words: words.value }), paintDigest,
      { controls: words.element, after });
    return after;
  }
  const cards = [phrases, digest];
  const element = h("div.split", {}, phrases.element, digest.element);
  return { element, cards, update, hides: true };
}

const needsSubset = () =>
  notice("Choose part of the collection first",
    "This ranking sets some documents apart from the rest. Search, or pick a filter or a date.");

function paintPhrases(answer, state, rank) {
  const { subset, top_sumgrams: phrases } = answer;
  const distinctive = rank === "distinctive";
  const aside = distinctive
    ? (phrase) => `${percent(Math.min(1, phrase.term_rate))} vs ${percent(phrase.rest_rate)}`
    : shareOf(subset);
  const unit = subset.counted === "documents" ? "Documents" : "Occurrences";
  const legend = subset.counted !== "documents" ? unit
    : `${unit}, ${distinctive ? "share here vs the rest" : "share"}`;
  return [
    phrases.length
      ? h(distinctive ? "div.versus" : "div", {},
        h("p.legend", {}, legend),
        phraseBars(phrases, { aside, subset, hideable: true }))
      : nothingFound(answer, "phrases"),
    caveats(answer, exactCounts),
    hiddenPhrases(state, answer.suppressed),
  ];
}

let listsHidden = false; // the list stays open while one phrase after another is restored

/** The phrases that the reader hid and those that Sumlens left out, each to follow or to restore. */
export function hiddenPhrases(state, suppressed = []) {
  const hidden = state.getAll("hide");
  const others = suppressed.filter(({ ngram }) => !hidden.includes(ngram));
  const row = (ngram, why, restorable) =>
    h("li", {}, phraseLink(ngram), h("span.hint", {}, why), restorable && h("button.quiet.restore", {
      "aria-label": `Restore ${known(ngram).display}`,
      "data-key": `restore ${ngram}`,
      onclick: () => go(restoring(ngram)),
    }, "Restore"));
  function leftOut({ ngram, reason }) {
    const own = reason !== "stopword"; // Sumlens's own choice
    if (own) remember({ ...known(ngram), reason });
    return row(ngram, REASONS[reason] ?? reason, own);
  }
  const rows = [...hidden.map((ngram) => row(ngram, "hidden by you", true)), ...others.map(leftOut)];
  return [
    hidden.length > 0 && h("div.chips", {}, hidden.map((ngram) =>
      chip("Hidden", known(ngram).display, () => go(restoring(ngram)), "Restore"))),
    rows.length > 0 && h("details.suppressed", { open: listsHidden, ontoggle: ({ target }) => (listsHidden = target.open) },
      h("summary", {}, counted(rows.length, "hidden phrase")),
      h("ul", {}, rows)),
  ];
}

function paintDigest(answer) {
  if (!answer.sentences.length) return hint("No sentences to show.");
  const quote = (each) =>
    h("li", {}, passage(each.sentence, each), each.date && h("p.provenance", {}, period(each.date)));
  return [
    h("ol.entries", {}, answer.sentences.map(quote)),
    hint("Whole sentences, quoted word for word. Click one to read it in its document."),
    caveats(answer, (sample) => `Chosen from ${sample}.`),
  ];
}
