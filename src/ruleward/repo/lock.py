"""The text of `ruleward.lock`: sorted, one line an entry, so that branches merge line by line."""

import json
import re

from ruleward.model.errors import Unreadable
from ruleward.model.ids import natural
from ruleward.model.limits import LOCK_BYTES
from ruleward.model.lock import Lock, Pin
from ruleward.model.verdict import Acknowledgement
from ruleward.readers.common.text import decode

VERSION = 1

_HEADER = (
    "# Written by `ruleward sync` and `ruleward ack`. Commit it; after a merge conflict, run `ruleward sync`."
)
_FIELD = re.compile(r'"(?:[^"\\]|\\.)*+"|\S+')
_BARE = re.compile(r"[\w./:@+-]+")
_NUMBERED_ID = re.compile(r"BR-[0-9]{4,9}|.+\.[0-9]{1,9}")
_PART = re.compile(r"([a-z]+|\.[0-9]+):([0-9a-f]*)")
_FLAGS = ("numbered", "retired", "shared")
_RESTORE = "Restore that line from git (`git log -p ruleward.lock`), then run `ruleward sync`."


def read_lock(data: bytes) -> Lock:
    """Reads both sides of a conflict, and leaves out the common ancestor that diff3 shows."""
    pins: dict[Pin, None] = {}
    acknowledgements: dict[Acknowledgement, None] = {}
    conflict_at, in_ancestor, versioned = 0, False, False
    for number, line in enumerate(decode(data, LOCK_BYTES).split("\n"), 1):
        if line.startswith(("<<<<<<<", "|||||||", "=======", ">>>>>>>")):
            conflict_at, in_ancestor = conflict_at or number, line[0] == "|"
        elif line.strip() and not line.startswith("#") and not in_ancestor:
            entry = _read_line(line, number)
            if isinstance(entry, Pin):
                pins[entry] = None
            elif entry:
                acknowledgements[entry] = None
            else:
                versioned = True
    if not versioned:
        raise Unreadable("the lock has no `version` line", _RESTORE.replace("that line", "it"), 1)
    return Lock(tuple(pins), tuple(acknowledgements), conflict_at)


def format_lock(lock: Lock) -> str:
    pins = sorted(set(lock.pins), key=lambda pin: (natural(pin.id), pin))
    lines = [_HEADER, f"version {VERSION}"]
    for pin in pins:
        flags = [flag for flag in _FLAGS if getattr(pin, flag)]
        parts = [f"{suffix}:{meaning}" for suffix, meaning in pin.parts]
        lines.append(_join("rule", pin.id, pin.path, pin.meaning, pin.text, *flags, *parts))
    lines += sorted(
        {_join("ack", ack.category, ack.subject, ack.fingerprint, ack.why) for ack in lock.acknowledgements}
    )
    return "\n".join(lines) + "\n"


def _read_line(line: str, number: int) -> Pin | Acknowledgement | None:
    """None for the version."""
    try:
        fields = [
            json.loads(field, strict=False) if field[0] == '"' else field for field in _FIELD.findall(line)
        ]
    except ValueError:
        fields = []
    match fields:
        case ["rule", rule, path, meaning, text, *rest] if all(
            f in _FLAGS or _PART.fullmatch(f) for f in rest
        ):
            parts = tuple((match[1], match[2]) for match in map(_PART.fullmatch, rest) if match)
            numbered, retired, shared = (flag in rest for flag in _FLAGS)
            pin = Pin(rule, path, meaning, text, numbered, retired, shared, parts)
            if not pin.numbered or _NUMBERED_ID.fullmatch(pin.id):
                return pin
        case ["ack", category, subject, fingerprint, why]:
            return Acknowledgement(fingerprint, category, subject, why)
        case ["version", version]:
            if version == str(VERSION):
                return None
            cause = f"the lock has format version {version[:20]}, and this Ruleward reads version {VERSION}"
            raise Unreadable(cause, "Upgrade Ruleward.", number)
    raise Unreadable(f"this is not a lock entry: {line[:80]}", _RESTORE, number)


def _join(*fields: str) -> str:
    return " ".join(
        field if _BARE.fullmatch(field) else json.dumps(field, ensure_ascii=not field.isprintable())
        for field in fields
    )
