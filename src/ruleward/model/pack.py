"""What validating a Business Semantic Pack, or one of its companion records, finds."""

from typing import NamedTuple

ENDINGS = (".bsp.json", ".bsp.yaml", ".bsp.yml")


class Problem(NamedTuple):
    line: int
    cause: str
    fix: str
    quote: str


class PackFile(NamedTuple):
    kind: str  # its root key, such as "business_semantic_pack"; "" when it has none that is known
    problems: tuple[Problem, ...]


def is_pack(path: str) -> bool:
    return path.lower().endswith(ENDINGS)


def format_of(path: str) -> str:
    return "json" if path.lower().endswith(".json") else "yaml"
