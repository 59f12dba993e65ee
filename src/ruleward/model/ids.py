"""Ids, whatever their spelling."""

import re
from functools import lru_cache

_PARTS = re.compile(r"[^\W\d_]+|\d+")


@lru_cache(maxsize=4096)
def id_key(text: str) -> str:
    """The same for `UC-003`, `UC003` and `uc_003`, and different for `UC-3`."""
    return "-".join(_PARTS.findall(text)).upper()


def bare(rule_id: str) -> str:
    """Without its qualifier: `002-refunds/FR-001` gives `FR-001`."""
    return rule_id.rpartition("/")[2]


def qualifier(rule_id: str) -> str:
    return rule_id.rpartition("/")[0]


def is_called(rule_id: str, name: str) -> bool:
    """Whether a name that someone typed means this rule or its parent, in any spelling and with any qualifier."""
    whole = re.sub(r"(?<=\d)[a-z]{1,2}$", "", bare(rule_id))
    meant = {id_key(each) for each in (bare(rule_id), whole, re.sub(r"\.\d+$", "", whole))}
    return id_key(bare(name)) in meant and qualifier(name).lower() in ("", qualifier(rule_id).lower())


def family_of(key: str) -> str:
    """What ids of one sequence share: `NFR-S-1` gives `NFR-S-#`, and `INV-MONEY-INTEGER` gives `INV-*`."""
    parts = key.split("-")
    number = next((index for index, part in enumerate(parts) if part.isdigit()), None)
    return f"{parts[0]}-*" if number is None or parts[0] == "GRL" else "-".join([*parts[:number], "#"])


def natural(text: str) -> list[str]:
    """A sort key that puts FR2 before FR10."""
    return [part.zfill(12) if part.isdigit() else part for part in re.split(r"(\d+)", text)]
