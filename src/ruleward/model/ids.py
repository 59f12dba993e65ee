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


def family_of(key: str) -> str:
    """What ids of one sequence share: `NFR-S-1` gives `NFR-S-#`, and `INV-MONEY-INTEGER` gives `INV-*`."""
    parts = key.split("-")
    number = next((index for index, part in enumerate(parts) if part.isdigit()), None)
    return f"{parts[0]}-*" if number is None or parts[0] == "GRL" else "-".join([*parts[:number], "#"])


def natural(text: str) -> list[str]:
    """A sort key that puts FR2 before FR10."""
    return [part.zfill(12) if part.isdigit() else part for part in re.split(r"(\d+)", text)]
