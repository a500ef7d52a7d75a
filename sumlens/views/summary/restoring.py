"""Bring back the hidden phrases that the user names in `keep_phrases`."""

from msgspec.structs import replace

from sumlens.analysis.corpus import Phrase
from sumlens.analysis.tokenizer import words_of
from sumlens.views.summary.candidate import Candidate, Hidden, words_of_each
from sumlens.views.summary.finder import PhraseFinder
from sumlens.views.summary.rankings import ByCount


def restore(
    shown: list[Candidate], hidden: list[Hidden], finder: PhraseFinder, ranking: ByCount
) -> tuple[list[Candidate], list[Hidden]]:
    """They join the finished list, so they push out no other phrase. Those of no score end it."""
    wanted = dict.fromkeys(map(words_of, finder.options.keep_phrases))
    kept = [found for words in wanted if (found := _as_hidden(words, hidden, finder))]
    if not kept:
        return shown, hidden
    finder.counter.count(words_of_each(kept))
    kept = [replace(each, count=finder.counter.phrases[each.words]) for each in kept]
    new = [each for each in kept if each.words not in words_of_each(shown)]
    listed = ranking.listed([*shown, *ranking.ranked(new)])
    listed += [each for each in new if each.words not in words_of_each(listed)]
    return listed, [e for e in hidden if not any(_is_piece(e, each.words) for each in kept)]


def _as_hidden(words: Phrase, hidden: list[Hidden], finder: PhraseFinder) -> Candidate | None:
    """A template is reported whole, but was hidden in pieces."""
    pieces = [entry.candidate for entry in hidden if _is_piece(entry, words)]
    if not pieces or not len(finder.evidence.find([words]).start):
        return None
    piece = max(pieces, key=lambda each: len(each.words))
    return piece if piece.words == words else replace(piece, words=words, history=())


def _is_piece(entry: Hidden, words: Phrase) -> bool:
    piece = entry.candidate.words
    runs = (words[start : start + len(piece)] for start in range(len(words)))
    return entry.reason != "stopword" and piece in runs
