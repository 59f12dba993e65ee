"""Paragraph names, and the ids that are made from them."""

import re
from collections import Counter

from ruleward.model.digest import digest
from ruleward.readers.cobol.statements import Block

OPENING = "PROCEDURE-DIVISION"
_PER_STEM = 999


def paragraph_names(blocks: list[Block]) -> list[str]:
    """A unique name for each block; "" for a header that only leads to its first paragraph."""
    names: list[str] = []
    taken: Counter[str] = Counter()
    for block, following in zip(blocks, [*blocks[1:], None], strict=True):
        leads_on = not block.name or (
            block.is_section and following and not following.is_section and following.name
        )
        name = "" if leads_on and not block.sentences else block.name or OPENING
        if taken[name] and block.section and not block.is_section:
            name = name and f"{name} OF {block.section}"
        taken[name] += 1
        names.append(f"{name} ({taken[name]})" if name and taken[name] > 1 else name)
    return names


class Numbering:
    """Ids by position, unique within a file."""

    def __init__(self) -> None:
        self._counts: Counter[tuple[str, str]] = Counter()
        self._stems: dict[str, str] = {}

    def next(self, prefix: str, paragraph: str) -> str:
        if paragraph not in self._stems:
            self._stems[paragraph] = stem_of(paragraph)
        stem = self._stems[paragraph]
        while self._counts[prefix, stem] == _PER_STEM:  # the pattern has room for three digits
            stem = self._stems[paragraph] = overflow(stem)
        self._counts[prefix, stem] += 1
        return f"{prefix}-{stem}-{self._counts[prefix, stem]:03}"


def stem_of(paragraph: str) -> str:
    """Names in other scripts keep what they have of A to Z, and a digest for the rest."""
    stem = re.sub("[^A-Z0-9-]+", "-", paragraph).strip("-")
    return stem if stem and paragraph.isascii() else f"{stem}-P{digest(paragraph)[:6].upper()}".lstrip("-")


def overflow(stem: str) -> str:
    base, mark, number = stem.rpartition("-X")
    return f"{base}-X{int(number) + 1}" if mark and number.isdigit() else f"{stem}-X2"
