"""The tagger's hashed features, shared by training and inference.

Text is read as *types*: a form together with what its letter case means where it stands. Most
features belong to a type, so they are computed once however often it occurs. A feature is a 32-bit
key; any change to a key needs a retrained model.
"""

import unicodedata
from collections import defaultdict
from collections.abc import Iterator, Sequence
from functools import cache
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from sumlens.analysis.arrays import LOW_BYTES, before

Keys = NDArray[np.uint32]
Places = NDArray[np.intp]

BLOCK_TOKENS = 1 << 16
OFFSETS = (0, -1, 1, -2, 2)
FEATURE_BITS, LEXICON_BITS, CERTAIN_BITS = 21, 20, 18

# A lexicon entry packs a word's commonest tag id, how often it is a name, and a bit for each
# group of tags that it takes. The lowest group bit is for verbs. An unknown word's entry is 0.
NAME_SHIFT, GROUPS_SHIFT = 6, 9

_LONGEST_FORM, _LONGEST_ENDING = 40, 6
_LOWER, _UPPER, _DIGIT, _HYPHEN, _PERIOD, _APOSTROPHE, _ADDRESS, _OTHER = (1 << i for i in range(8))
_MID_SENTENCE, _OPENING, _HEADLINE, _CASELESS = range(4)
_OPENERS = np.array(list(b"\"'`:.?!*|"), np.uint64)
_FIRST_FREE = 0x84  # the bytes below stand for ASCII, symbols, dashes and the like
_GOLDEN = np.uint64(0x9E3779B97F4A7C15)
_PAIR, _SALT = np.uint32(0x9E3779B1), np.uint32(0x85EBCA6B)


class Table:
    """Keys to values below `2**bits`, with 0 for a missing key. One key a slot, so no probing."""

    def __init__(self, keys: Keys, values: Keys, bits: int) -> None:
        self._bits = bits
        self._slots = np.zeros(1 << bits, np.uint32)
        self._slots[keys >> (32 - bits)] = keys << bits | values

    def __getitem__(self, keys: Keys) -> Keys:
        # A slot holds the rest of its key above the value, so only that key clears those bits.
        values: Keys = self._slots.take(keys >> (32 - self._bits))
        values ^= keys << self._bits
        values *= values < (1 << self._bits)
        return values


class Letters(NamedTuple):
    """How the words of a language are spelled out for the model."""

    inflections: tuple[str, ...]  # a word without one is its stem
    accents: bool  # whether accents, and letters of other alphabets, are told apart


class Block:
    """Whole sentences. Arrays are indexed by type, except `types`, which gives each token's."""

    def __init__(
        self,
        forms: Sequence[str],
        form_ids: NDArray[np.int32],
        sentence_start: NDArray[np.bool_],
        letters: Letters,
    ) -> None:
        used, token_form = _distinct(form_ids, len(forms))
        # The last form, and so the last type, stands for the space beyond a sentence's ends.
        spelling = _spell([*map(forms.__getitem__, used.tolist()), "\0"], letters)
        starts = sentence_start.copy()
        starts[0] = True
        first_tokens = np.flatnonzero(starts)
        sentence = starts.cumsum() - 1
        setting = _settings(spelling, token_form, first_tokens, sentence)
        pairs, self.types = _distinct(token_form * 4 + setting, len(used) * 4)
        form, setting = np.divmod(np.append(pairs, len(used) * 4), 4)

        # Each token's place in a row with two gaps around every sentence, so no window crosses one.
        self._padded = np.arange(len(form_ids)) + 2 * sentence + 2
        self._gaps = self._padded[first_tokens] - 1
        self._padded_types = np.full(self._padded[-1] + 3, len(pairs))
        self._padded_types[self._padded] = self.types

        self.word, self._stem = spelling.word[form], spelling.stem[form]
        self._head, self._tail = spelling.head[form], spelling.tail[form]
        first, rest = spelling.first[form], spelling.rest[form]
        # The two lowest class bits are the letter cases; the rest make the shape.
        case = (first & 3 | (rest & 3) << 2) * (setting != _CASELESS)
        self._case = (case | setting << 4).astype(np.uint32)
        lettered = ((first | rest) & 3) > 0
        self._shape = (first >> 2).astype(np.uint32) << 8 | rest & 0xFC | lettered
        self._length = np.minimum(spelling.length[form], 6).astype(np.uint32)
        self.cased_word = self.word + self._case * _SALT

    def around(self, tokens: Places, offset: int) -> Places:
        """The type found `offset` places from each of `tokens`."""
        types: Places = self._padded_types.take(self._padded.take(tokens) + offset)
        return types

    def clues(self) -> list[Keys]:
        """By type, the keys of what an unknown word shares with known ones: stem, then endings."""
        capital = (self._case & 1 == 0) & (self._case >> 4 == _MID_SENTENCE)
        endings = [_hash(self._tail >> 64 - 8 * n) + capital for n in range(1, _LONGEST_ENDING + 1)]
        return list(_salted(np.array([self._stem, *endings]), 0))

    def features(
        self, lexicon: Table, guesses: Table | None, tokens: Places
    ) -> tuple[list[Keys], Iterator[Keys]]:
        """Keys [feature, type] for each of OFFSETS, and keys [token] that join neighbours.

        A model that was trained on little text knows few words. It has `guesses`, which give a
        lexicon entry for each of the `clues`, and more features that draw on them.
        """
        word, case, shape = self.word, self._case, self._shape
        entry, stem_entry = lexicon[word], lexicon[self._stem]
        unknown = entry == 0
        if guesses:
            stem_entry, ending_entry, *longer = (guesses[keys] for keys in self.clues())
            for found in longer:
                ending_entry = np.where(found, found, ending_entry)
            entry = np.where(unknown, ending_entry, entry)
        usual, naming = entry & 63, entry >> NAME_SHIFT & 7
        groups = entry >> GROUPS_SHIFT
        last1, last2, last3, last4, last5 = (_hash(self._tail >> 64 - 8 * n) for n in range(1, 6))
        # A word's `kind` is its usual tag and its `choices` the tags it can take, each with its
        # case. An unknown word's ending stands in for both.
        kind = _hash(np.where(entry, usual, last1 << 6) * 64 + case)
        choices = _hash(np.where(entry, groups, last2 << 11) * 64 + case)
        naming_case = _hash(naming * 64 + case)
        hyphenated = shape & _HYPHEN
        own = [
            word, self.cased_word, kind, choices, groups, naming_case + shape,
            (shape * 8 + self._length) * 64 + case,
            last1 + case, last2, last3, last3 + case, last4, last5,
            _hash(self._head & 0xFFFFFF) + hyphenated,
            _hash(stem_entry >> GROUPS_SHIFT) + last1 * unknown + hyphenated,
            _hash(stem_entry & 511) + case * 16 + hyphenated,
        ]  # fmt: skip
        near, far = [word, kind, choices, last3], [word, kind]
        if guesses:
            own += [
                kind + unknown, choices + unknown, last2 + case,
                _hash(ending_entry >> GROUPS_SHIFT) + unknown, _hash(ending_entry & 511) + case,
                _hash((stem_entry & 63) * 64 + (ending_entry & 63)) + unknown,
                _hash(stem_entry & 63) + last2, self._stem, _hash(self._head & 0xFFFF),
                _hash(self._head & 0xFFFF) + last1, _hash(self._head & 0xFFFFFFFFFF),
            ]  # fmt: skip
            near += [last2, case]
        by_offset: list[list[NDArray[Any]]] = [own, near, near, far, far]
        of_types = [
            _salted(np.array(features), 32 * place) for place, features in enumerate(by_offset, 1)
        ]

        def joined() -> Iterator[Keys]:
            here, left, right, left2, right2 = (self.around(tokens, step) for step in OFFSETS)
            own_word, left_word, right_word = word[here], word[left], word[right]
            own_choices, left_kind, right_kind = choices[here], kind[left], kind[right]
            verb = self._previous(((groups & 1) > 0)[self.types], tokens)
            pairs = [
                (left_word, own_word),
                (own_word, right_word),
                (left_kind, own_choices),
                (own_choices, right_kind),
                (left_word, own_choices),
                (own_word, right_kind),
                (kind[left2], left_kind),
                (right_kind, kind[right2]),
                (left_kind * _PAIR + kind[here], right_kind),
                (naming_case[left] * _PAIR + naming_case[here], naming_case[right]),
                (kind[verb], own_choices),
            ]
            if guesses:
                ending = last2[here]
                pairs += [
                    (last2[left], ending),  # words that agree end alike
                    (ending, last2[right]),
                    (left_word, ending),
                    (left_kind, ending),
                    (left_kind, own_word),
                    (word[verb], ending),
                ]
            for number, (one, other) in enumerate(pairs):
                yield one * _PAIR + other * np.uint32(0xC2B2AE35 + 0x27D4EB2 * number) + number

        return of_types, joined()

    def _previous(self, wanted: NDArray[np.bool_], tokens: Places) -> Places:
        """The type of the last wanted token before each of `tokens` in its sentence."""
        latest = np.zeros(len(self._padded_types), np.intp)
        latest[self._padded] = self._padded * wanted
        latest[self._gaps] = self._gaps
        types: Places = self._padded_types[np.maximum.accumulate(latest)[self._padded[tokens] - 1]]
        return types


def block_spans(sentence_start: NDArray[np.bool_]) -> Iterator[slice]:
    """Runs of whole sentences. One longer than a block is cut at fixed steps from its own start."""
    begin = 0
    while begin < len(sentence_start):
        end = begin + BLOCK_TOKENS
        if end < len(sentence_start):
            end -= int(sentence_start[end:begin:-1].argmax())
        yield slice(begin, end)
        begin = end


def word_keys(forms: Sequence[str], letters: Letters) -> Keys:
    """The keys by which the lexicon knows these forms."""
    return _spell(list(forms), letters).word


class _Spelling(NamedTuple):
    """What the characters of each form say."""

    word: Keys  # ignores case and which digits
    stem: Keys  # the word after its last hyphen, or without its inflection
    head: NDArray[np.uint64]  # the first eight characters, a byte each
    tail: NDArray[np.uint64]  # the last eight, with the last in the highest byte
    length: Places
    first: NDArray[np.uint8]  # the class of the first character
    rest: NDArray[np.uint8]  # the classes of the others


def _spell(forms: list[str], letters: Letters) -> _Spelling:
    length = np.fromiter(map(len, forms), np.intp, len(forms))
    for odd in np.flatnonzero((length == 0) | (length > _LONGEST_FORM)).tolist():
        forms[odd] = forms[odd][: _LONGEST_FORM - 8] + forms[odd][-8:] or " "
        length[odd] = len(forms[odd])
    end = length.cumsum()
    start = end - length
    points = np.frombuffer("".join(forms).encode("utf-32-le", "surrogatepass"), "<u4")
    characters = _alphabet(letters.accents).take(points, mode="clip")
    classes = (characters >> 8).astype(np.uint8)
    first = classes[start]
    classes[start] = 0
    rest = np.bitwise_or.reduceat(classes, start)

    text = np.zeros(len(points) + 16, np.uint8)
    text[8:-8] = characters
    # Overlapping windows: eight_before[i] is the eight characters before the i-th, as one number.
    eight_before = np.ndarray(len(points) + 9, "<u8", text, strides=(1,))

    def read(start: Places, end: Places) -> tuple[Keys, NDArray[np.uint64], NDArray[np.uint64]]:
        size = np.minimum(end - start, 8)
        head = eight_before[start + 8] & LOW_BYTES[size]
        tail = eight_before[end] & ~LOW_BYTES[8 - size]
        key = _hash(head) * _PAIR + _hash(tail) + (end - start).astype(np.uint32)
        return key, head, tail

    word, head, tail = read(start, end)
    inflection = np.zeros(len(forms), np.intp)
    for size, endings in _inflections(letters):
        inflection[(tail[:, None] >> 64 - 8 * size == endings).any(axis=1) & (length >= size)] = (
            size
        )
    stem_start, stem_end = start.copy(), end - inflection
    hyphens = np.flatnonzero(classes == _HYPHEN)
    compounds = np.searchsorted(end, hyphens, "right")
    np.maximum.at(stem_start, compounds, hyphens + 1)
    stem_end[compounds] = end[compounds]
    return _Spelling(word, read(stem_start, stem_end)[0], head, tail, length, first, rest)


def _settings(spelling: _Spelling, token_form: Places, first: Places, sentence: Places) -> Places:
    """For each token, why it might have its letter case other than by being a name."""
    classes, length = spelling.first | spelling.rest, spelling.length
    capital = spelling.first == _UPPER
    # Single letters ("I") and short words ("of") say little about how a sentence is cased.
    signs = (
        ((classes & _LOWER) > 0) * np.uint8(1)
        | (((classes & _UPPER) > 0) & (length > 1)) * np.uint8(2)
        | ((spelling.first == _LOWER) & (length > 4)) * np.uint8(4)
    )
    seen = np.bitwise_or.reduceat(signs[token_form], first)
    is_capital = capital[token_form]
    capitals = np.add.reduceat(is_capital, first, dtype=np.intp)
    smalls = np.add.reduceat((spelling.first == _LOWER)[token_form], first, dtype=np.intp)
    headline = ((seen & 4) == 0) & (capitals > 3) & (capitals > smalls)
    caseless = ((seen & 1) == 0) | (((seen & 2) == 0) & ~is_capital[first])

    opens = (length == 1) & (spelling.head[:, None] == _OPENERS).any(axis=1)
    opening = before(opens[token_form])
    opening[first] = True
    setting = np.where(headline[sentence], _HEADLINE, opening * _OPENING) * is_capital
    has_letters = ((classes & (_LOWER | _UPPER)) > 0)[token_form]
    return np.where(caseless[sentence] & has_letters, _CASELESS, setting)


@cache
def _inflections(letters: Letters) -> list[tuple[int, NDArray[np.uint64]]]:
    """Each length that they have, shortest first, with those of it as numbers."""
    alphabet, by_size = _alphabet(letters.accents), defaultdict(list)
    for ending in letters.inflections:
        spelled = alphabet[list(map(ord, ending))].astype(np.uint8).tobytes()
        by_size[len(ending)].append(int.from_bytes(spelled, "little"))
    return [(size, np.array(by_size[size], np.uint64)) for size in sorted(by_size)]


@cache
def _alphabet(accents: bool) -> NDArray[np.uint16]:
    """For each code point, its class in the high byte and a stand-in character in the low."""
    symbol, foreign = _OTHER << 8 | 0x80, 0x81
    # Code points past the end, mostly emoji, are clipped to the last.
    alphabet = np.full(0x10000, symbol, np.uint16)
    alphabet[0x530:0x2000] = alphabet[0x3040:0xD800] = _UPPER << 8 | foreign
    marks = {"-": _HYPHEN, ".": _PERIOD, "'": _APOSTROPHE, **dict.fromkeys("@#/", _ADDRESS)}
    for point in range(0x530):
        base = unicodedata.normalize("NFD", chr(point))[0]
        if base.isalpha():
            letter = ord(base.lower()) if base.isascii() else foreign
            if accents and point > 0x7F:  # an alphabet's letters are neighbours, so few collide
                letter = _FIRST_FREE + ord(chr(point).lower()[0]) % (0x100 - _FIRST_FREE)
            alphabet[point] = (_UPPER if base.isupper() else _LOWER) << 8 | letter
        elif base.isdigit():
            alphabet[point] = _DIGIT << 8 | ord("0")
        elif base.isascii():
            alphabet[point] = marks.get(base, _OTHER) << 8 | ord(base)
    for fancy, plain in zip("‘’“”«»‐‑£¥€₹•·。、", '\'\'""""--$$$$**.,', strict=True):
        alphabet[ord(fancy)] = alphabet[ord(plain)]
    alphabet[[ord("–"), ord("—"), ord("―")]] = _OTHER << 8 | 0x82
    alphabet[ord("…")] = _PERIOD << 8 | 0x83
    if accents:
        alphabet[list(map(ord, "„‚‹›"))] = alphabet[ord('"')]
    return alphabet


def _distinct(values: NDArray[np.integer], limit: int) -> tuple[Places, Places]:
    """`np.unique` with its inverse, for values below `limit`, without a sort."""
    present = np.zeros(limit, np.bool_)
    present[values] = True
    distinct = np.flatnonzero(present)
    rank = np.empty(limit, np.int32)
    rank[distinct] = np.arange(len(distinct))
    return distinct, rank.take(values).astype(np.intp)


def _hash(values: NDArray[np.integer]) -> Keys:
    mixed = values.astype(np.uint64) * _GOLDEN
    mixed ^= mixed >> 32
    return (mixed * _GOLDEN >> 32).astype(np.uint32)


def _salted(keys: Keys, salt: int) -> Keys:
    """Make each row's keys differ from the same values in any other row."""
    keys += np.arange(salt, salt + len(keys), dtype=np.uint32)[:, None] * _SALT
    keys ^= keys >> 15
    keys *= _PAIR
    return keys
