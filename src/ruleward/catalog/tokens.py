"""Finds what may be an id in a test's names, titles and comments. The catalog says which are."""

import re
from collections.abc import Collection, Iterator
from typing import NamedTuple

from ruleward.model.ids import id_key


class Token(NamedTuple):
    text: str  # as it is written
    keys: tuple[str, ...]  # what it may stand for, longest first
    start: int
    ranged: bool = False  # it is only inside a range, such as FR-001..005
    deliberate: bool = True  # it is written as an id, so an unknown one is worth a finding


_CHUNK = re.compile(r"(?<![^\W_])[^\W\d_][^\W_]*+(?:[-_.:][^\W_]++)*+")
_SEGMENT = re.compile(r"[^\W_]+")
_NAME_PARTS = re.compile(r"[A-Z]+(?![a-z])|[A-Z]?[a-z]+|\d+")
_SHORTHAND = re.compile(r"/(\d{1,9})(?![\w-])")
_RANGE = re.compile(
    r"(?:\s?(?:\.\.\.?|[–—…~])\s?|\s(?:-|to|through|thru)\s)([A-Za-z-]{0,30})(\d{1,9})(?![\w-])"
)
_HYPHEN_RANGE = re.compile(r"([A-Z][A-Z-]*)(\d{1,9})-\1(\d{1,9})")
_LAST_NUMBER = re.compile(r"(\D+)(\d{1,9})")
_HYPHENS = str.maketrans("‐‑", "--")
_LONGEST = 80  # characters in an id
_WIDEST = 200  # ids in a range
_NAME_REACH = 3  # words before an id's number, as in UC-BSK-001


def in_text(text: str, wordy: Collection[str], strict: bool = False) -> Iterator[Token]:
    """`wordy` holds the first words of ids with no number. In `strict` text, such as data, case counts."""
    text = text if text.isascii() else text.translate(_HYPHENS)
    end = 0
    for chunk in _CHUNK.finditer(text):
        if chunk.start() < end or len(chunk[0]) > _LONGEST or chunk[0].isalpha():
            continue
        if between := _HYPHEN_RANGE.fullmatch(chunk[0]):
            yield from _range(between[1], between[2], between[3], chunk.start())
            continue
        token = _token(chunk[0], chunk.start(), wordy, strict)
        numbered = token and token.deliberate and _LAST_NUMBER.fullmatch(token.text)
        onward = _RANGE.match(text, chunk.end())
        if numbered and onward and onward[1] in (numbered[1], "" if onward[0][0] != " " else None):
            yield from _range(numbered[1], numbered[2], onward[2], chunk.start())
            end = onward.end()
        elif token:
            yield token
            end = chunk.end()
            while numbered and (more := _SHORTHAND.match(text, end)) and len(more[1]) == len(numbered[2]):
                yield Token(numbered[1] + more[1], (id_key(numbered[1] + more[1]),), token.start)
                end = more.end()


def in_name(name: str, wordy: Collection[str]) -> Iterator[Token]:
    """In an identifier nothing marks where an id starts or ends, so every likely stretch is offered."""
    if not any(wordy) and not _has_digit(name):
        return
    parts = list(_NAME_PARTS.finditer(name[: 4 * _LONGEST]))
    words = [part[0].upper() for part in parts]
    for first, word in enumerate(words):
        numbered = any(map(str.isdigit, words[first + 1 : first + 1 + _NAME_REACH]))
        if not (numbered or word in wordy) or word.isdigit() or word == "TEST":
            continue
        ends = [
            last
            for last in range(min(first + 8, len(parts)) - 1, first, -1)
            if word in wordy or words[last].isdigit() or _is_part_letter(parts[last - 1], parts[last])
        ]
        if ends:
            keys = tuple("-".join(words[first : last + 1]) for last in ends)
            text = name[parts[first].start() : parts[ends[-1]].end()]
            yield Token(text, keys, parts[first].start(), deliberate=len(word) > 1 and word not in wordy)


def _token(chunk: str, start: int, wordy: Collection[str], strict: bool) -> Token | None:
    """Takes words off both ends, as in `rule:WD-1-rejects`. Any other neighbour makes it another id."""
    if chunk.startswith("grl:"):
        name = chunk.partition(".")[0]
        return Token(name, (id_key(name),), start)
    segments = list(_SEGMENT.finditer(chunk))
    upper = next((number for number, segment in enumerate(segments) if segment[0][:2].isupper()), None)
    first = upper or 0
    if (strict and upper is None) or any(not segment[0].isalpha() for segment in segments[:first]):
        return None
    offset = segments[first].start()
    ends = [segments[-1].end()]
    for before, segment in zip(segments[first:-1][::-1], segments[::-1], strict=False):
        if not (segment[0][1:].islower() and segment[0].isalpha()) and chunk[before.end()] != ":":
            break
        ends.append(before.end())
    keys = tuple(id_key(chunk[offset:end]) for end in ends)
    keys = tuple(key for key in keys if "-" in key and (key.partition("-")[0] in wordy or _has_digit(key)))
    if not keys or (upper is None and keys[0][1] == "-"):  # `r5` and `p1` are variables
        return None
    return Token(chunk[offset : ends[len(keys) - 1]], keys, start + offset, deliberate=upper is not None)


def _range(prefix: str, low: str, high: str, start: int) -> Iterator[Token]:
    for number in range(int(low), max(int(low), min(int(high), int(low) + _WIDEST)) + 1):
        text = prefix + str(number).zfill(len(low))
        yield Token(text, (id_key(text),), start, ranged=True, deliberate=False)


def _is_part_letter(before: re.Match[str], part: re.Match[str]) -> bool:
    return len(part[0]) == 1 and before[0].isdigit() and before.end() == part.start()


def _has_digit(key: str) -> bool:
    return any(map(str.isdigit, key))
