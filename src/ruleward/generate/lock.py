"""Writes `ruleward.lock`: the ids as they stand, and acknowledgements."""

import os
from collections.abc import Iterable, Iterator, Sequence
from functools import partial
from typing import NamedTuple

from ruleward.catalog.pins import REPAIR, pins_of, read_lock_of
from ruleward.catalog.qualifiers import MOVED, first_holder, prefixes_in
from ruleward.catalog.tables import FINDINGS, PINS, PROBLEMS, STATED
from ruleward.catalog.view import Change, View
from ruleward.generate.lock_repair import Repair, plan_repair
from ruleward.model.categories import REFUSALS
from ruleward.model.errors import CannotCheck, Unreadable
from ruleward.model.findings import Finding
from ruleward.model.limits import LOCK_BYTES
from ruleward.model.lock import LOCK_NAME, Lock, Pin
from ruleward.model.rules import UNREADY, Rule
from ruleward.model.verdict import Acknowledgement
from ruleward.pipeline.preconditions import findings_of, require_catalog, scopes_in
from ruleward.pipeline.request import Request, Target, locate
from ruleward.pipeline.views import with_views
from ruleward.repo.files import read_file, write_file
from ruleward.repo.lock import format_lock, read_lock


class Written(NamedTuple):
    path: str
    what: str


def sync(request: Request, write: bool = True) -> list[Written]:
    """Brings each part's lock up to date. An unchanged lock is not touched."""
    written: list[Written] = []
    for _ in ("repair", "update"):
        target = locate(request)
        repairs, locks = with_views(request, target, partial(_plan, target=target, staged=request.staged))
        if not repairs:
            return written + list(_update(target.git.root, locks, write))
        if not write or request.staged:
            raise CannotCheck("two branches have changed the lock", REPAIR, repairs[0].scope + LOCK_NAME)
        written += [done for repair in repairs for done in _repair(target.git.root, repair)]
    raise CannotCheck(
        "the lock could not be repaired", "Restore it from one branch, then run `ruleward sync`.", LOCK_NAME
    )


def acknowledge(request: Request, findings: Iterable[Finding], why: str) -> list[Written]:
    """Records each finding in the lock of its part."""
    target = locate(request)
    layout = with_views(request, target, lambda change: change.head.layout)
    by_scope: dict[str, dict[str, Acknowledgement]] = {}
    for finding in findings:
        entry = Acknowledgement(finding.fingerprint, finding.category, finding.rule or finding.path, why)
        by_scope.setdefault(layout.scope_of(finding.path), {})[entry.fingerprint] = entry
    written = []
    for scope, new in by_scope.items():
        lock = _on_disk(target.git.root, scope)
        if lock.conflict_at:
            raise CannotCheck("the lock is in conflict", REPAIR, scope + LOCK_NAME, lock.conflict_at)
        if set(new.values()) <= set(lock.acknowledgements):
            fix = "`git add` the lock if you have not. If that entry was for an earlier change, give a new reason."
            raise CannotCheck("the lock has this acknowledgement already", fix, scope + LOCK_NAME)
        kept = [entry for entry in lock.acknowledgements if entry.fingerprint not in new]
        _write(target.git.root, scope, lock._replace(acknowledgements=(*kept, *new.values())))
        written += [
            Written(scope + LOCK_NAME, f"accepted {e.category} for {e.subject}") for e in new.values()
        ]
    return written


def _plan(change: Change, target: Target, staged: bool) -> tuple[list[Repair], dict[str, list[Pin]]]:
    view = change.head
    broken = {problem.path for problem in view.get(PROBLEMS, "") if problem.fix == REPAIR}
    scopes = scopes_in(view, target)
    repairs = [plan_repair(view, target.git, scope) for scope in scopes if scope + LOCK_NAME in broken]
    if repairs and not view.layout.problems:
        return repairs, {}
    if (
        not any(read_lock_of(view, scope).pins for scope in scopes)
        or view.layout.problems
        or view.get(PROBLEMS, "")
    ):
        require_catalog(view, target, findings_of(view))
    refused = {finding.path for category in REFUSALS for finding in view.get(FINDINGS, category)}
    if staged:  # a document that is only not staged yet is not gone
        pinned = (path for path in view.keys(PINS.name) if view.source(path) is None)
        refused.update(path for path in pinned if os.path.isfile(os.path.join(target.git.root, path)))
    current: dict[str, list[Pin]] = {scope: [] for scope in scopes}
    for path, rules in view.scan(STATED).items():
        if rules[0].scope in current and rules[0].filtered != UNREADY:
            current[rules[0].scope] += _pins(view, path, rules)
    return [], {
        scope: _with_history(pins, _earlier(change, scope), refused) for scope, pins in current.items()
    }


def _pins(view: View, path: str, rules: Sequence[Rule]) -> Iterator[Pin]:
    holders = {parent: first_holder(view, rules[0].scope, parent) for parent in prefixes_in(view, path)}
    later = {parent for parent, holder in holders.items() if not holder or holder.path != path}
    return (pin._replace(shared=pin.parent in later) for pin in pins_of(rules))


def _earlier(change: Change, scope: str) -> list[Pin]:
    """The part's pins; from the base if its lock is new or was deleted. Not those whose rules have moved."""
    base, head = change
    pins = read_lock_of(head, scope).pins or [pin for some in base.scan(PINS).values() for pin in some]
    return [
        pin
        for pin in pins
        if head.layout.scope_of(pin.path) == scope and pin.parent not in head.get(MOVED, pin.path)
    ]


def _with_history(current: list[Pin], earlier: Sequence[Pin], refused: set[str]) -> list[Pin]:
    """Ids and letters that are gone stay, so that none is reused. A file that was refused retires none."""
    in_place = {(pin.id, pin.path) for pin in current}
    moved = {(pin.id, pin.meaning) for pin in current}
    unique = {pin.id for pin in current if not pin.shared and "." not in pin.id}
    gone = (
        pin
        for pin in earlier
        if (pin.id, pin.path) not in in_place
        and (pin.id, pin.meaning) not in moved
        and not (pin.numbered and pin.id in unique)
    )
    letters = {(pin.id, pin.path): dict.fromkeys(dict(pin.parts), "") for pin in earlier if pin.parts}
    return [
        *(pin._replace(parts=tuple((letters.get(pin[:2], {}) | dict(pin.parts)).items())) for pin in current),
        *(pin if pin.path in refused else pin._replace(retired=True) for pin in gone),
    ]


def _update(root: str, locks: dict[str, list[Pin]], write: bool) -> Iterator[Written]:
    for scope, pins in locks.items():
        old = _on_disk(root, scope)
        if set(pins) == set(old.pins):
            continue
        if write:
            _write(root, scope, old._replace(pins=tuple(pins)))
        was_live = {pin.id for pin in old.pins if not pin.retired}
        live = {pin for pin in pins if not pin.retired}
        new = sum(pin.id not in was_live for pin in live)
        retired = len({pin for pin in pins if pin.retired} - set(old.pins))
        yield Written(scope + LOCK_NAME, f"{len(live)} pinned, {new} new, {retired} newly retired")


def _repair(root: str, repair: Repair) -> Iterator[Written]:
    """Citations go first: if this is cut short, the lock still shows the conflict, and a second run finishes."""
    for path, (content, what) in repair.files.items():
        write_file(os.path.join(root, path), content)
        yield Written(path, what)
    _write(root, repair.scope, repair.lock)
    yield Written(repair.scope + LOCK_NAME, "; ".join(("merged both branches", *repair.renumbered)))


def _on_disk(root: str, scope: str) -> Lock:
    path = os.path.join(root, scope + LOCK_NAME)
    try:
        lock = (
            read_lock(read_file(path, LOCK_BYTES))
            if os.path.isfile(path) and not os.path.islink(path)
            else Lock()
        )
    except Unreadable as refusal:
        raise refusal.at(scope + LOCK_NAME) from None
    return lock.below(scope)


def _write(root: str, scope: str, lock: Lock) -> None:
    pins = tuple(pin._replace(path=pin.path.removeprefix(scope)) for pin in lock.pins)
    write_file(os.path.join(root, scope + LOCK_NAME), format_lock(lock._replace(pins=pins)))
