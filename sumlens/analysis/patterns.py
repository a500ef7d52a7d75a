"""Regular expressions that users supply, bounded in size and time."""

import time
from math import prod

import regex

from sumlens.errors import InvalidInput

_SECONDS = 2.0
_SECONDS_PER_CHARACTER = 2e-6  # an honest pattern is allowed more time for more text
_MOST_REPEATS = 10_000


class UserPattern:
    def __init__(self, parameter: str, pattern: str, frame: str = "{}") -> None:
        """The pattern is put into `frame`. All its uses share one allowance of time."""
        self._parameter = parameter
        self._seconds = _SECONDS
        # Counted repeats are unrolled when compiled, so nested ones could exhaust memory.
        counts = regex.findall(r"\{[\d\s,]+\}", pattern)
        repeats = (max([1, *map(int, regex.findall(r"\d+", count))]) for count in counts)
        if prod(repeats) > _MOST_REPEATS:
            raise self._refusal("its repeat counts are too large")
        try:
            regex.compile(pattern)
            self._compiled = regex.compile(frame.format(pattern))
        except (regex.error, RecursionError, ValueError) as error:
            raise self._refusal(str(error)) from None

    def spans(self, text: str) -> list[tuple[int, int]]:
        """Where it matches something."""
        self._seconds += _SECONDS_PER_CHARACTER * len(text)
        started = time.process_time()
        try:
            matches = self._compiled.finditer(text, timeout=max(self._seconds, 1e-6))
            return [match.span() for match in matches if match[0]]
        except (TimeoutError, MemoryError):
            raise self._refusal("it takes too long to match") from None
        finally:
            self._seconds -= time.process_time() - started

    def _refusal(self, cause: str) -> InvalidInput:
        return InvalidInput(
            f"{self._parameter} cannot be used: {cause}.",
            "Give a simpler, valid regular expression.",
            self._parameter,
        )
