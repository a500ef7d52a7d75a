"""The case forms of one phrase, in languages that decline: "Верховный суд", "Верховного суда"."""

from collections.abc import Sequence

import numpy as np

from sumlens.analysis.arrays import Mask, sums_by
from sumlens.analysis.corpus import Corpus, Phrase
from sumlens.analysis.languages.lexicon import lexicon
from sumlens.analysis.matching import Spans, Stream
from sumlens.analysis.stems import stemmer_for
from sumlens.text.noun_phrases import ends_in, tagged
from sumlens.text.voting import tally

_NOMINATIVE_SHARE = 0.3  # of a form's uses: the accusative is often spelled as the nominative


class Inflections:
    """Matches words whatever their case. Words of other languages match only themselves."""

    def __init__(self, corpus: Corpus) -> None:
        self._corpus = corpus
        inflecting = corpus.where(lambda lexicon: lexicon.declines) & corpus.is_content
        self.present = bool(inflecting.any())
        self._first = np.arange(len(corpus.words))  # by word id: the first word of its stem
        if self.present:
            self._join_stems(inflecting)

    def _join_stems(self, inflecting: Mask) -> None:
        corpus = self._corpus
        uses = np.bincount(corpus.word_ids, minlength=len(corpus.words))

        def mostly(tokens: Mask) -> Mask:
            return 2 * np.bincount(corpus.word_ids[tokens], minlength=len(uses)) > uses

        # A stemmer also joins "Wirtschaft" to "wirtschaftlich", so parts of speech stay apart.
        nouns = mostly(inflecting & tagged(corpus, "NOUN", "PROPN"))
        adjectives = mostly(inflecting & tagged(corpus, "ADJ", "VBN"))
        stem = stemmer_for(corpus)
        for kind in (nouns, adjectives):
            words = sorted(corpus.words[word] for word in np.flatnonzero(kind).tolist())
            firsts: dict[str, int] = {}
            for word, its_stem in zip(words, stem(words), strict=True):
                word_id = corpus.word_index[word]
                self._first[word_id] = firsts.setdefault(its_stem, word_id)

    def blurred(self, stream: Stream) -> Stream:
        """The same tokens, with one word for all of a stem."""
        blurred = Stream(self._corpus, stream.tokens)
        blurred.word_ids = self._first.take(stream.word_ids)
        return blurred

    def find(self, stream: Stream, phrases: Sequence[Phrase]) -> Spans:
        """Every use of each phrase, in any case. The corpus must have their words."""
        if not self.present:
            return stream.find(phrases)
        words, index = self._corpus.words, self._corpus.word_index
        firsts = [tuple(words[self._first[index[word]]] for word in phrase) for phrase in phrases]
        return self.blurred(stream).find(firsts)


def in_dictionary_form(corpus: Corpus, spans: Spans) -> Spans:
    """Of each owner's spans, those spelled as in the nominative. If none is, they all stay."""
    if not any(lexicon(language).declines for language in set(corpus.languages)):
        return spans
    form = tally(spans, corpus.token_hashes.take, corpus.doc_of).group
    first = spans.start
    declined = ends_in(corpus, lambda lexicon: lexicon.noun_endings)
    declined |= corpus.where(lambda lexicon: not lexicon.noun_endings)
    declined &= tagged(corpus, "Gen", "Obl")
    nominative = sums_by(form, ~declined[first]) / np.bincount(form)
    # An adjective's ending is surer than its tag, so it weighs more.
    ending = ends_in(corpus, lambda lexicon: lexicon.adjective_endings) & tagged(corpus, "ADJ")
    doubt = (nominative < _NOMINATIVE_SHARE) + 2 * (sums_by(form, ending[first]) > 0)
    least = np.full(spans.owner_count, doubt.max(initial=0))
    np.minimum.at(least, spans.owner, doubt[form])
    return spans.where(doubt[form] == least[spans.owner])
