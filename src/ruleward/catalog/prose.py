"""Turns a document's clauses into rules with ids."""

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from ruleward.catalog.documents import Reading, read_clauses
from ruleward.catalog.names import announce
from ruleward.catalog.numbering import DEMANDS, GENERATED, NUMBERS, Demand, Wanted, number_of, series_of
from ruleward.catalog.parts import part_ids
from ruleward.catalog.pins import joint_meaning, known_pins
from ruleward.catalog.priority import default_priority
from ruleward.catalog.rules import declare
from ruleward.catalog.tables import NAMES, OWN_IDS, PINS, Name
from ruleward.catalog.view import Row, View, files_of, scoped
from ruleward.model.digest import text_digest
from ruleward.model.documents import Clause
from ruleward.model.ids import id_key
from ruleward.model.lock import Pin
from ruleward.model.rules import UNREADY, Place, Rule
from ruleward.model.settings import Domain
from ruleward.model.source import Source
from ruleward.repo.facts import Refused

_NUMBERED_BY_AUTHOR = re.compile(r"(BR)-?([0-9]{1,9})[a-z]?|(.+)\.([0-9]{1,9})[a-z]?")


class Item(NamedTuple):
    """What one line of the lock stands for: an author's id, or a sentence or list item without one."""

    clauses: tuple[Clause, ...]
    meanings: tuple[str, ...]
    series: str  # "" when the author's id is all that it needs

    @property
    def meaning(self) -> str:
        return joint_meaning(self.meanings)


def ask_for_numbers(view: View, path: str) -> Iterator[Row]:
    """Runs for a document, and for a file that is only in the lock, whose ids may have moved elsewhere."""
    pins = [pin for pin in view.get(PINS, path) if pin.numbered]
    source = view.one(files_of("document"), path)
    items: list[Item] = []
    held_back = source is None and bool(view.layout.paths) and view.source(path) is not None
    try:
        items = _items(read_clauses(view, source), pins) if source else []
    except Refused:
        held_back = True
    by_author = _authors_numbers(items)
    for series in sorted({item.series for item in items}.union(map(_series, pins), by_author) - {""}):
        own = [pin for pin in pins if _series(pin) == series]
        demand = _demand(
            path, [i for i in items if i.series in (series, "")], own, by_author.get(series, set())
        )
        yield DEMANDS.row(
            scoped(view.layout.scope_of(path), series), demand._replace(freed=()) if held_back else demand
        )


def state_rules(view: View, path: str) -> Iterator[Row]:
    (source,) = view.get(files_of("document"), path)
    try:
        reading = read_clauses(view, source)
    except Refused:
        yield from _other_names(source, [pin.id for pin in known_pins(view, path) if not pin.retired])
        raise
    pins = [pin for pin in view.get(PINS, path) if pin.numbered]
    ids = {(_series(pin), pin.meaning): (pin.id, True) for pin in reversed(pins) if not pin.retired}
    ids |= {(number.series, number.meaning): (number.id, number.pinned) for number in view.get(NUMBERS, path)}
    authors = {id_key(clause.author_id) for clause in reading.clauses if clause.author_id}
    domain = view.settings(source.scope).domain_of(path)
    known = known_pins(view, path)
    locked = {pin.id: dict(pin.parts) for pin in view.get(PINS, path) if pin.parts}
    latest = locked | {
        pin.id: dict.fromkeys(locked.get(pin.id, ()), "") | dict(pin.parts) for pin in known if pin.parts
    }
    # A sentence that is given an author's id still answers to the number that it had.
    formerly = {pin.meaning: pin.id for pin in known if pin.numbered and id_key(pin.id) not in authors}
    rules = []
    for item in _items(reading, pins):
        item_id, pinned = ids[item.series, item.meaning] if item.series else (_label(item.clauses[0]), True)
        meanings = list(dict.fromkeys(item.meanings))
        parts = part_ids(item_id, meanings, latest.get(item_id, {}), authors)
        if item_id in latest:  # would the lock alone give the same letters?
            pinned &= parts == part_ids(item_id, meanings, locked.get(item_id, {}), authors)
        aliases = (formerly[item.meaning],) if not item.series and item.meaning in formerly else ()
        for rule in _rules(item, item_id, parts, reading, domain):
            rules.append(rule if pinned and not aliases else rule._replace(pinned=pinned, aliases=aliases))
    yield from declare(source, rules)
    live = {rule.author_id for rule in rules}
    retired = {
        clause.author_id for clause in reading.clauses if clause.author_id and clause.author_id not in live
    }
    yield from _other_names(source, sorted(retired), retired=True)
    yield from _other_names(source, [name for name in reading.document.other_ids if name not in retired])
    if reading.document.own_id:
        yield OWN_IDS.row(path, reading.document.own_id)


def _other_names(source: Source, ids: Sequence[str], retired: bool = False) -> Iterator[Row]:
    """Ids that cite no rule."""
    yield from announce(source.scope, ids, rules=retired)
    for name in dict.fromkeys(ids):
        yield NAMES.row(scoped(source.scope, id_key(name)), Name(name, source.path, retired=retired))


def _items(reading: Reading, pins: Sequence[Pin]) -> list[Item]:
    live = [clause for clause in reading.clauses if clause.state != "retired"]
    units: dict[str, set[int]] = {}
    for clause in live:
        if clause.grouped:
            units.setdefault(_label(clause), set()).add(clause.unit)
    # A heading's only item goes by the heading's id, unless the lock has numbered it before.
    numbered = {group for group, found in units.items() if len(found) > 1}.union(map(_series, pins))
    items: dict[tuple[str, str | int], list[Clause]] = {}
    for clause in live:
        if not clause.author_id or (clause.grouped and _label(clause) in numbered):
            items.setdefault((_label(clause) or GENERATED, clause.unit), []).append(clause)
        else:
            items.setdefault(("", id_key(_label(clause))), []).append(clause)
    return [
        Item(tuple(clauses), tuple(text_digest(clause.normalized) for clause in clauses), series)
        for (series, _), clauses in items.items()
    ]


def _label(clause: Clause) -> str:
    return (
        f"{clause.within}/{clause.author_id}"
        if clause.within and clause.author_id
        else clause.author_id or ""
    )


def _series(pin: Pin) -> str:
    return series_of(pin.id)


def _authors_numbers(items: Sequence[Item]) -> dict[str, set[int]]:
    """BR-7 and BR-0007 are different ids, but too alike to give to different rules."""
    numbers: dict[str, set[int]] = {}
    for item in items:
        if match := _NUMBERED_BY_AUTHOR.fullmatch(item.clauses[0].author_id or ""):
            numbers.setdefault(match[1] or match[3], set()).add(int(match[2] or match[4]))
    return numbers


def _demand(path: str, items: Sequence[Item], pins: Sequence[Pin], by_author: set[int]) -> Demand:
    present = {item.meaning for item in items}
    held = {pin.meaning: pin for pin in reversed(pins) if not pin.retired and pin.meaning in present}
    wanted = {
        item.meaning: Wanted(
            item.meaning,
            " ".join(" ".join(dict.fromkeys(clause.statement for clause in item.clauses)).split()),
            gated=not all(clause.ambiguous for clause in item.clauses),
        )
        for item in items
        if item.series and item.meaning not in held
    }
    return Demand(
        path,
        tuple(wanted.values()),
        freed=tuple(pin for pin in pins if held.get(pin.meaning) != pin),
        taken=tuple(sorted(by_author.union(number_of(pin.id) for pin in held.values()))),
        highest=max((number_of(pin.id) for pin in pins), default=0),
    )


def _rules(item: Item, item_id: str, ids: dict[str, str], reading: Reading, domain: Domain) -> Iterator[Rule]:
    for clause, meaning in zip(item.clauses, item.meanings, strict=True):
        priority, why = (
            (clause.tag, "a tag in the document") if clause.tag else default_priority(clause, domain)
        )
        yield Rule(
            id=ids[meaning],
            parent=item_id if item.series in ("", GENERATED) else item.series,
            statement=clause.statement,
            normalized=clause.normalized,
            meaning=meaning,
            source=Place(reading.source.path, clause.line, clause.end_line, clause.section, clause.paragraph),
            scope=reading.source.scope,
            actor=clause.actor,
            action=clause.action,
            condition=clause.condition,
            modal=clause.modal,
            polarity=clause.polarity,
            thresholds=clause.thresholds,
            priority=priority,
            priority_from="tag" if clause.tag else "default",
            priority_why=why,
            confidence=clause.confidence,
            state=clause.state,
            author_id=clause.author_id,
            item=item_id if ids[meaning] != item_id else "",
            numbered=bool(item.series),
            filtered=UNREADY if reading.unready else _vagueness(clause),
            story=clause.story,
        )


def _vagueness(clause: Clause) -> str:
    if not clause.ambiguous:
        return ""
    return (
        "; ".join(f'"{vague.phrase}": {vague.better}' for vague in clause.vague) or "it names nothing to test"
    )
