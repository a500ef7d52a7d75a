"""Read the documents to be grouped, each cut down to the part that says what it is about."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cache, cached_property
from itertools import compress
from typing import Any

import msgspec
import numpy as np

from sumlens.analysis.arrays import Hashes, Ints, Mask, gaps, offsets
from sumlens.analysis.corpus import Corpus, join
from sumlens.analysis.lexicon import Lexicon
from sumlens.analysis.matching import Spans
from sumlens.analysis.pipeline import analyze_documents, with_all_tags
from sumlens.analysis.search_terms import SearchTerm, find_terms
from sumlens.analysis.stems import stem_hashes
from sumlens.model.document import Document
from sumlens.model.subset import MAX_SAMPLE_TOKENS, Subset, sample_key
from sumlens.model.view import Options
from sumlens.text.boilerplate import Boilerplate
from sumlens.text.junk import is_junk
from sumlens.text.passages import NEWS_TOKENS
from sumlens.text.prose import STORY_WORDS, Prose
from sumlens.text.stopwords import Stopwords

USUAL_DOCUMENTS = 300  # few enough to group on each click
MOST_DOCUMENTS = 5000
_READ_SHARE = 0.25  # of the text; to read more of articles groups them no better
_READ_TOKENS = 100_000, 500_000  # the least and the most, shared among the documents
_FEWEST_TOKENS = 120  # of each: a lead
_SCATTER = 1237  # near NEWS_TOKENS over the golden ratio, so it spreads places evenly
_NEAR_MATCH = 40  # tokens: a sentence or two
_SNIPPET_TOKENS = 65  # a title and two lines
_TITLE_CHARACTERS = 300


@dataclass(eq=False)
class Reading:
    corpus: Corpus  # by `sample_key`, so that no answer depends on the order of the input
    in_title: Mask  # by token
    matches: Spans  # of the search
    ignored: Mask  # by token: the user added it to the stopwords
    subset: Subset
    skimmed: bool  # the documents are long, and may well have what their excerpts lack
    junk_ids: list[str]  # read, and left out of `corpus`

    @cached_property
    def searched(self) -> Mask:
        """By token: it is a word of the search."""
        return self.matches.covered(len(self.corpus))

    @cached_property
    def telling(self) -> Mask:
        """By token: it is a content word, and no date, filler, template or word of the search."""
        corpus = self.corpus
        plain = corpus.listed(_plain_words)
        if self.boilerplate:
            plain |= self.boilerplate.tokens
        else:
            plain[self.prose.lead_ins.tokens(corpus)] = True
        return corpus.is_content & ~(plain | self.searched | self.ignored)

    @cached_property
    def stems(self) -> Hashes:
        """By word id."""
        return stem_hashes(self.corpus)

    @cached_property
    def prose(self) -> Prose:
        return self.boilerplate.prose if self.boilerplate else Prose(self.corpus)

    @cached_property
    def boilerplate(self) -> Boilerplate | None:
        """None for snippets, where a sentence that several have is mostly about their subject."""
        snippets = len(self.corpus) < _SNIPPET_TOKENS * len(self.corpus.doc_ids)
        return None if snippets else Boilerplate(self.corpus)


@cache
def _plain_words(words: Lexicon) -> frozenset[str]:
    fillers = words.vague | words.measures | words.reporting | words.furniture
    return words.calendar | words.relative | fillers


def read(subset: Subset, options: Options) -> Reading:
    extent, terms = subset.extent, list(subset.search_terms)
    wanted = options.sample_size or (MOST_DOCUMENTS if subset.is_listed else USUAL_DOCUMENTS)
    size = min(wanted, MOST_DOCUMENTS, extent.documents)
    budget = np.clip(_READ_SHARE * size * extent.usual.mean, *_READ_TOKENS)
    share = max(int(budget / size), _FEWEST_TOKENS)
    streamed = size * extent.mean > MAX_SAMPLE_TOKENS
    parts, lengths, junk_ids = [], dict[str, int](), list[str]()
    for drawn in _streamed(subset, size) if streamed else [_chosen(subset, size)]:
        junk = is_junk(drawn, extent) & (not options.keep_junk)
        junk_ids += compress(drawn.doc_ids, junk)
        whole = drawn.without(junk)
        lengths.update(zip(whole.doc_ids, gaps(whole.doc_starts).tolist(), strict=True))
        parts.append(_excerpts(whole, terms, share))
    if junk_ids and not lengths:
        return read(subset, msgspec.structs.replace(options, keep_junk=True))
    texts = join(parts)
    if streamed:  # it may lack tags, and those from an index are read-only
        texts = with_all_tags(replace(texts, tags=texts.tags.copy()))
    # A longer text has its title's words anyway.
    short = [doc_id for doc_id, length in lengths.items() if length <= STORY_WORDS]
    corpus, in_title = _under_titles(texts, subset.details(short) if short else {})
    ignored = Stopwords.of(options.add_stopwords).tokens(corpus)
    skimmed = sum(lengths.values()) > max(NEWS_TOKENS * len(lengths), len(texts))
    return Reading(corpus, in_title, find_terms(corpus, terms), ignored, subset, skimmed, junk_ids)


def _chosen(subset: Subset, size: int) -> Corpus:
    return subset.best_hits(size).corpus if size < subset.extent.documents else subset.sample(size)


def _streamed(subset: Subset, size: int) -> Iterator[Corpus]:
    """The same documents a part at a time, where their whole texts would fill the memory."""
    if subset.search_terms and size < subset.extent.documents:
        subset = subset.best(size)
    for part in subset.stream():
        yield part if len(part.doc_ids) <= size else part.take(range(size))
        if (size := size - len(part.doc_ids)) <= 0:
            return


def _excerpts(corpus: Corpus, terms: list[SearchTerm], share: int) -> Corpus:
    """Up to `share` tokens of each document: around the search's matches, and from its start."""
    lengths, docs = gaps(corpus.doc_starts), corpus.sentence_docs
    if lengths.max(initial=0) <= min(share, NEWS_TOKENS):
        return corpus
    starts, sizes = corpus.sentence_starts[:-1], gaps(corpus.sentence_starts)
    distance = _distances(corpus, find_terms(corpus, terms))
    place = starts - corpus.doc_starts[docs]
    # A speech or a book does not open with its subject, so sentences are drawn from all over it.
    long = (lengths > NEWS_TOKENS)[docs]
    turn = np.where(long, place * _SCATTER % NEWS_TOKENS, place)
    prose = Prose(corpus)
    turn += 2 * NEWS_TOKENS * ~(prose.wordy & prose.ended)
    near = distance <= _NEAR_MATCH
    turn = np.where(near, np.minimum(turn, distance + turn // 4), turn)

    order = np.argsort(docs << 32 | turn, kind="stable")
    spent = offsets(sizes[order])[:-1] - corpus.doc_starts[docs]
    kept = np.zeros(len(docs), bool)
    kept[order] = spent < share
    has_match = np.bincount(docs, near, len(lengths)) > 0
    first = np.zeros(len(docs), bool)
    first[order] = spent == 0
    excerpt = corpus.excerpt(kept & (near | ~(long & has_match[docs])) | first)
    return (
        excerpt
        if lengths.all()
        else join([excerpt, corpus.take(np.flatnonzero(lengths == 0).tolist())])
    )


def _distances(corpus: Corpus, matches: Spans) -> Ints:
    """By sentence: the tokens between it and the nearest match in its document."""
    start, end = corpus.sentence_starts[:-1], corpus.sentence_starts[1:]
    distance = np.full(len(start), len(corpus) + _NEAR_MATCH + 1)
    places = np.sort(matches.start)
    following = np.searchsorted(places, start)
    for neighbour in (following - 1, following) if len(places) else ():
        match = places.take(neighbour, mode="clip")
        gap = np.maximum(np.maximum(start - match, match - end + 1), 0)
        np.minimum(distance, gap, out=distance, where=corpus.doc_of[match] == corpus.sentence_docs)
    return distance


def _under_titles(texts: Corpus, details: dict[str, dict[str, Any]]) -> tuple[Corpus, Mask]:
    """Each title and its text as one document, and by token whether it is in a title."""
    doc_ids = texts.doc_ids
    order = sorted(range(len(doc_ids)), key=lambda doc: sample_key(doc_ids[doc]))
    titles = [str(details.get(doc_id, {}).get("title") or "") for doc_id in doc_ids]
    if not any(titles):
        return texts if order == sorted(order) else texts.take(order), np.zeros(len(texts), bool)
    headings = [
        Document(doc_id, title[:_TITLE_CHARACTERS], language=language)
        for doc_id, title, language in zip(doc_ids, titles, texts.languages, strict=True)
    ]
    both = join([texts, analyze_documents(headings)])
    paired = both.take([at for doc in order for at in (len(order) + doc, doc)])
    corpus = replace(
        paired,
        doc_ids=paired.doc_ids[::2],
        languages=paired.languages[::2],
        days=paired.days[1::2],
        doc_starts=paired.doc_starts[::2],
    )
    return corpus, paired.doc_of % 2 == 0
