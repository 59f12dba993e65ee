"""Brings a view up to date by running only the stages whose input changed.

A stage is a pure function from a key to rows. Each run records the keys that it looked up, and runs again
when the rows under one of them change. An uncached run is the same process, started from nothing.
"""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from enum import IntEnum
from functools import partial
from typing import Any, NamedTuple

from ruleward.catalog.tables import PROBLEMS, report
from ruleward.catalog.view import Row, Table, View
from ruleward.model.errors import Breakdown, CannotCheck, Problem
from ruleward.model.findings import Evidence, Finding, found
from ruleward.repo.facts import Job, Refused, load


class Phase(IntEnum):
    """A stage may read only what earlier stages wrote."""

    INDEX = 1  # files are read; PINS are ready
    STATE = 2  # rules are stated
    LINK = 3  # RULES and NAMES are ready
    CHECK = 4  # CITATIONS are ready


class Stage(NamedTuple):
    function: str  # "package.module:name" of `(view, key) -> Iterable[Row]`
    over: tuple[str, ...]  # it runs for each key under which one of these tables has rows
    phase: Phase
    ahead: str = ""  # names `(view, key) -> Iterable[Job]`: what it will read, to parse on all cores
    early: bool = False  # `ahead` needs nothing from other stages, so the parsing can start before they run
    rows_only: bool = False  # it reads no file's facts, so a cold run can share it among the cores
    needs: str = ""  # a table without whose rows it yields nothing, and so need not run or be imported


Place = tuple[str, str]  # a table's name and a key

_MANY = 500  # keys
_INPUT = "--"  # in place of a stage's number, as the owner of rows that no stage made
_WROTE = Table("(wrote)", tuple[str, str])  # by owner: where its rows are, its look-ups included
_AWAKE = Table("(awake)", str)  # under "": the stages whose need has been met
_LOOKED_UP = "?"  # before a table's name: who looked each key up


class Engine:
    def __init__(self, view: View, stages: Sequence[Stage]) -> None:
        self._view, self._stages = view, stages
        self._due: list[set[str]] = [set() for _ in stages]
        self._running = -1
        self._announced: set[Place] = set()  # changed places whose readers are already due
        self._over: dict[str, list[int]] = {}
        for number, stage in enumerate(stages):
            for table in stage.over:
                self._over.setdefault(table, []).append(number)

    def give(self, key: str, rows: Iterable[Row]) -> None:
        """Replaces the input rows that were last given under this key."""
        self._replace(_INPUT + key, list(rows), ())

    def forget_results(self) -> None:
        """Makes every stage run again: look-ups of the settings are too many to record."""
        for table, numbers in self._over.items():
            keys = self._view.keys(table)
            for number in numbers:
                self._due[number].update(keys)

    def run(self) -> None:
        started = self._read_ahead(number for number, stage in enumerate(self._stages) if stage.early)
        for number, stage in enumerate(self._stages):
            self._running = number
            if not self._is_awake(number, stage):
                continue
            if stage.ahead and number not in started:
                self._read_ahead([number])
            present = self._present(number)
            for key in sorted(self._due[number] - present):
                self._replace(f"{number:02}{key}", (), ())
            keys = sorted(present)
            for key, (rows, reads) in zip(keys, self._call_each(stage, keys), strict=True):
                self._replace(f"{number:02}{key}", rows, reads)

    def _call_each(self, stage: Stage, keys: Sequence[str]) -> Iterator[tuple[list[Row], list[Place]]]:
        if not keys:
            return iter(())
        call = partial(self._call, load(stage.function), stage.over)
        if not stage.rows_only or self._view.parent or len(keys) < _MANY:
            return map(call, keys)
        from ruleward.repo.parallel import forked_map

        self._view.facts.finish()
        return forked_map(call, keys)

    def _is_awake(self, number: int, stage: Stage) -> bool:
        """A stage sleeps until the table that it needs first has a row, and then catches up."""
        if not stage.needs or stage.function in self._view.get(_AWAKE, ""):
            return True
        if stage.needs not in self._view.changed:
            return False
        self._view.put(_AWAKE.name, "", f"{number:02}", (stage.function,))
        self._due[number].update(key for table in stage.over for key in self._view.keys(table))
        return True

    def _present(self, number: int) -> set[str]:
        """The due keys that still have rows. What a stage made for the others is only taken away."""
        owners, over = self._view.owners, self._stages[number].over
        return {
            key for key in self._due[number] if owners(over[0], key) or any(owners(t, key) for t in over[1:])
        }

    def _read_ahead(self, numbers: Iterable[int]) -> set[int]:
        """Returns the stages that had something to read."""
        jobs: dict[int, list[Job[Any]]] = {}
        for number in numbers:
            if len(self._due[number]) > 1 and (keys := sorted(self._present(number))):
                wanted = load(self._stages[number].ahead)
                jobs[number] = [job for key in keys for job in wanted(self._view, key)]
        self._view.facts.read_ahead(job for some in jobs.values() for job in some)
        return {number for number, some in jobs.items() if some}

    def _call(
        self, function: Callable[[View, str], Iterable[Row]], over: Sequence[str], key: str
    ) -> tuple[list[Row], list[Place]]:
        rows: list[Row] = []
        reads = self._view.reads = set()
        try:
            for row in function(self._view, key):
                rows.append(row)  # one by one, to keep what came before a refusal
        except Refused as refusal:
            rows.append(report(unreadable(refusal)))
        except Breakdown:
            raise
        except CannotCheck as error:
            rows.append(
                PROBLEMS.row(
                    "",
                    Problem(error.cause, error.fix, error.path, error.line, self._view.layout.scope_of(key)),
                )
            )
        finally:
            self._view.reads = None
        reads.difference_update([(table, key) for table in over])  # a change to these makes it due anyway
        return rows, sorted(reads)

    def _replace(self, owner: str, rows: Sequence[Row], reads: Sequence[Place]) -> None:
        view = self._view
        old = view.owned(_WROTE, owner, "")
        if not (rows or reads or old):
            return
        new, tables = _grouped(rows)
        known = set(old)
        for place, values in new.items():
            if place not in known or view.owned(tables[place[0]], place[1], owner) != values:
                self._write(place, owner, values)
        for table, key in reads:
            new[place := (_LOOKED_UP + table, key)] = (True,)
            if place not in known:
                view.put(*place, owner, (True,))
        for place in old:
            if place not in new:
                self._write(place, owner, ())
        if (places := tuple(new)) != old:
            view.put(_WROTE.name, owner, "", places)

    def _write(self, place: Place, owner: str, values: tuple[Any, ...]) -> None:
        table, key = place
        self._view.put(table, key, owner, values)
        for number in self._over.get(table, ()):
            self._schedule(number, key, table)
        if place not in self._announced and (self._view.parent or _LOOKED_UP + table in self._view.changed):
            for reader in self._view.owners(_LOOKED_UP + table, key):
                self._announced.add(place)
                self._schedule(int(reader[:2]), reader[2:], table)

    def _schedule(self, number: int, key: str, table: str) -> None:
        assert number > self._running, (
            f"{self._stages[number].function} reads `{table}` before it is complete"
        )
        self._due[number].add(key)


def unreadable(refusal: Refused) -> Finding:
    source = refusal.source
    return found(
        "unreadable",
        "blocker",
        f"{source.path} cannot be read: {refusal.cause}",
        evidence=[Evidence(source.path, refusal.line or 1, refusal.cause)],
        fix=refusal.fix,
        basis=(source.path, source.oid),
    )


def _grouped(rows: Iterable[Row]) -> tuple[dict[Place, tuple[Any, ...]], Mapping[str, Table[Any]]]:
    grouped: dict[Place, list[Any]] = {}
    tables = {}
    for table, key, value in rows:
        tables[table.name] = table
        grouped.setdefault((table.name, key), []).append(value)
    return {place: tuple(values) for place, values in grouped.items()}, tables
