"""Gives numbers to sentences that have no id, and keeps each on its sentence as documents change.

A series is `BR` for a whole scope, or a heading's id for the items under it. Sentences that the lock has word
for word never come here, so the work follows what is new, reworded or moved.
"""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from ruleward.catalog.tables import PINS
from ruleward.catalog.view import Row, Table, View, unscoped
from ruleward.model.lock import Pin

GENERATED = "BR"


class Wanted(NamedTuple):
    meaning: str
    text: str
    gated: bool  # rules are numbered before sentences that are set aside


class Demand(NamedTuple):
    """One file's part in one series."""

    path: str
    wanted: tuple[Wanted, ...]
    freed: tuple[Pin, ...]  # its pins that match none of its sentences
    taken: tuple[int, ...]  # numbers that it holds or its author uses
    highest: int  # of its pins, retired ones too


class Number(NamedTuple):
    series: str
    meaning: str
    id: str
    pinned: bool


DEMANDS = Table("demand", Demand)  # by scoped series
NUMBERS = Table("number", Number)  # by path
_GIVEN = Table("given", Pin)  # by scoped series: what the head carries over when there is no lock

_REWORDED = 0.55  # share of words that a sentence keeps, to keep its id
_REWORDED_AND_MOVED = 0.75


def series_of(rule_id: str) -> str:
    return rule_id.rpartition(".")[0] or GENERATED


def number_of(rule_id: str) -> int:
    return int(rule_id.rpartition("." if "." in rule_id else "-")[2])


def spell(series: str, number: int) -> str:
    return f"{GENERATED}-{number:04}" if series == GENERATED else f"{series}.{number}"


def give_numbers(view: View, key: str) -> Iterator[Row]:
    demands = view.get(DEMANDS, key)
    wanted = [(demand.path, item) for demand in demands for item in demand.wanted]
    if not wanted:
        return
    series = unscoped(key)[1]
    freed = [pin for demand in demands for pin in demand.freed]
    by_the_lock = _Ledger(series, demands, wanted, freed)
    carried = _carried(view, key, demands)
    ledger = (
        _Ledger(series, demands, wanted, _as_of_the_base(view, key, freed) + carried)
        if view.before
        else by_the_lock
    )
    locked = {number_of(pin.id) for pin in freed if not pin.retired}
    for path, item in sorted(wanted, key=lambda pair: not pair[1].gated):
        number = ledger.number(path, item)
        pinned = number in locked and by_the_lock.number(path, item) == number
        yield NUMBERS.row(path, Number(series, item.meaning, spell(series, number), pinned))
        yield _GIVEN.row(key, Pin(spell(series, number), path, item.meaning, item.text, numbered=True))


def _as_of_the_base(view: View, key: str, freed: Sequence[Pin]) -> list[Pin]:
    """A pin whose sentence was gone before this change is retired, though the lock does not say so yet."""
    assert view.before
    in_use = {pin.id for pin in view.before.get(_GIVEN, key)}
    gone = {pin for demand in view.before.get(DEMANDS, key) for pin in demand.freed if pin.id not in in_use}
    return [pin._replace(retired=True) if pin in gone else pin for pin in freed]


def _carried(view: View, key: str, demands: Sequence[Demand]) -> list[Pin]:
    if not view.before:
        return []
    before = view.before
    locked = (
        p for d in demands if d.wanted for p in set(before.get(PINS, d.path)) - set(view.get(PINS, d.path))
    )
    series = unscoped(key)[1]
    return [
        *view.before.get(_GIVEN, key),
        *sorted(p for p in locked if p.numbered and series_of(p.id) == series),
    ]


class _Ledger:
    """`BR` numbers run through a scope; those under a heading restart in each file."""

    def __init__(
        self,
        series: str,
        demands: Sequence[Demand],
        wanted: Sequence[tuple[str, Wanted]],
        earlier: Sequence[Pin],
    ) -> None:
        self._per_file = series != GENERATED
        self._taken = {(self._run(d.path), number) for d in demands for number in d.taken}
        self._given: dict[tuple[str, str], int] = {}
        self._highest: dict[str, int] = {}
        for demand in demands:
            self._reach(demand.path, demand.highest)
        self._recognise(wanted, earlier)

    def _recognise(self, wanted: Sequence[tuple[str, Wanted]], earlier: Sequence[Pin]) -> None:
        same: dict[str, list[Pin]] = {}
        for pin in earlier:
            self._reach(pin.path, number_of(pin.id))
            same.setdefault(pin.meaning, []).append(pin)
        for in_place in (True, False):
            for path, item in wanted:
                for pin in same.get(item.meaning, ()):
                    if (pin.path == path) == in_place:
                        self._give(path, item, pin)
        left = [(path, item) for path, item in wanted if (self._run(path), item.meaning) not in self._given]
        # Only its own sentence, word for word, brings a retired id back.
        free = [
            p for p in earlier if not p.retired and (self._run(p.path), number_of(p.id)) not in self._taken
        ]
        if left and free:
            self._recognise_reworded(left, free)

    def number(self, path: str, item: Wanted) -> int:
        run = self._run(path)
        if (run, item.meaning) not in self._given:
            number = self._highest[run] + 1
            while (run, number) in self._taken:
                number += 1
            self._given[run, item.meaning] = self._highest[run] = number
        return self._given[run, item.meaning]

    def _recognise_reworded(self, left: Sequence[tuple[str, Wanted]], free: Sequence[Pin]) -> None:
        from ruleward.catalog.similar import alike

        pairs = alike([item.text for _, item in left], [pin.text for pin in free], _REWORDED)
        for share, new, old in sorted(pairs, key=lambda pair: (-pair[0], pair[1:])):
            if left[new][0] == free[old].path or share >= _REWORDED_AND_MOVED:
                self._give(*left[new], free[old])

    def _give(self, path: str, item: Wanted, pin: Pin) -> None:
        run, number = self._run(path), number_of(pin.id)
        if (run, item.meaning) not in self._given and (run, number) not in self._taken:
            self._given[run, item.meaning] = number
            self._taken.add((run, number))
            self._reach(path, self._highest[self._run(pin.path)])

    def _reach(self, path: str, number: int) -> None:
        self._highest[self._run(path)] = max(number, self._highest.get(self._run(path), 0))

    def _run(self, path: str) -> str:
        return path if self._per_file else ""
