"""What `ruleward.lock` holds."""

from typing import NamedTuple

from ruleward.model.verdict import Acknowledgement

LOCK_NAME = "ruleward.lock"
PART_DIGITS = 8  # of a meaning, enough to tell the parts of one sentence apart


class Pin(NamedTuple):
    id: str  # without a qualifier
    path: str
    meaning: str
    text: str
    numbered: bool = False  # the catalog gave the id; otherwise its source did
    retired: bool = False
    shared: bool = False  # another document had the id first, or as early
    parts: tuple[tuple[str, str], ...] = ()  # each suffix ever given, and its part's meaning or ""

    @property
    def parent(self) -> str:
        return (self.numbered and self.id.rpartition(".")[0]) or self.id


class Lock(NamedTuple):
    pins: tuple[Pin, ...] = ()
    acknowledgements: tuple[Acknowledgement, ...] = ()
    conflict_at: int = 0  # the line of the first conflict marker; both sides' entries are kept

    def below(self, scope: str) -> "Lock":
        """With paths from the repository's root; the file gives them from its own folder."""
        pins = (pin._replace(path=scope + pin.path) for pin in self.pins)
        return self._replace(pins=tuple(pins)) if scope else self
