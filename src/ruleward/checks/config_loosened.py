"""`gate-weakened` for settings that let more through than the base's did."""

from collections.abc import Iterator
from typing import NamedTuple, get_args

from ruleward.catalog.tally import is_empty
from ruleward.catalog.view import Change
from ruleward.model.findings import Evidence, Finding, found
from ruleward.model.settings import RiskTolerance, Settings
from ruleward.repo.facts import Refused

_TOLERANCES = get_args(RiskTolerance)  # strictest first
_JUDGED = ("document", "test", "feature", "grl", "cobol")


class Loosening(NamedTuple):
    scope: str
    finding: Finding
    strict: Settings  # what holds until the finding is acknowledged


def loosened_settings(change: Change) -> Iterator[Loosening]:
    base, head = change.base.layout, change.head.layout
    for scope in sorted({scope for scope, _ in base.scopes + head.scopes}):
        old, new = base.settings(scope), head.settings(scope)
        if is_empty(change.base, base.scope_of(scope)):  # there was no gate to loosen
            continue
        if loosened := [*_looser(old, new), *_unread(change, scope)]:
            strict = new._replace(
                risk_tolerance=min(old.risk_tolerance, new.risk_tolerance, key=_TOLERANCES.index),
                inherited=min(old.inherited, new.inherited),
            )
            yield Loosening(head.scope_of(scope), _finding(change, new.path or old.path, loosened), strict)


def _looser(old: Settings, new: Settings) -> Iterator[tuple[str, str]]:
    """Each key, and what became of it."""
    if _TOLERANCES.index(new.risk_tolerance) > _TOLERANCES.index(old.risk_tolerance):
        yield "risk_tolerance", f"risk_tolerance goes from {old.risk_tolerance} to {new.risk_tolerance}"
    if (old.inherited, new.inherited) == ("block", "warn"):
        yield "inherited", "inherited findings no longer block"
    if old.grl.bindings and not new.grl.bindings:
        yield "grl", "GRL calls are no longer checked"
    elif old.grl.deep and not new.grl.deep:
        yield "deep", "the deep GRL checks are off"
    if old.semantics and not new.semantics:
        yield "semantics", "the semantics file is no longer checked"


def _unread(change: Change, scope: str) -> Iterator[tuple[str, str]]:
    dropped = [
        old.path
        for old, new in change.files(*_JUDGED)
        if old and new and old.kind in _JUDGED and new.kind not in _JUDGED and new.scope == scope
    ]
    if dropped:
        more = f" and {len(dropped) - 3} more files" if dropped[3:] else ""
        yield "exclude", f"the gate no longer reads {', '.join(dropped[:3])}{more}"


def _finding(change: Change, path: str, loosened: list[tuple[str, str]]) -> Finding:
    source = change.head.source(path)
    try:
        lines = change.head.text(source).split("\n") if source else []
    except Refused:
        lines = []
    evidence = [
        next(
            (Evidence(path, number, line) for number, line in enumerate(lines, 1) if f"{key}:" in line), None
        )
        or Evidence(path, 1, what)
        for key, what in loosened
    ]
    return found(
        "gate-weakened",
        "review",
        f"the config is loosened: {'; '.join(what for _, what in loosened)}",
        evidence=evidence,
        fix=f'Undo that, or record the reason with `ruleward ack {path} --why "..."`; until then the stricter '
        "tolerance and ratchet hold.",
        basis=[path, *(what for _, what in loosened)],
    )
