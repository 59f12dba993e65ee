"""The lock's entries, and those that the base would have written."""

from collections.abc import Iterable, Iterator
from itertools import groupby

from ruleward.catalog.names import announce
from ruleward.catalog.tables import ACKS, NAMES, PINS, PROBLEMS, STATED, Name
from ruleward.catalog.view import Row, View, files_of, scoped
from ruleward.model.digest import digest
from ruleward.model.errors import Problem
from ruleward.model.ids import id_key
from ruleward.model.limits import LOCK_BYTES
from ruleward.model.lock import LOCK_NAME, PART_DIGITS, Lock, Pin
from ruleward.model.rules import Rule
from ruleward.repo.facts import Reader

_LOCK = Reader("repo.lock:read_lock", Lock, LOCK_BYTES)
REPAIR = "Run `ruleward sync`: it repairs the lock, and the citations of any id that has to change."


def known_pins(view: View, path: str) -> tuple[Pin, ...]:
    """The ids that a file's rules have had: the lock's, retired ones too, then the base's."""
    locked = view.get(PINS, path)
    return locked + tuple(pins_of(view.before.get(STATED, path)) if view.before else ())


def pins_of(rules: Iterable[Rule]) -> Iterator[Pin]:
    """One pin for each sentence or item, however many parts it was split into."""
    for item, group in groupby(rules, lambda rule: rule.item or rule.id):
        parts = list(group)
        text = " ".join(" ".join(dict.fromkeys(part.statement for part in parts)).split())
        meaning = joint_meaning(part.meaning for part in parts)
        suffixes = {part.id.removeprefix(item): part.meaning[:PART_DIGITS] for part in parts if part.item}
        yield Pin(item, parts[0].source.path, meaning, text, parts[0].numbered, parts=tuple(suffixes.items()))


def joint_meaning(meanings: Iterable[str]) -> str:
    distinct = sorted(set(meanings))
    return distinct[0] if len(distinct) == 1 else digest(*distinct)


def read_lock_of(view: View, scope: str) -> Lock:
    source = view.one(files_of("lock"), scope + LOCK_NAME)
    return view.require(_LOCK.on(source)).below(scope) if source else Lock()


def index_lock(view: View, scope: str) -> Iterator[Row]:
    lock = read_lock_of(view, scope)
    if lock.conflict_at:
        yield PROBLEMS.row(
            "", Problem("the lock is in conflict", REPAIR, scope + LOCK_NAME, lock.conflict_at)
        )
    elif clashes := clashing(lock.pins):
        yield PROBLEMS.row(
            "", Problem(f"two rules have the id {clashes[0][0].id}", REPAIR, scope + LOCK_NAME)
        )
    for pin in lock.pins:
        yield PINS.row(pin.path, pin)
        if pin.retired:
            yield NAMES.row(scoped(scope, id_key(pin.id)), Name(pin.id, pin.path, retired=True))
    yield from announce(scope, [pin.id for pin in lock.pins if pin.retired], rules=True)
    for acknowledgement in lock.acknowledgements:
        yield ACKS.row(scope, acknowledgement)


def clashing(pins: Iterable[Pin]) -> list[list[Pin]]:
    """Groups of live pins that give one generated id to different sentences."""
    by_id: dict[tuple[str, str], dict[str, Pin]] = {}
    for pin in pins:
        if pin.numbered and not pin.retired:
            by_id.setdefault((pin.id, pin.path if "." in pin.id else ""), {})[pin.meaning] = pin
    return [list(group.values()) for group in by_id.values() if len(group) > 1]
