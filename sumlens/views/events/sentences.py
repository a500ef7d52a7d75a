"""Choose the sentence that says what happened: a report of what a story's documents agree on."""

from functools import cached_property

import numpy as np

from sumlens.analysis.arrays import (
    Floats,
    Ints,
    Mask,
    after,
    before,
    distinct,
    gaps,
    ranges,
    sums_by,
)
from sumlens.analysis.corpus import Flag
from sumlens.analysis.matching import Spans
from sumlens.analysis.quoting import quote
from sumlens.text.noun_phrases import tagged
from sumlens.text.passages import NEWS_TOKENS
from sumlens.views.events.mentions import Mentions
from sumlens.views.events.models import EventSentence

# These multiply a sentence's merit. They follow a fit to the labels of docs/benchmarks.md.
_FLAW = 0.4  # for each step of its awkwardness
_TEMPLATE_FLAWS = 10
_LEAD = 3  # added to 1, at a document's opening
_NAMED_DAY = 2  # a report says when: "on Tuesday"
_UNNAMED, _WITHOUT_SEARCH = 0.3, 0.7
_CIRCUMSTANCE = 0.55  # the search's words only say when something else happened
_STATE, _SAYING, _PRESENT = 0.7, 0.7, 0.5  # its first verb is "was", "said", or not in the past
_REMARK = 0.55  # for each sign of a guess or an opinion
_LAST_DAY = 0.7  # at the story's end: the first reports say what happened
_PHRASES_POWER = 0.65  # each further one of the story's phrases adds less

_FEWEST_CONTENT_WORDS = 9  # with fewer, a sentence seldom says who did what
_LEAST_LIFT = 1.1  # where a story is most of the subset, counts decide
_LIFT_POWER = 1.5  # above 1, or many plain words would outweigh a few telling ones
_VERB = 2  # times another word: reactions share a story's nouns, but not its verbs
_VERB_GROUP = 3  # tokens after an auxiliary: "has now been captured"


class SentenceChooser:
    """It gives no sentence twice."""

    def __init__(self, mentions: Mentions) -> None:
        self._mentions, self._corpus, self._prose = mentions, mentions.corpus, mentions.prose
        self._chosen = np.zeros(len(self._corpus.sentence_docs), bool)

    def choose(self, docs: Floats, names: Spans, phrases: Spans) -> EventSentence:
        """`docs` has how much each document speaks for the story."""
        corpus = self._corpus
        own = np.flatnonzero(docs[corpus.sentence_docs])
        merits = self._merits[own] * self._agreement(own, np.sqrt(docs))
        named = np.bincount(corpus.sentence_of[names.start], minlength=len(self._chosen))
        merits *= np.where(named[own], 1, _UNNAMED)
        held = distinct(corpus.sentence_of[phrases.start] << 32 | phrases.owner) >> 32
        count = np.searchsorted(held, own, "right") - np.searchsorted(held, own)
        merits *= (1 + count) ** _PHRASES_POWER
        lateness = (docs.cumsum() - docs) / docs.sum()  # the documents are in the order of time
        merits *= _LAST_DAY ** lateness[corpus.sentence_docs[own]]
        merits[self._chosen[own]] = -1
        best = int(own[np.argmax(merits.astype(np.float32))])
        self._chosen[best] = True
        doc_id = corpus.doc_ids[corpus.sentence_docs[best]]
        return EventSentence(quote(corpus, names, best).text, doc_id)

    def _agreement(self, sentences: Ints, docs: Floats) -> Floats:
        """How much each has of the words that the story's other documents have, and few others.

        What only its own document says is that writer's angle, however striking.
        """
        corpus, starts = self._corpus, self._corpus.sentence_starts
        tokens = ranges(starts[sentences], gaps(starts)[sentences])
        tokens = tokens[corpus.is_content[tokens]]
        pairs, firsts = np.unique(
            corpus.sentence_of[tokens] << 32 | corpus.word_ids[tokens], return_index=True
        )
        sentence, word, doc = pairs >> 32, pairs & 0xFFFFFFFF, corpus.sentence_docs[pairs >> 32]
        uses = sums_by(word, docs[doc])
        lift = np.log(np.maximum(uses[word] / uses.sum() / self._word_rates[word], _LEAST_LIFT))
        _, mention, repeats = np.unique(doc << 32 | word, return_inverse=True, return_counts=True)
        said = docs[doc] * np.sqrt(repeats[mention])
        elsewhere = np.maximum(sums_by(word, said / repeats[mention])[word] - said, 0).round(9)
        weights = (
            np.sqrt(elsewhere) * lift**_LIFT_POWER * np.where(self._verbs[tokens[firsts]], _VERB, 1)
        )
        summed = sums_by(np.searchsorted(sentences, sentence), weights, len(sentences))
        agreement: Floats = summed + 1e-3  # where none agree, the other merits decide
        return agreement

    @cached_property
    def _word_rates(self) -> Floats:
        word_ids = self._corpus.word_ids[self._corpus.is_content]
        rates: Floats = (np.bincount(word_ids) + 1) / len(word_ids)
        return rates

    @cached_property
    def _verbs(self) -> Mask:
        return tagged(self._corpus, "VERB") & ~self._corpus.listed(lambda words: words.reporting)

    @cached_property
    def _merits(self) -> Floats:
        """By sentence, above 0: how well it tells alone what happened."""
        passages, prose = self._mentions.passages, self._prose
        merits: Floats = _FLAW ** (prose.awkwardness() + _TEMPLATE_FLAWS * self._mentions.templates)
        content = np.maximum(prose.count(self._corpus.is_content), 1)
        merits *= np.minimum(content / _FEWEST_CONTENT_WORDS, 1)
        merits *= np.minimum(2 * _FEWEST_CONTENT_WORDS / content, 1)  # nor is longer better
        merits *= (1 + _LEAD * passages.leading) * self._narration() * _REMARK ** self._remarks()
        central = prose.count(passages.searched & self._central())
        merits *= np.where((prose.count(passages.searched) > 0) & (central == 0), _CIRCUMSTANCE, 1)
        merits *= np.where(self._names_a_day(), _NAMED_DAY, 1)
        return merits * np.maximum(passages.strength, _WITHOUT_SEARCH)

    def _narration(self) -> Floats:
        """By sentence, up to 1: its first finite verb tells of a deed that was done."""
        corpus, prose = self._corpus, self._prose
        finite = np.flatnonzero(tagged(corpus, "VBD", "VBZ", "VBP", "MD"))
        verb = np.append(finite, len(corpus))[np.searchsorted(finite, prose.first)]
        group = np.minimum(verb[:, None] + np.arange(_VERB_GROUP + 1), prose.last[:, None])
        auxiliary, past = (tagged(corpus, tag)[group[:, 0]] for tag in ("AUX", "VBD"))
        done = (tagged(corpus, "VBN") & tagged(corpus, "VERB"))[group].any(axis=1)
        done &= auxiliary & ~tagged(corpus, "MD")[group[:, 0]]
        says = corpus.listed(lambda words: words.reporting)[group[:, 0]]
        return np.select([says, done | past & ~auxiliary, past], [_SAYING, 1, _STATE], _PRESENT)

    def _names_a_day(self) -> Mask:
        """By sentence of a report. Dates in figures are mostly those of captions and laws."""
        corpus = self._corpus
        named = corpus.listed(lambda words: words.calendar) & corpus.has(Flag.CAPITAL)
        number = corpus.has(Flag.NUMBER)
        report = corpus.places.document_tokens <= NEWS_TOKENS
        return np.logical_and(report, self._prose.count(named & ~before(number) & ~after(number)))

    def _remarks(self) -> Ints:
        """By sentence: how many it has of a modal verb, a question and someone's words."""
        corpus = self._corpus
        signs = tagged(corpus, "MD"), corpus.marks({"?", "!"}), tagged(corpus, "``")
        remarks: Ints = np.sum([self._prose.count(sign) > 0 for sign in signs], axis=0)
        return remarks

    def _central(self) -> Mask:
        """By token: no word such as "after" or "when" stands between it and the last comma."""
        corpus, places = self._corpus, np.arange(len(self._corpus))
        opens = corpus.listed(lambda words: words.circumstances) | tagged(corpus, "WRB")
        closes = corpus.marks({",", ";", ":"})
        closes[self._prose.last] = True
        opened, closed = (np.maximum.accumulate(np.where(m, places, -1)) for m in (opens, closes))
        central: Mask = opened <= closed
        return central
