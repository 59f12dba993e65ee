"""English for lists, pictures and the names of 88-levels."""

import re
from collections.abc import Sequence
from functools import lru_cache

from ruleward.model.words import table

_PREFIXES = table("ws wk w ls lk sw flg fl 88 c88 cond")
_ABBREVIATIONS = {
    "acct": "account",
    "addr": "address",
    "amt": "amount",
    "auth": "authorization",
    "bal": "balance",
    "cust": "customer",
    "dt": "date",
    "err": "error",
    "flg": "flag",
    "msg": "message",
    "num": "number",
    "pgm": "program",
    "pmt": "payment",
    "rec": "record",
    "tran": "transaction",
    "txn": "transaction",
    "isvalid": "is valid",
}
_STATES = table("""
    active available blank complete done due eligible empty found full good inactive ineligible invalid low high
    missing negative new numeric off ok okay on open overdrawn overdue paid pending positive present ready set
    successful unknown valid zero
""")
_MISHAPS = table("error failure mismatch warning")
_LINKING = {"is": "is not", "are": "are not", "was": "was not", "has": "does not have", "can": "cannot"}
_END_OF_FILE = re.compile(r"\b(?:eof|end of file)\b")
_REPEAT = re.compile(r"(.)\((\d{1,4})\)")


def listed(parts: Sequence[str], conjunction: str = "and", most: int = 0) -> str:
    if most and len(parts) > most:
        parts = [*parts[: most - 1], f"{len(parts) - most + 1} more"]
    return f"{', '.join(parts[:-1])} {conjunction} {parts[-1]}" if len(parts) > 1 else "".join(parts)


def subject(parts: Sequence[str]) -> str:
    """A list with its verb: "A is", "A and B are"."""
    return f"{listed(parts, most=6)} {'are' if len(parts) > 1 else 'is'}"


def sentence(text: str) -> str:
    return f"{text[:1].upper()}{text[1:]}."


@lru_cache(maxsize=1024)
def meaning(name: str, display: str | None) -> tuple[str, str]:
    """What an 88-level says when it holds and when it does not, from its display name or its own."""
    parts = display.split() if display else _plain(name)
    lower = [part.lower() for part in parts]
    text = " ".join(parts)
    if display and not _LINKING.keys() & lower:  # a display name is kept whole
        verb = ("is reached", "is not reached") if _END_OF_FILE.fullmatch(text.lower()) else None
        return (f"{text} {verb[0]}", f"{text} {verb[1]}") if verb else _applies(text)
    if _END_OF_FILE.search(text.lower()) and not _LINKING.keys() & lower:
        what = " ".join(
            word for word in _END_OF_FILE.sub("", text.lower()).split() if word not in ("not", "no")
        )
        stem = f"end-of-file of {what}" if what else "end-of-file"
        return _either(f"{stem} is reached", f"{stem} is not reached", "not" in lower or "no" in lower)
    for at, word in enumerate(lower[1:-1], 1):
        if word in _LINKING:
            negated = lower[at + 1] == "not" and at + 2 < len(parts)
            before, after = " ".join(parts[:at]), " ".join(parts[at + 1 + negated :])
            return _either(f"{before} {word} {after}", f"{before} {_LINKING[word]} {after}", negated)
    negated = lower[-2:-1] == ["not"]
    stem = " ".join(parts[: -1 - negated])
    if stem and lower[0] not in ("no", "not", "is") and (lower[-1] in _STATES or lower[-1].endswith("ed")):
        return _either(f"{stem} is {parts[-1]}", f"{stem} is not {parts[-1]}", negated)
    if lower[-1] in _MISHAPS and not {"no", "not"} & {*lower}:
        return f"there is {'an' if text[0] in 'aeiou' else 'a'} {text}", f"there is no {text}"
    return _applies(text)


def expanded(picture: str) -> str:
    """`9(3)V9(2)` as `999V99`, so that two spellings of one picture compare equal."""
    return _REPEAT.sub(lambda repeat: repeat[1] * int(repeat[2]), picture)


@lru_cache(maxsize=256)
def scale(picture: str) -> int | None:
    """The decimal places of a numeric picture."""
    full = expanded(picture)
    if not full or "X" in full or "A" in full:
        return None
    return sum(char in "9Z*P" for char in re.split("[V.]", full + "V")[1])


def _plain(name: str) -> list[str]:
    parts = name.lower().replace("_", "-").split("-")
    while len(parts) > 1 and parts[0] in _PREFIXES:
        del parts[0]
    return " ".join(_ABBREVIATIONS.get(part, part) for part in parts).split() or [name]


def _applies(text: str) -> tuple[str, str]:
    return f'"{text}" applies', f'"{text}" does not apply'


def _either(yes: str, no: str, negated: bool) -> tuple[str, str]:
    return (no, yes) if negated else (yes, no)
