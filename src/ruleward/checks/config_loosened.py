"""`gate-weakened` for settings that let more through than the base's did."""

from collections.abc import Iterator
from typing import NamedTuple, get_args

from ruleward.catalog.priority import hint_key
from ruleward.catalog.tally import is_empty
from ruleward.catalog.view import Change
from ruleward.model.findings import Evidence, Finding, found
from ruleward.model.settings import RiskTolerance, Settings
from ruleward.repo.config import VIBEFLOW_FILE
from ruleward.repo.facts import Refused
from ruleward.repo.paths import folder_of

_TOLERANCES = get_args(RiskTolerance)  # strictest first
_LENIENCE = {"financial": 0, "healthcare": 0, "e-commerce": 1, "general": 2}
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
        if any(problem.path == old.path for problem in base.problems) or _is_deleted(change, scope):
            continue
        if loosened := [*_looser(old, new), *_unread(change, scope)]:
            strict = new._replace(
                risk_tolerance=min(old.risk_tolerance, new.risk_tolerance, key=_TOLERANCES.index),
                inherited=min(old.inherited, new.inherited),
            )
            yield Loosening(
                head.scope_of(scope),
                _finding(change, new.path or old.path or VIBEFLOW_FILE, loosened),
                strict,
            )


def _is_deleted(change: Change, scope: str) -> bool:
    """A part that is gone with all its files leaves nothing for the settings above it to be looser on."""
    if change.head.layout.scope_of(scope) == scope:
        return False
    return not any(old and new and old.scope == scope for old, new in change.files(*_JUDGED))


def _looser(old: Settings, new: Settings) -> Iterator[tuple[str, str]]:
    """Each key, and what became of it."""
    if _TOLERANCES.index(new.risk_tolerance) > _TOLERANCES.index(old.risk_tolerance):
        yield "risk_tolerance", f"risk_tolerance goes from {old.risk_tolerance} to {new.risk_tolerance}"
    if (old.inherited, new.inherited) == ("block", "warn"):
        yield "inherited", "inherited findings no longer block"
    before, after = (settings.domain_of(folder_of(old.path)) for settings in (old, new))
    if _LENIENCE[after] > _LENIENCE[before]:
        yield "domain", f"the domain goes from {before} to {after}, where fewer rules are P0"
    yield from _longer_excuses(old, new)
    if old.grl.bindings and not new.grl.bindings:
        yield "grl", "GRL calls are no longer checked"
    elif old.grl.deep and not new.grl.deep:
        yield "deep", "the deep GRL checks are off"
    if old.semantics and not new.semantics:
        yield "semantics", "the semantics file is no longer checked"


def _longer_excuses(old: Settings, new: Settings) -> Iterator[tuple[str, str]]:
    excuses = {hint_key(hint.rule): hint for hint in old.hints if hint.until}
    for hint in new.hints:
        earlier = excuses.get(hint_key(hint.rule))
        if earlier and hint.priority != "P0" and (hint.until or "never") > earlier.until:
            yield (
                hint.rule,
                f"the excuse for {hint.rule} {f'runs until {hint.until}' if hint.until else 'has no end'}",
            )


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
