"""The operands of REPLACING and REPLACE, and their effect on text."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from ruleward.model.errors import Unreadable
from ruleward.model.limits import COBOL_BYTES, MIB

# The standard's text words. Brackets and colons part words, which is how `:TAG:-NAME` gets a new prefix.
_TEXT_WORD = re.compile(
    r"""'[^'\n]*'?|"[^"\n]*"?|==(?!=[\s.])|[():]|(?:[^\s'"():.,;=]|[.,;](?=[^\s=])|=(?!=))+|[.=]"""
)
TOO_LARGE = Unreadable(
    f"COPY and REPLACE expand the program past the limit of {COBOL_BYTES // MIB} MiB",
    "Look for copybooks that copy each other many times over.",
)


class Replacement(NamedTuple):
    words: tuple[str, ...]
    by: str
    part: str  # LEADING, TRAILING, or "" for whole words
    written: tuple[str, str]


class TextWords:
    """Reads a COPY or REPLACE statement a word at a time."""

    def __init__(self, text: str, at: int) -> None:
        self.text, self.end = text, at  # `end` is just past the last word taken
        self._next = _TEXT_WORD.search(text, at)

    def peek(self) -> str:
        return self._next[0].upper() if self._next else ""

    def take(self) -> str:
        if not self._next:
            return ""
        word, self.end = self._next[0], self._next.end()
        self._next = _TEXT_WORD.search(self.text, self.end)
        return word

    def skip(self, *words: str) -> str:
        return self.take().upper() if self.peek() in words else ""

    def replacements(self) -> list[Replacement]:
        found = []
        while self.peek() not in (".", "SUPPRESS", ""):
            part = self.skip("LEADING", "TRAILING")
            old = self._operand()
            if not self.skip("BY"):
                raise Unreadable(
                    "a COPY or REPLACE statement lacks BY or its period", "Complete the statement."
                )
            new = self._operand()
            words = tuple(map(_folded, _TEXT_WORD.findall(_inner(old))))
            if len(words) == 1 and not part:  # no word starts or ends with a hyphen, so a part is meant
                part = "LEADING" if words[0][1:].endswith("-") else "TRAILING" if _is_suffix(words[0]) else ""
            if words:
                found.append(Replacement(words, _inner(new), part, (old, new)))
        return found

    def _operand(self) -> str:
        start = self._next.start() if self._next else self.end
        if self.take() == "==":
            while self.take() not in ("==", ""):
                pass
        else:
            while self.skip("OF", "IN"):
                self.take()
            while self.skip("("):
                while self.take() not in (")", ""):
                    pass
        return " ".join(map(str.strip, self.text[start : self.end].split("\n")))


def replace(text: str, replacements: Sequence[Replacement]) -> str:
    """Keeps every line break, so that what follows a match stays on its line."""
    if not replacements:
        return text
    matches = list(_TEXT_WORD.finditer(text))
    words = tuple(_folded(match[0]) for match in matches)
    starts = {replacement.words[0] for replacement in replacements}
    partial = any(replacement.part for replacement in replacements)
    pieces, done, size = [], 0, len(text)
    for at, word in enumerate(words):
        start = matches[at].start()
        if (partial or word in starts) and start >= done and (hit := _match(words, at, replacements)):
            end = matches[at + hit[0] - 1].end()
            pieces += [text[done:start], hit[1], "\n" * text.count("\n", start, end)]
            done, size = end, size + len(hit[1])
            if size > COBOL_BYTES:
                raise TOO_LARGE
    return "".join(pieces) + text[done:]


def _match(words: tuple[str, ...], at: int, replacements: Sequence[Replacement]) -> tuple[int, str] | None:
    word = words[at]
    for old, by, part, _ in replacements:
        if part == "LEADING" and word.startswith(old[0]):
            return 1, by + word.removeprefix(old[0])
        if part == "TRAILING" and word.endswith(old[0]):
            return 1, word.removesuffix(old[0]) + by
        if word == old[0] and words[at : at + len(old)] == old:
            return len(old), by
    return None


def _is_suffix(word: str) -> bool:
    return word[0] == "-" and word[1:2].isalpha()


def _inner(operand: str) -> str:
    return operand.removeprefix("==").removesuffix("==").strip()


def _folded(word: str) -> str:
    return word if word[0] in "'\"" else word.upper()
