"""The case forms of one phrase, in languages that decline: "Верховный суд", "Верховного суда"."""

from collections.abc import Sequence
from itertools import compress

import numpy as np

from sumlens.analysis.arrays import Mask, sums_by
from sumlens.analysis.corpus import Corpus, Phrase
from sumlens.analysis.lexicon import lexicon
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
        self.first = np.arange(len(corpus.words))  # by word id: the first word of its stem
        if self.present:
            self._join_stems(inflecting)

    def _join_stems(self, inflecting: Mask) -> None:
        corpus = self._corpus
        uses = np.bincount(corpus.word_ids, minlength=len(corpus.words))

        def mostly(tokens: Mask) -> Mask:
            return 2 * np.bincount(corpus.word_ids[tokens], minlength=len(uses)) > uses

        ids = np.flatnonzero(mostly(inflecting & tagged(corpus, "NOUN", "PROPN", "ADJ", "VBN")))
        ordered = sorted(ids.tolist(), key=corpus.words.__getitem__)
        stems = stemmer_for(corpus)([corpus.words[word] for word in ordered])
        # A stemmer also joins "Wirtschaft" to "wirtschaftlich". Those two must stay apart.
        of_adjectives = set(compress(stems, mostly(tagged(corpus, "ADJ", "VBN"))[ordered]))
        nouns = mostly(tagged(corpus, "NOUN"))[ordered].tolist()
        firsts: dict[tuple[str, bool], int] = {}
        for word, stem, noun in zip(ordered, stems, nouns, strict=True):
            self.first[word] = firsts.setdefault((stem, noun and stem in of_adjectives), word)

    def blurred(self, stream: Stream) -> Stream:
        """The same tokens, with one word for all of a stem."""
        blurred = Stream(self._corpus, stream.tokens)
        blurred.word_ids = self.first.take(stream.word_ids)
        return blurred

    def find(self, stream: Stream, phrases: Sequence[Phrase]) -> Spans:
        """Every use of each phrase, in any case. The corpus must have their words."""
        if not self.present:
            return stream.find(phrases)
        words, index = self._corpus.words, self._corpus.word_index
        firsts = [tuple(words[self.first[index[word]]] for word in phrase) for phrase in phrases]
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
    # An adjective's ending is surer than its tag, so it weighs more. In a name, the adjective may
    # be tagged as one, and is known by being the longer form: "Europäischen Union".
    lengths = corpus.token_lengths[first]
    shortest = np.full(spans.owner_count, lengths.max(initial=0))
    np.minimum.at(shortest, spans.owner, lengths)
    longer = (lengths > shortest[spans.owner]) & (spans.end - first > 1)
    ending = ends_in(corpus, lambda lexicon: lexicon.adjective_endings)[first]
    ending &= tagged(corpus, "ADJ")[first] | tagged(corpus, "PROPN")[first] & longer
    doubt = (nominative < _NOMINATIVE_SHARE) + 2 * (sums_by(form, ending) > 0)
    least = np.full(spans.owner_count, doubt.max(initial=0))
    np.minimum.at(least, spans.owner, doubt[form])
    return spans.where(doubt[form] == least[spans.owner])
