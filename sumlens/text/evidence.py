"""What a view reads: the passages around a search's matches, or a sample of whole documents."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from sumlens.analysis.arrays import Floats, Ints, Mask, offsets
from sumlens.analysis.corpus import Corpus, Phrase, join
from sumlens.analysis.lexicon import unlisted_languages
from sumlens.analysis.long_texts import abridged, find_in_pieces
from sumlens.analysis.matching import RecallingStream, Spans, Stream, all_words, content_words
from sumlens.model.subset import MAX_SAMPLE_TOKENS, SAMPLE_TOKENS, Counts, Hits, Subset
from sumlens.model.view import Options, SubsetInfo
from sumlens.text.copies import original_documents
from sumlens.text.inflections import Inflections
from sumlens.text.junk import is_junk
from sumlens.text.passages import Passages, leading, passages_of
from sumlens.text.stopwords import Stopwords
from sumlens.text.voting import Spelling, usual_spellings

_ESTIMATING_TOKENS = 600_000
_ABRIDGED_TOKENS = 300_000  # the whole document is held beside them
# The best hits are far richer than a sample: more of them than this tell no more.
_HITS_PER_SAMPLED, _FEWEST_HITS = 0.45, 50
_MOST_HITS = 2000  # of short posts; further down, they are no more relevant than the rest
_NOTED_SHARE = 0.1  # of junk and copies; most collections have a few

_NO_PASSAGES = "No text that was read has the words of the search, so whole documents were used."


@dataclass(eq=False)
class Evidence:
    subset: Subset
    documents: Corpus  # those that were read, whole
    stopwords: Stopwords  # those that the user added
    passages: Passages | None = None
    keeps_junk: bool = True
    searched: bool = False  # for passages

    @classmethod
    def of(cls, subset: Subset, options: Options, budget: int = SAMPLE_TOKENS) -> "Evidence":
        if not subset.search_terms:
            return cls.sampled(subset, options, budget)
        filling = int(_HITS_PER_SAMPLED * budget / subset.extent.usual.mean)
        wanted = options.sample_size or min(max(filling, _FEWEST_HITS), _MOST_HITS)
        hits = subset.best_hits(subset.extent.sample_size(wanted))
        read = cls(
            subset, hits.corpus, Stopwords.of(options.add_stopwords), None, options.keep_junk
        )
        kept = Hits(read._kept, hits.titled[~read._left_out])
        read.passages, read.searched = passages_of(kept, subset.search_terms), True
        return read

    @classmethod
    def sampled(cls, subset: Subset, options: Options, budget: int = SAMPLE_TOKENS) -> "Evidence":
        """Whole documents, whatever was searched for."""
        sample = bounded(subset.sample(subset.extent.sample_size(options.sample_size, budget)))
        return cls(subset, sample, Stopwords.of(options.add_stopwords), None, options.keep_junk)

    @classmethod
    def for_statistics(cls, subset: Subset, options: Options) -> "Evidence":
        """Exact figures are worth a wait; once they are estimates anyway, less text will do."""
        fits = subset.extent.tokens <= MAX_SAMPLE_TOKENS
        return cls.of(subset, options, MAX_SAMPLE_TOKENS if fits else _ESTIMATING_TOKENS)

    @property
    def corpus(self) -> Corpus:
        """The text that chooses phrases and sentences."""
        return self.passages.corpus if self.passages else self._kept

    @property
    def is_excerpt(self) -> bool:
        """Whether `corpus` lacks some text of the documents read, and so cannot give counts."""
        return self.corpus is not self.documents

    @cached_property
    def _junk(self) -> Mask:
        """By document read."""
        if self.keeps_junk:
            return np.zeros(len(self.documents.doc_ids), bool)
        return is_junk(self.documents, self.subset.extent)

    @property
    def _left_out(self) -> Mask:
        """Whoever asks about junk alone wants to know what it says."""
        return ~self._junk if self._junk.all() else self._junk

    @cached_property
    def _kept(self) -> Corpus:
        return self.documents.without(self._left_out)

    def without_junk(self, other: Corpus) -> Corpus:
        """For further documents of the subset."""
        keeps = self.keeps_junk or self._junk.all()
        return other if keeps else other.without(is_junk(other, self.subset.extent))

    def notes(self) -> list[str]:
        """Warnings: that the search found no passage, or that much is junk or copies."""
        missed = self.searched and len(self.documents) > 0 and not self.passages
        return [_NO_PASSAGES] * missed + self._junk_notes()

    def _junk_notes(self) -> list[str]:
        read, junk = len(self.documents.doc_ids), int(self._junk.sum())
        # Different documents may well have one passage, such as a quotation.
        originals = original_documents(self._kept) if self.passages else self.originals
        copies = int((~originals).sum()) if junk < read else 0
        if junk + copies <= _NOTED_SHARE * read:
            return []
        counts = f"junk {junk:,}, copies {copies:,}, of {read:,} read"
        return [f"Many documents are junk or copies ({counts}). An audit lists them."]

    @property
    def complete(self) -> bool:
        """Whether counts can be taken from the documents read, without the store."""
        whole = len(self.documents.doc_ids) >= self.subset.extent.documents
        return whole and self.subset.counts_by_tokens and not self.documents.excerpted

    @property
    def counts_occurrences(self) -> bool:
        return self.subset.extent.documents == 1 and self.subset.counts_by_tokens

    @cached_property
    def voters(self) -> Ints:
        return self.voters_in(self.corpus)

    def voters_in(self, corpus: Corpus) -> Ints:
        """By token: a document votes once, but in a subset of one each occurrence does."""
        return np.arange(len(corpus)) if self.counts_occurrences else corpus.doc_of

    @cached_property
    def originals(self) -> Mask:
        """By document: false for each further copy of one text."""
        return original_documents(self.corpus)

    @cached_property
    def leading(self) -> Floats:
        """By sentence, up to 1: how much its place says that it states its document's subject."""
        return self.passages.leading if self.passages else leading(self.corpus)

    def is_unwanted(self, spans: Spans) -> Mask:
        """By owner: it is the search itself, or it has a word of a phrase that the user hid."""
        unwanted = spans.share(self.is_the_search(spans)) >= 0.5
        if self.stopwords.phrases:
            hidden = offsets(self.stopwords.tokens(self.corpus))
            unwanted |= spans.share(hidden[spans.end] > hidden[spans.start]) >= 0.5
        return unwanted

    def is_the_search(self, spans: Spans) -> Mask:
        """By span: it has no content word but those searched for."""
        others: Mask = self._other_words_before[spans.end] == self._other_words_before[spans.start]
        return others & bool(self.passages)

    @cached_property
    def _other_words_before(self) -> Ints:
        content = self.corpus.is_content
        return offsets(content & ~self.passages.searched if self.passages else content)

    @cached_property
    def words(self) -> Stream:
        return RecallingStream.of(self.corpus, self.corpus.is_word)

    @cached_property
    def _all_words(self) -> Stream:
        return all_words(self.documents)

    def find(self, phrases: Sequence[Phrase]) -> Spans:
        return self.words.find(phrases)

    @cached_property
    def inflections(self) -> Inflections:
        return Inflections(self.corpus)

    def find_inflected(self, phrases: Sequence[Phrase]) -> Spans:
        """With their other case forms."""
        return self.inflections.find(self.words, phrases)

    def spellings(self, phrases: Sequence[Phrase], spans: Spans) -> list[Spelling]:
        """Passages may have a phrase only in a heading, where its documents have it in prose."""
        usual = usual_spellings(self.corpus, spans)
        shouted = [at for at, each in enumerate(usual) if each.display.isupper()]
        if shouted and self.passages:
            uses = all_words(self._kept).find([phrases[at] for at in shouted])
            for at, spelling in zip(shouted, usual_spellings(self._kept, uses), strict=True):
                usual[at] = spelling
        return usual

    def exact_counts(self, phrases: Sequence[Phrase]) -> list[int]:
        """Each phrase's count in the whole subset."""
        if not self.complete:
            return self.counted_in_subset(phrases).phrases
        words = self._all_words if self.is_excerpt else self.words
        counts: list[int] = words.find(phrases).votes(self.voters_in(self.documents)).tolist()
        return counts

    def counted_in_subset(
        self, phrases: Sequence[Phrase], bigrams: Sequence[Phrase] = ()
    ) -> Counts:
        """As `Subset.count`, but in a subset of one each occurrence counts."""
        if not self.counts_occurrences:
            return self.subset.count(phrases, bigrams)
        return Counts(
            find_in_pieces(self._only_document, all_words, phrases).occurrences.tolist(),
            find_in_pieces(self._only_document, content_words, bigrams).occurrences.tolist(),
        )

    @cached_property
    def _only_document(self) -> Corpus:
        return join(list(self.subset.stream()))

    def days(self, doc: int) -> list[str]:
        """A document's days within the subset's period."""
        first, last = self.subset.period
        counted = 1 if self.subset.extent.captures == "first" else None
        return [day for day in self.corpus.days[doc][:counted] if first <= day <= last]

    def info(self) -> SubsetInfo:
        sampled, extent = len(self.documents.doc_ids), self.subset.extent
        info = SubsetInfo.of(
            extent, sampled, "occurrences" if self.counts_occurrences else "documents"
        )
        info.passages = len(self.corpus.sentence_docs) if self.passages else None
        info.unlisted_languages = unlisted_languages(self.documents.languages)
        info.abridged = self.documents.excerpted is not None
        return info


def bounded(read: Corpus) -> Corpus:
    """One document can overflow a sample by itself. It is then read in part."""
    return abridged(read, _ABRIDGED_TOKENS) if len(read) > MAX_SAMPLE_TOKENS else read
