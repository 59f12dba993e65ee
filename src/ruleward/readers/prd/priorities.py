"""The words and letters that authors rank their requirements with."""

import re
from collections.abc import Mapping

from ruleward.model.rules import Priority
from ruleward.model.words import phrases, table

_NAMES: dict[Priority, str] = {
    "P0": "p0, critical, must, must have, shall, must not, blocker, highest, very high",
    "P1": "p1, high, should, should have, should not, important",
    "P2": "p2, medium, med, could, could have, may, moderate, normal, nice to have, want, desirable",
    "P3": "p3, p4, low, lowest, very low, won't, won't have, wont have, will not have",
}
PRIORITIES = {name: priority for priority, names in _NAMES.items() for name in phrases(names)}
# These are priorities only where a column or a field says so.
_FIELD_NAMES: dict[str, Priority] = {
    **dict.fromkeys(("required", "mandatory", "essential", "urgent", "mh"), "P0"),
    **dict.fromkeys(("recommended", "sh"), "P1"),
    **dict.fromkeys(("optional", "ch"), "P2"),
}
_MOSCOW_LETTERS: dict[str, Priority] = {"M": "P0", "S": "P1", "C": "P2", "W": "P3"}
_LEVEL_LETTERS: dict[str, Priority] = {"H": "P1", "M": "P2", "L": "P3"}
LETTERS = frozenset(_MOSCOW_LETTERS | _LEVEL_LETTERS)
_FILLERS = table("priority prio moscow")
_WORD = r"[a-z0-9']+"
_IN_PROSE = (
    r"(?i)\b(critical|highest|high|medium|low)[ -]priority\b|"
    r"\bpriority(?: is| of|\s*[:=–—-])\s*(\w+(?: have)?)"
)
LONGEST_TAG = 64


def as_tag(text: str) -> Priority | None:
    """The priority that these words name, and nothing else: "P0", "Must have", "Priority: High"."""
    if len(text) > LONGEST_TAG:
        return None
    found = re.findall(_WORD, text.lower())
    if len(found) == 2 and found[0] == "priority" and ":" not in text and found[1].isdigit():
        return PRIORITIES.get("p" + found[1])  # P1, spelled out
    names = [name for name in found if name not in _FILLERS]
    if names and names[0][1:].isdigit() and (len(names) < 4 or "priority" in found):
        return PRIORITIES.get(names[0])
    return PRIORITIES.get(" ".join(names).removesuffix("s") if "haves" in names else " ".join(names))


def as_priority(text: str, moscow: bool = False) -> Priority | None:
    """The value of a priority column or field, which may run on: "High (needed for launch)"."""
    names = re.findall(_WORD, text[:LONGEST_TAG].lower().replace("p-", "p").replace("mvp", ""))
    if len(names) == 1 and len(names[0]) == 1:
        return (_MOSCOW_LETTERS if moscow else _LEVEL_LETTERS).get(names[0].upper())
    numbered = [name for name in names[:3] if name in PRIORITIES and name[1:].isdigit()]
    coded = names[1:2] if names and (names[0].isdigit() or len(names[0]) == 1) else ()  # "1 (High)"
    starts = [*numbered, " ".join(names[:3]), " ".join(names[:2]), *names[:1], *coded]
    return next(filter(None, (PRIORITIES.get(name) or _FIELD_NAMES.get(name) for name in starts)), None)


def in_prose(text: str) -> Priority | None:
    """IEEE 830 has a sentence for it: "This feature is of high priority"."""
    match = re.search(_IN_PROSE, text)
    return as_priority(match[1] or match[2]) if match else None


def letter_scale(letters: set[str]) -> Mapping[str, Priority]:
    """M is Must beside S, C or W, and Medium beside H or L. Among sizes (S, M, L) it is neither."""
    moscow, levels = letters <= _MOSCOW_LETTERS.keys(), letters <= _LEVEL_LETTERS.keys()
    return {} if moscow == levels else _MOSCOW_LETTERS if moscow else _LEVEL_LETTERS
