// The top phrases, what was hidden from them, and the digest.

import { address } from "../api.js";
import { Card } from "../card.js";
import { chip } from "../chips.js";
import { amount, rankSwitch } from "../controls.js";
import { h, hint, notice } from "../dom.js";
import { percent, period } from "../format.js";
import { caveats, exactCounts, known, nothingFound, phraseBars, shareOf } from "../phrases.js";
import { current, go, isNarrowed, removing, subsetOf } from "../state.js";

const REASONS = {
  boilerplate: "repeated page furniture",
  fragment: "part of a longer phrase",
  stopword: "on the list to hide",
};

export function summary() {
  const phrases = new Card("Top phrases");
  const digest = new Card("Digest");
  function update(state) {
    const narrowed = isNarrowed(subsetOf(state));
    const rank = rankSwitch(state, narrowed ? "relevant" : "frequent");
    const top = amount(state, "top", "Show", [10, 15, 25, 50, 100], 15);
    const controls = [rank.element, top.element];
    const url = address(state, "summary", {
      top_sumgram_count: top.value,
      rank: rank.value,
      add_stopwords: state.getAll("hide"),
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

/** The phrases that the reader hid, each ready to come back, and those that Sumlens left out. */
export function hiddenPhrases(state, suppressed = []) {
  const hidden = state.getAll("hide");
  const others = suppressed.filter(({ ngram }) => !hidden.includes(ngram));
  return [
    hidden.length > 0 && h("div.chips", {}, hidden.map((ngram) =>
      chip("Hidden", known(ngram).display, () => go(removing("hide", ngram)), "Restore"))),
    others.length > 0 && h("details.suppressed", {},
      h("summary", {}, `${others.length} left out by Sumlens`),
      h("ul", {}, others.map(({ ngram, reason }) =>
        h("li", {}, h("bdi", {}, ngram), h("span.hint", {}, REASONS[reason] ?? reason))))),
  ];
}

function paintDigest(answer) {
  if (!answer.sentences.length) return hint("No sentences to show.");
  const quote = ({ sentence, doc_id, date }) => {
    const href = `?${new URLSearchParams({
      collection: current().get("collection"),
      view: "documents",
      ids: doc_id,
      ...(answer.subset.captures && { captures: answer.subset.captures }),
    })}`;
    return h("li", {},
      h("p.passage", { dir: "auto" }, sentence),
      h("p.provenance", {},
        date && h("span", {}, period(date)),
        h("span", {}, h("a", { href }, "See the document"))));
  };
  return [
    h("ol.entries", {}, answer.sentences.map(quote)),
    hint("Whole sentences, quoted word for word."),
    caveats(answer, (sample) => `Chosen from ${sample}.`),
  ];
}
