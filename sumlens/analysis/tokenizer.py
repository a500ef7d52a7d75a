"""Split text into tokens, and fold each token's form to the word that it is matched by.

A token never depends on text beyond the white space around it, nor on its letter case. So a
phrase that is shown tokenizes back to the tokens that were counted.
"""

import re
import unicodedata
from collections.abc import Iterable
from functools import lru_cache

import regex

from sumlens.analysis.invisible import visible
from sumlens.analysis.languages.token_lists import ABBREVIATIONS, ELISIONS, NO_PARTICLES, PARTICLES

LONGEST_WORD = 60

_UNSPACED_SCRIPTS = r"\p{Han}\p{Hiragana}\p{Katakana}\p{Thai}\p{Lao}\p{Khmer}\p{Myanmar}ー"
_LETTER = rf"[[\p{{L}}\p{{N}}\p{{M}}\u200c\u200d]--[{_UNSPACED_SCRIPTS}]]"
_INITIAL = r"\p{L}\u0307?"  # İ in lower case is two code points
_CLITIC = rf"['’][sS](?!{_LETTER})"
_SPACED = rf"[\w--[{_UNSPACED_SCRIPTS}]]"  # an address must not swallow the Chinese around it
_MAILBOX = rf"[{_SPACED}.+\-]{{1,64}}@(?=[{_SPACED}\-]+\.{_SPACED})"
_ADDRESS = rf"(?:[hH][tT][tT][pP][sS]?://|[wW]{{3}}\.|{_MAILBOX})[!-~]*[{_SPACED}/]"
_AMPERSAND = "&amp;"  # posts and reviews are often exported with HTML's escapes and line breaks
_ESCAPE = r"&(?i:amp|lt|gt|quot|apos|nbsp|[lr][sd]quo|[mn]dash|hellip|\#\d{1,7}|\#x[\da-f]{1,6});"
_NO_WORD = rf"{_ESCAPE}|(?i:</?(?:br|p|b|i|em|strong|li|ul|div|span)/?>|<br$|n/a(?!{_LETTER}))"
_TOKEN = regex.compile(
    rf"""
      {_ADDRESS} | {_NO_WORD}
    | [{_UNSPACED_SCRIPTS}]+
    | (?<={_LETTER}\.?|^){_CLITIC}
    | (?=\p{{L}}+['’])(?i:{"|".join(sorted(ELISIONS))})
      (?!{_CLITIC})['’](?=\p{{L}})                    # an elided article: l'Union
    | [\p{{Sc}}\#@]?(?=[\p{{L}}\p{{N}}]){_LETTER}+
      (?:
        (?: (?i:{_AMPERSAND}) | (?!{_ESCAPE})[-‐‑&_·]
          | (?<=\.{_INITIAL})\.-                       # U.S.-led
          | (?!{_CLITIC})['’]
          | (?<=\d)[.,:/](?=\d)
          | (?<={_INITIAL})(?!(?<=\p{{Ll}}{{2}})\.\p{{Lu}}\p{{Ll}})\.(?=\p{{L}}) # U.S, not end.Next
        ){_LETTER}+
      ){{0,{LONGEST_WORD}}}%?                          # each repeat takes memory to match
    | [.]{{2,}} | -{{2,}} | `` | '' | \S
    """,
    regex.VERBOSE | regex.VERSION1,
)
UNSPACED = regex.compile(rf"[{_UNSPACED_SCRIPTS}]", regex.VERSION1)
_NEEDLESS_SPACE = regex.compile(rf"(?<={UNSPACED.pattern}) (?={UNSPACED.pattern})", regex.VERSION1)
_IS_WORD = regex.compile(
    rf"&$|(?!{_ADDRESS}|{_NO_WORD})['’\p{{Sc}}#@]?[\p{{L}}\p{{N}}]", regex.VERSION1
).match
_DOTTED = regex.compile(rf"{_INITIAL}|(?:(?:{_INITIAL}){{1,2}}\.)+{_INITIAL}").fullmatch
_IS_HYPHENATED = re.compile(r"[A-Za-z0-9]++(?:-[A-Za-z0-9]++){1,9}").fullmatch
_HANGUL = regex.compile(r"\p{Hangul}")
_NO_PARTICLES, _LONGEST_PARTICLE = tuple(NO_PARTICLES), max(map(len, PARTICLES))
_SHORTEST_HOST = 2  # syllables; many a word of two only seems to end in a particle: "국가"
_PLAIN = str.maketrans("’‐‑", "'--", "\u200c\u200d\u0307")


def split_chunk(chunk: str) -> list[str]:
    """The tokens of a run of text without white space. Joined, they are the run again."""
    if chunk.isascii() and chunk.isalpha():
        return [chunk]
    core = chunk.lstrip('"“(').rstrip(',;:?!"”)')
    bare = core.removesuffix(".")
    # A plain word in punctuation needs no more than a quick look.
    if bare.isascii() and (bare.isalnum() or _IS_HYPHENATED(bare)):
        head, _, tail = chunk.partition(bare)
        tokens = [*head, bare, *tail]
    else:
        tokens = _TOKEN.findall(chunk)
    if "." in tokens:
        tokens = _attach_periods(tokens)
    if not chunk.isascii() and UNSPACED.search(chunk):
        tokens = [word for token in tokens for word in _segment(token)]
    if not chunk.isascii() and _HANGUL.search(chunk):
        tokens = [word for token in tokens for word in _without_particles(token)]
    return tokens


def fold(form: str) -> str:
    """The word that a token is matched by, or "" for punctuation, addresses and debris."""
    if len(form) > LONGEST_WORD:
        return ""
    if form.isascii() and form.isalnum():
        return form.lower()
    folded = form.casefold().replace(_AMPERSAND, "&")
    if not _IS_WORD(folded if "&" in form else form):
        return ""
    return unicodedata.normalize("NFC", folded.translate(_PLAIN)).removesuffix(".")


def lowered(phrase: str) -> str:
    """As a user would type it in a search."""
    return phrase.lower().replace("’", "'")


def written(words: Iterable[str]) -> str:
    """The words in a row, with no spaces in a script that has none."""
    return _NEEDLESS_SPACE.sub("", " ".join(words))


def words_of(text: str) -> tuple[str, ...]:
    """The folded words of a phrase, with "" for each punctuation mark inside it."""
    text = visible(text)
    forms = _forms(text)
    # An elided article is known by the letter after it, which a phrase that ends there lacks.
    if text.endswith(("'", "’")) and (continued := _forms(text + "a"))[-1] == "a":
        forms = continued[:-1]
    folded = " ".join(map(fold, forms)).strip()
    return tuple(folded.split(" ")) if folded else ()


def _forms(text: str) -> list[str]:
    return [form for chunk in text.split() for form in split_chunk(chunk)]


def _attach_periods(tokens: list[str]) -> list[str]:
    attached = tokens[:1]
    for token in tokens[1:]:
        if token == "." and (attached[-1].lower() in ABBREVIATIONS or _DOTTED(attached[-1])):
            attached[-1] += token
        else:
            attached.append(token)
    return attached


def _without_particles(token: str) -> list[str]:
    """A Korean noun, then each particle that is written onto it."""
    particles: list[str] = []
    while len(token) <= LONGEST_WORD and not token.endswith(_NO_PARTICLES):
        cuts = range(max(len(token) - _LONGEST_PARTICLE, _SHORTEST_HOST), len(token))
        cut = next((cut for cut in cuts if token[cut:] in PARTICLES), 0)
        if not cut or not token.isalnum():
            break
        token, particles = token[:cut], [token[cut:], *particles]
    return [token, *particles]


def _segment(run: str) -> list[str]:
    """Dictionary words of a script without spaces, split until each would stand alone."""
    if len(run) == 1 or not UNSPACED.match(run):
        return [run]
    from icu4py.breakers import WordBreaker

    pieces = list(WordBreaker(run, "und"))
    if len(pieces) == 1:
        return pieces
    return [
        word
        for piece in pieces
        for word in (_segment_often(piece) if len(piece) <= LONGEST_WORD else [piece])
    ]


_segment_often = lru_cache(20_000)(_segment)
