"""Puts generated blocks into a file without losing anything that a person wrote.

A block's first marker holds a checksum of what was generated. While the block still has that checksum it is
ours to replace; once it differs, it is left alone. Markers name a block by a hash, as an id would be a citation.
"""

import re
from collections.abc import Collection, Mapping, Sequence
from typing import Literal, NamedTuple

from ruleward.model.digest import digest
from ruleward.model.errors import Unreadable
from ruleward.readers.common.text import refuse_conflicts

IMPORTS = "imports"
BANNER = (
    "@generated-by ruleward tests",
    "Edit freely. A rerun replaces only the marked blocks that nobody has changed.",
)

Fate = Literal["added", "updated", "same", "edited", "outdated", "removed", "abandoned"]

_MARKER = re.compile(r"\s*(?:#|//)\s*@generated-(start|end) (\w+)(?: (\w+))?\s*")
# What a formatter changes: spacing, the style of quotes, semicolons and trailing commas.
_LAYOUT = re.compile(r""",(?=\s*[)\]}])|[\s"'\\;]+""")
_REPAIR = "Restore the marker, or delete both of the block's markers to keep its code as your own."


class Merged(NamedTuple):
    text: str
    fates: dict[str, tuple[Fate, int]]  # by key, with the line on which the block starts


class _Part(NamedTuple):
    lines: list[str]  # with the markers, if it is a block
    key: str = ""
    checksum: str = ""


def key_of(rule_id: str) -> str:
    return "0" + digest(rule_id, size=5)  # no id starts with a digit


def merge(
    old: str, blocks: Mapping[str, Sequence[str]], known: Collection[str], comment: str, gap: Sequence[str]
) -> Merged:
    """A block of the file that is not in `blocks` stays if its key is `known`."""
    parts = _parse(old) if old.strip() else [_Part([f"{comment} {line}" for line in BANNER])]
    present = {part.key for part in parts}
    lines: list[str] = []
    fates: dict[str, tuple[Fate, int]] = {}
    for part in parts:
        fate, kept = _renewed(part, blocks.get(part.key), part.key in known, comment, old)
        if fate:
            fates[part.key] = fate, len(lines) + 1
        if fate == "removed":
            _trim(lines)
        lines += kept
    for key, body in blocks.items():
        # Without its markers, the head of a file that has tests is its owner's.
        if key not in present and not (key == IMPORTS and old.strip()):
            _trim(lines)
            lines += [""] if key == IMPORTS else gap
            fates[key] = "added", len(lines) + 1
            lines += _wrapped(key, body, _checksum(body), comment)
    return Merged("\n".join(lines) + "\n", fates)


def _renewed(
    part: _Part, new: Sequence[str] | None, known: bool, comment: str, file: str
) -> tuple[Fate | None, list[str]]:
    body = part.lines[1:-1]
    if not part.key or (new is None and known):
        return None, part.lines
    edited = _checksum(body) != part.checksum
    if new is None:
        return ("abandoned", part.lines) if edited else ("removed", [])
    if not part.checksum:  # its owner has caught up with the rule, and asks for a new checksum
        return "edited", _wrapped(part.key, body, _checksum(new), comment)
    if _checksum(new) == part.checksum:
        return "edited" if edited else "same", part.lines
    if not edited:
        return "updated", _wrapped(part.key, new, _checksum(new), comment)
    if part.key != IMPORTS:
        return "outdated", part.lines
    held = _LAYOUT.sub("", file)
    statements = re.split(r"\n(?=[^\s)}\]])", "\n".join(new))
    missing = [
        line for code in statements if _LAYOUT.sub("", code) not in held for line in code.rstrip().split("\n")
    ]
    return "updated", _wrapped(IMPORTS, [*body, *missing], _checksum(new), comment)


def _parse(text: str) -> list[_Part]:
    refuse_conflicts(text)
    parts, opened = [_Part([])], 0
    keys: set[str] = set()
    for number, line in enumerate(text.removesuffix("\n").split("\n"), 1):
        marker = _MARKER.fullmatch(line) if "@generated-" in line else None
        if marker and marker[1] == "start":
            if opened:
                break
            if marker[2] in keys:
                raise Unreadable("this block is in the file twice", "Delete the markers of the copy.", number)
            parts.append(_Part([], marker[2], marker[3] or ""))
            keys.add(marker[2])
            opened = number
        parts[-1].lines.append(line)
        if marker and marker[1] == "end":
            if marker[2] != parts[-1].key:
                raise Unreadable("this `@generated-end` has no `@generated-start`", _REPAIR, number)
            parts.append(_Part([]))
            opened = 0
    if opened:
        raise Unreadable("this `@generated-start` has no `@generated-end`", _REPAIR, opened)
    if BANNER[0] not in text and IMPORTS not in keys:
        raise Unreadable("the file was not written by `ruleward tests`", "Name another with `--out`.")
    return parts


def _wrapped(key: str, body: Sequence[str], checksum: str, comment: str) -> list[str]:
    return [f"{comment} @generated-start {key} {checksum}", *body, f"{comment} @generated-end {key}"]


def _checksum(body: Sequence[str]) -> str:
    return "0" + digest(_LAYOUT.sub("", "\n".join(body)), size=5)


def _trim(lines: list[str]) -> None:
    while lines and not lines[-1].strip():
        lines.pop()
