"""Counts rules without loading them."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from itertools import count, takewhile

from ruleward.catalog.entries import live
from ruleward.catalog.view import Row, Table, View, scoped
from ruleward.model.verdict import Entry, Tally

# A view counts owners, not rows, so a family's second rule of a class goes under "class 2", and so on.
_TALLY = Table("tally", bool)
_CLASSES = ("P0 covered", "P0 uncovered", "covered", "uncovered")


def tally_rows(family: Iterable[Entry]) -> Iterator[Row]:
    seen: Counter[str] = Counter()
    for entry in family:
        name = "filtered" if entry.rule.filtered else "draft"
        if entry.rule.gated:
            name = _CLASSES[2 * (entry.rule.priority != "P0") + (not live(entry))]
        seen[name] += 1
        yield _TALLY.row(scoped(entry.rule.scope, f"{name} {seen[name]}"), True)


def tally(view: View, scopes: Sequence[str]) -> Tally:
    p0_covered, p0_uncovered, covered, uncovered = (
        sum(_count(view, scope, name) for scope in scopes) for name in _CLASSES
    )
    p0 = p0_covered + p0_uncovered
    return Tally(p0 + covered + uncovered, p0_covered + covered, p0, p0_covered)


def is_empty(view: View, scope: str, but_for_filtered: bool = False) -> bool:
    classes = (*_CLASSES, "draft") if but_for_filtered else (*_CLASSES, "draft", "filtered")
    return not any(view.count(_TALLY.name, scoped(scope, f"{name} 1")) for name in classes)


def _count(view: View, scope: str, name: str) -> int:
    return sum(takewhile(bool, (view.count(_TALLY.name, scoped(scope, f"{name} {nth}")) for nth in count(1))))
