"""Compares the name of a result with that of a test. Only letters and digits count: runners rewrite the rest."""

import re
from collections.abc import Iterator, Sequence
from html import unescape
from typing import NamedTuple

from ruleward.model.results import Result

Pattern = tuple[str, ...]  # literal pieces; between two of them a runner fills in a value

ANYTHING: Pattern = ("", "")

_WORD = re.compile(r"[^\W_]+")
_HOLE = re.compile(r"[$#]?\{[^{}]*\}|<[^<>\s][^<>]*>|\$(?:#|\w[\w.]*)|%[#$]|%[-+ 0-9.]{0,4}[sdifjopOvq]")
# Where a runner starts to add parameters, a row's number or a subtest to a name.
_ADDITION = re.compile(r"\s*[\[({<]|/|::|\s*#\d| with data set | with \(| -- @| - |\s+@\w")
_QUALIFIERS = (".", "::", "/", "#", "$")
_HEADINGS = ("]", "›", ">")  # what ends the name of a project or a file
_MOST_ADDITIONS = 8
_MOST_WORDS = 80


class Spelling(NamedTuple):
    """A result's name, up to a point at which the test's own name may end."""

    text: str  # squashed
    starts: dict[int, int]  # of each word: in `text`, and in the name
    name: str
    addition: str  # the rest of the name

    def endings(self) -> Iterator[str]:
        return (self.text[start:] for start in list(self.starts)[-_MOST_WORDS:])

    def starts_at(self, offset: int) -> bool:
        """Whether only a namespace, a project or a file stands before this offset."""
        if offset <= 0 or offset not in self.starts:
            return offset <= 0
        before = self.name[: self.starts[offset]]
        return (before.endswith(_QUALIFIERS) and " " not in before) or before.rstrip().endswith(_HEADINGS)


def squash(text: str) -> str:
    return "".join(words(text))


def words(text: str) -> list[str]:
    return [word.casefold() for word in _WORD.findall(text)]


def pattern_of(title: str) -> Pattern:
    return tuple(map(squash, _HOLE.split(title))) if title else ANYTHING


def key_word(title: str) -> str:
    """The longest word that every filling of a title keeps whole; "" if there is none."""
    kept = [word for word in _HOLE.sub("\0", title).split() if "\0" not in word]
    return max(words(" ".join(kept)), key=len, default="")


def joined(patterns: Sequence[Pattern]) -> Pattern:
    pieces = [""]
    for first, *rest in patterns:
        pieces[-1] += first
        pieces += rest
    return tuple(pieces)


def start_of(pattern: Pattern, text: str) -> int | None:
    """Where the pattern starts, if the text ends with it."""
    if not text.endswith(pattern[-1]):
        return None
    start = len(text) - len(pattern[-1])
    for piece in reversed(pattern[:-1]):
        if (start := text.rfind(piece, 0, start)) < 0:
            return None
    return 0 if pattern[1:] and text.startswith(pattern[0]) else start


def spellings(result: Result) -> list[Spelling]:
    name = unescape(result.name) if ";" in result.name else result.name  # node:test escapes quotes twice
    cuts = [found.start() for found in _ADDITION.finditer(name) if found.start()]
    cuts = [*cuts[: _MOST_ADDITIONS // 2], *cuts[_MOST_ADDITIONS // 2 :][-_MOST_ADDITIONS // 2 :]]
    return [_spelling(name, cut) for cut in (len(name), *reversed(cuts))]


def leads(result: Result) -> list[str]:
    """What may stand for the suites that the name itself leaves out."""
    if result.classname == result.name:
        return [""]
    return list(dict.fromkeys(["", squash(result.classname), squash(" ".join(result.suites))]))


def _spelling(name: str, cut: int) -> Spelling:
    text, starts = "", {}
    for word in _WORD.finditer(name, 0, cut):
        starts[len(text)] = word.start()
        text += word[0].casefold()
    return Spelling(text, starts, name[:cut], name[cut:])
