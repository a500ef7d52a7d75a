"""Subtitles (SRT, WebVTT, SBV): a file is one document, which holds what is said, once."""

import html
import re
from collections import Counter
from collections.abc import Iterable, Iterator
from typing import NamedTuple

import regex

from sumlens.analysis.sentences import END_MARKS
from sumlens.indexer.items import MAX_RAW_BYTES, Item
from sumlens.indexer.readers.signatures import CUE_TIMES
from sumlens.indexer.streams.decoding import DecodedText
from sumlens.indexer.streams.source import Source, Unreadable
from sumlens.indexer.tables.records import RecordReader

_TIMES = re.compile(rf"(?m)^{CUE_TIMES}.*")
_COMMENT = re.compile(r"\n\n(?:NOTE|STYLE|REGION)\b.*+(?:\n.++)*+")
_VOICE = re.compile(r"<v(?:\.[^\s<>]*+)? ([^<>\n]{1,100})>")
_MARKUP = re.compile(r"<rt>[^<]*+(?:</rt>)?|</?[a-zA-Z\d][^<>\n]*+>|\{(?:\\|[yY]:)[^{}]*+\}|\\h")
_SOUND = re.compile(r"\[[^\[\]]*+\]|\([A-Z ]++\)|^\([a-z ]++\)$|[♪♫]", re.MULTILINE)
_TURN = re.compile(r"(?:>>+|[-–—](?!\d)) ?")
_LABEL = regex.compile(
    rf"(?:{_TURN.pattern})?" r"(\p{Lu}[\w.'’-]*+(?: [\p{Lu}\d][\w.'’-]*+){0,3}): "
)
_FEWEST_TURNS = 2  # a label in lower case that comes once, such as "Warning:", is speech
_TRAILING_OFF = re.compile(r"(?:\.\.\.|…) (?:\.\.\.|…) ?")
_UNSPACED = re.compile(
    "(?<=[\u3000-\u30ff\u3400-\u9fff\uff00-\uffef]) (?=[\u3000-\u30ff\u3400-\u9fff])"
)
_ADJOINING = 0.1  # seconds between cues, within which a cue shown again is no new speech
_PAUSE = 5  # seconds of silence that end a paragraph
_LONGEST_REPEAT = 100  # words
_SURE_REPEAT = 3  # words; fewer are a repeat only if they were a whole line


class _Cue(NamedTuple):
    silence: float  # since the cue before it
    lines: list[str]


def read_subtitles(source: Source) -> Iterator[Item]:
    with DecodedText(source) as file:
        content = file.read(MAX_RAW_BYTES + 1)
    if len(content) > MAX_RAW_BYTES:
        raise Unreadable(f"It is over {MAX_RAW_BYTES // 1_000_000} MB. Split it.")
    lines = list(_new_lines(_cues(content)))
    labels = Counter(found[1] for found in map(_LABEL.match, lines) if found)
    voices = {html.unescape(_as_label(voice)).strip(" :\n") for voice in _VOICE.finditer(content)}
    speakers = voices | {n for n, turns in labels.items() if turns >= _FEWEST_TURNS or n.isupper()}
    record: dict[str, object] = {"id": source.doc_id, "text": _text(lines, speakers)}
    if speakers:
        record["speaker"] = sorted(speakers)
    yield from RecordReader(source.name).read(record, "")
    yield from file.notes


def _cues(content: str) -> Iterator[_Cue]:
    is_vtt, previous_end = content.lstrip().startswith("WEBVTT"), 0.0
    times = _TIMES.search(content)
    while times:
        following = _TIMES.search(content, times.end())
        block = content[times.end() : following.start() if following else None]
        if following:
            block = _without_identifier(block, is_vtt)
        block = _VOICE.sub(_as_label, _COMMENT.sub("", block) if is_vtt else block)
        block = html.unescape(_MARKUP.sub("", re.sub(r"\\N|<br ?/?>|\[br]", "\n", block)))
        lines = (" ".join(line.split()) for line in _SOUND.sub(" ", block).splitlines())
        yield _Cue(_seconds(times[1]) - previous_end, list(filter(None, lines)))
        previous_end, times = _seconds(times[2]), following


def _as_label(voice: re.Match[str]) -> str:
    return f"\n{voice[1].strip().replace(':', '')}: "


def _without_identifier(block: str, is_vtt: bool) -> str:
    """The next cue's, which is a number in SRT, and in WebVTT any line after an empty one."""
    before, _, last = (block[:-1] if is_vtt else block.rstrip()).rpartition("\n")
    is_named = is_vtt and before.rstrip(" \t").endswith("\n")
    return before if is_named or last.strip(" \t\ufeff").isdecimal() else block


def _seconds(time: str) -> float:
    *larger, seconds = time.replace(",", ".").split(":")
    return float(seconds) + sum(60**at * int(part) for at, part in enumerate(larger[::-1], 1))


def _new_lines(cues: Iterable[_Cue]) -> Iterator[str]:
    """Rolling captions show the end of one cue again in the next. An empty line is a pause."""
    shown: list[str] = []
    for silence, lines in cues:
        repeated = _repeated_words(shown, lines) if silence < _PAUSE else 0
        words = [line.split() for line in lines]
        if repeated == sum(map(len, words)) and silence > _ADJOINING:
            repeated = 0  # it is said again
        if silence >= _PAUSE:
            yield ""
        for line in words:
            if line[repeated:]:
                yield " ".join(line[repeated:])
            repeated = max(repeated - len(line), 0)
        shown = lines


def _repeated_words(shown: list[str], lines: list[str]) -> int:
    before, now = " ".join(shown).split(), " ".join(lines).split()
    whole_line = len(shown[-1].split()) if shown else 0
    for size in range(min(len(before), len(now), _LONGEST_REPEAT), 0, -1):
        if before[-size] == now[0] and before[-size:] == now[:size]:
            return size if size >= min(_SURE_REPEAT, whole_line) else 0
    return 0


def _text(lines: list[str], speakers: set[str]) -> str:
    """Lines are joined, so that sentences are whole. Another speaker starts a paragraph."""
    paragraphs: list[list[str]] = [[]]
    speaker, paused = "", False
    for line in lines:
        if not line:
            paused = True
            continue
        turn = _TURN.match(line)
        line = line[turn.end() :] if turn else line
        name = speaker
        label, colon, speech = line.partition(":")
        if colon and label in speakers:
            name, line = label, speech.lstrip()
        ended = not paragraphs[-1] or paragraphs[-1][-1].endswith(tuple(END_MARKS))
        if turn or name != speaker or (paused and (ended or line[:1].isupper())):
            paragraphs.append([])
        paragraphs[-1] += filter(None, [line])
        speaker, paused = name, False
    text = "\n\n".join(filter(None, (" ".join(paragraph).strip() for paragraph in paragraphs)))
    return _UNSPACED.sub("", _TRAILING_OFF.sub(" ", text))
