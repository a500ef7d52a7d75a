"""Structured text that has no reader is skipped with a reason, or its markup would be phrases."""

import re
from collections.abc import Iterator

import regex

from sumlens.indexer.items import Item, Skipped
from sumlens.indexer.readers.signatures import rough_head
from sumlens.indexer.streams.source import Source

_AS_RECORDS = "convert it to CSV or JSON Lines"
_BY_START = {
    "RTF or PostScript; save it as text, DOCX or PDF": r"\{\\rtf|%!PS",
    f"contacts or calendar; {_AS_RECORDS}": r"BEGIN:V(CARD|CALENDAR)\n",
    f"BibTeX; {_AS_RECORDS}": r"(%.*+\s+)*+@[a-zA-Z]+\{[^\s,]+,\s+\w+\s*=",
    f"RIS or MEDLINE; {_AS_RECORDS}": r"TY  - \w+ *\n|PMID- \d+\n",
    "LaTeX; save it as text or PDF": r"(%.*+\s+)*+\\document(class|style)[\[{]",
    "other kind of subtitles; convert it to SRT": r"\[Script Info]\n|\{\d+\}\{\d+\}|Scenarist_SCC",
    "CDX index; name the WARC files": r"CDX( [a-zA-Z])+\n|(!meta .*\n)?\S+\)/\S* \d{14} [{h]",
}
_ASSIGNED_JSON = re.compile(r"((var|let|const) )?[\w.$]+ ?(= ?|\()(\[\s*)?\{\s*\"")
_COLUMN_NAMES = re.compile(r'[a-zA-Z0-9_."-]++([,;\t])[a-zA-Z0-9_."-]++(?:\1[\w."-]++)*+')
_SCRIPT = re.compile(r"#! ?/\w|<\?php\s|-----BEGIN (?!PGP SIGNED)[A-Z ]+-----\n")
_SUFFIXES = frozenset(
    ".js .mjs .ts .css .py .java .c .h .cpp .go .rs .rb .php .pl .pm .sh .r .sql .yaml .yml .toml "
    ".ini .cfg .conf .properties .tex .bib .po .ttl .nt .n3 .sgml .sgm .conllu .lock".split()
)
_SYNTAX = re.compile(
    r"""(?x)
      (- \s)? "?[a-z_][\w.-]*+"? (: (\s|$) | \s?=)    # a key and its value
    | [A-Z_]++ =  |  \[ [\w.\ "-]++ \] $              # a setting, or a section
    | .* ([{}\[(] | [)\]}'"\d][;,] | </\w+> | \):) $  # the end of a line of code or markup
    | (import|from) \s [\w.]++ ($|;|\simport)  |  \\[a-z]++[{\[]  |  msg(id|str) \s  |  <\S++> \s <
    | /[/*]  |  \#(include|define|ifn?def|endif) \b  |  (def|class) \s \w++ [(:]  |  use \s \S+ ;
    | (INSERT\sINTO|CREATE\sTABLE) \s  |  \d++ \t \S++ \t
    | \[? \d{4}-\d\d-\d\d [T\s] \d\d:\d\d:\d\d \S*+ \s \W? (DEBUG|INFO|WARN|ERROR)
    | \d++ (\.\d++){3} \s                             # a line of a server's log
    """
)
_WORDS = regex.compile(r"(?<!\S)(?:\p{L}[\p{L}\p{M}'’]*+[,.]? ){4,}+\p{L}++|[^\0-\u0dff]{8,}")
_SAMPLE = 8000  # characters
_FEWEST_LINES = 5
# Shares of the lines that look like syntax: with the suffix of a format, and without.
_SYNTAX_IF_NAMED, _SYNTAX_OTHERWISE = 0.25, 0.7
_MOST_WORDS = 0.3  # the share of the characters that are in runs of words; a chat has more


def skip_unsupported(source: Source) -> Iterator[Item]:
    yield Skipped(why_unsupported(rough_head(source), source.suffix) or "")


def why_unsupported(head: str, suffix: str) -> str | None:
    sample = head[:_SAMPLE].lstrip()
    for reason, start in _BY_START.items():
        if re.match(start, sample):
            return reason
    if suffix in (".txt", "-"):
        return None
    if _ASSIGNED_JSON.match(sample):
        return "JSON inside a script; delete what is around it, and name it .json"
    if _is_table(sample):
        return "table; name it .csv"
    if _SCRIPT.match(sample) or _is_syntax(sample, suffix in _SUFFIXES):
        return "code, settings or data rather than prose; to read it as it is, name it .txt"
    return None


def _is_table(sample: str) -> bool:
    header, *rows = sample.splitlines()[:_FEWEST_LINES] or [""]
    if len(rows) < 2 or not (names := _COLUMN_NAMES.fullmatch(header)):
        return False
    return all(row.count(names[1]) >= header.count(names[1]) for row in rows)


def _is_syntax(sample: str, is_named: bool) -> bool:
    lines = [line for line in map(str.strip, sample.splitlines()) if line]
    if is_named:  # comments say nothing either way
        lines = [line for line in lines if not line.startswith(("# ", "* "))]
    share = sum(bool(_SYNTAX.match(line)) for line in lines) / max(len(lines), 1)
    if is_named:
        return share >= _SYNTAX_IF_NAMED
    if share < _SYNTAX_OTHERWISE or len(lines) < _FEWEST_LINES:
        return False
    return sum(map(len, _WORDS.findall(sample))) < _MOST_WORDS * len(sample)
