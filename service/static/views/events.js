// What happened when, as a story in the order of time, with a mark for each event on the timeline.

import { address } from "../api.js";
import { Card } from "../card.js";
import { amount } from "../controls.js";
import { passage } from "../documents.js";
import { h, hint, notice } from "../dom.js";
import { counted, number, period } from "../format.js";
import { caveats, exactCounts, noDocuments, phraseBars, remember } from "../phrases.js";
import { adding, narrow } from "../state.js";
import { markTimeline } from "../timeline.js";
import { hiddenPhrases } from "./summary.js";

const SHOWN = { year: 4, month: 7 }; // characters of a day

export function events() {
  const card = new Card("Events");
  let asked = null;
  function update(state) {
    const top = amount(state, "events", "At most", [5, 10, 20, 40], 20);
    const url = address(state, "events", { top: top.value, add_stopwords: state.getAll("hide") });
    if (url !== asked) markTimeline([]);
    asked = url;
    return card.load(url, (answer) => paint(answer, state), { controls: top.element });
  }
  return { element: card.element, cards: [card], update, hides: true, leave: () => markTimeline([]) };
}

function paint(answer, state) {
  const { documents, undated_excluded: undated } = answer.subset;
  const leftOut = undated > 0 && hint(`Left out: ${counted(undated)} without a date.`);
  if (!documents) return [noDocuments(), leftOut];
  if (!answer.events.length) {
    return [notice("No events", answer.notes.join(" ")), leftOut, hiddenPhrases(state)];
  }
  const told = answer.events.map((event) => described(event, answer));
  markTimeline(told);
  return [
    hint("The times at which these documents, or a subject of theirs, rose above the usual."),
    h("ol.story", {}, told.map(entry)),
    caveats(answer, exactCounts),
    leftOut,
    hiddenPhrases(state),
  ];
}

/** The event with its label, and the changes of address that find its documents. */
function described(event, { interval, subset }) {
  const [name] = event.phrases;
  const days = [event.from, event.to].map((day) => period(day.slice(0, SHOWN[interval])));
  const when = [...new Set(days)].join(" – ");
  const changes = { from: event.from, to: event.to, ...(subset.captures && { captures: subset.captures }) };
  function open() {
    remember(name);
    narrow({ ...changes, ...adding("phrase", name.ngram), view: null });
  }
  const label = `${name.display}, ${when}, ${counted(name.term_freq)}`;
  return { ...event, name, when, changes, open, label };
}

function entry({ name, when, changes, open, label, documents, phrases, sentence }) {
  return h("li", {},
    h("div", {},
      h("p.when", {}, when),
      h("h3", {}, h("button.quiet", { onclick: open, "aria-label": label, "data-key": label },
        h("bdi", {}, name.display))),
      passage(sentence.sentence, sentence),
      h("p.provenance", {},
        h("span", {}, `${number(name.term_freq)} of `,
          h("button.quiet", {
            title: "Explore all documents of this time",
            onclick: () => narrow({ ...changes, view: null }),
          }, counted(documents)),
          " of this time"))),
    phraseBars(phrases, { changes, hideable: true }));
}
