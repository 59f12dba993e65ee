"""The figures of the overview. They are drawn here, so they show even where scripts are off."""

from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from typing import NamedTuple

from ruleward.report.dossier import STANDINGS, Profile, Standing


class Segment(NamedTuple):
    standing: Standing
    rules: int
    start: float  # in percent of the bar
    width: float


class Coverage(NamedTuple):
    """Of gated rules. A weakly covered or contradicted rule is one that a live test cites, as in the verdict."""

    name: str
    counts: Counter[Standing]

    @property
    def total(self) -> int:
        return self.counts.total()

    @property
    def covered(self) -> int:
        return self.total - self.counts["uncovered"]

    @property
    def percent(self) -> int:
        """Rounded down, so that 100 means all."""
        return 100 * self.covered // (self.total or 1)

    @property
    def segments(self) -> Iterator[Segment]:
        before = 0
        for standing in STANDINGS:
            if rules := self.counts[standing]:
                start, width = (round(100 * part / self.total, 2) for part in (before, rules))
                yield Segment(standing, rules, start, width)
                before += rules


def overall(profiles: Iterable[Profile]) -> Coverage:
    return Coverage("", Counter(profile.standing for profile in profiles if profile.standing != "draft"))


def grouped(profiles: Iterable[Profile], key: Callable[[Profile], str]) -> list[Coverage]:
    groups: dict[str, Counter[Standing]] = {}
    for profile in profiles:
        if profile.standing != "draft":
            groups.setdefault(key(profile), Counter())[profile.standing] += 1
    return [Coverage(name, groups[name]) for name in sorted(groups)]


def worst_first(groups: Iterable[Coverage]) -> list[Coverage]:
    return sorted(groups, key=lambda g: [-g.counts[name] for name in ("contradicted", "uncovered", "weak")])
