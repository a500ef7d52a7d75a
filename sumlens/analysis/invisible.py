"""Drop the characters that a reader does not see: direction marks, soft hyphens and their kind."""

import regex

_INVISIBLE = regex.compile(
    r"""
    \p{Default_Ignorable_Code_Point}
    # These stay, since they change how the character before them is drawn:
    (?<! [\u0620-\u0dff] [\u200c\u200d] )  # joiners in the scripts from Arabic to Sinhala
    (?<! [\p{So}\p{Sk}]\ufe0f? [\u200d\ufe0f] | \p{So}[\U000e0020-\U000e007f]{1,8} )  # in emoji
    """,
    regex.VERBOSE,
)


def visible(text: str) -> str:
    return text if text.isascii() else _INVISIBLE.sub("", text)


def invisible_places(text: str) -> list[int]:
    return [] if text.isascii() else [found.start() for found in _INVISIBLE.finditer(text)]
