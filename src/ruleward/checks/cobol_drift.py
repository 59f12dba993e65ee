"""`drift` in COBOL: a decision or a calculation changed, and its tests did not."""

from collections.abc import Iterator, Sequence

from ruleward.catalog.cobol import LOGIC, Stated
from ruleward.catalog.entries import entries, live
from ruleward.catalog.tables import FINDINGS, NAMES
from ruleward.catalog.view import Change, View, scoped
from ruleward.checks.cobol_changes import Edit, edits
from ruleward.checks.cobol_performs import Rerouted, rerouted
from ruleward.model.cobol_logic import Logic
from ruleward.model.findings import Evidence, Finding, found
from ruleward.model.ids import id_key
from ruleward.model.verdict import Entry

_HAPPENED = {
    "changed": "changed",
    "moved": "now runs under other conditions",
    "reordered": "now runs after a rule that it used to precede, and they share data",
    "added": "is new",
    "removed": "is gone",
    "unreachable": "can no longer be reached",
    "reachable": "can now be reached",
}
_SHOWN = 4


class _Side:
    """One program in the base or in the head."""

    def __init__(self, view: View, path: str, stated: Stated) -> None:
        self.view, self.path, self.stated, self.rules = view, path, stated, stated.rules
        self._by_id = {rule.id: at for at, rule in enumerate(stated.rules)}
        self._scope = view.layout.scope_of(path)

    def name(self, at: int) -> str:
        own = self.stated.ids[at]
        names = self.view.get(NAMES, scoped(self._scope, id_key(own)))
        return next((name.id for name in names if name.path == self.path and name.targets), own)

    def entry(self, at: int) -> Entry | None:
        family = entries(self.view, scoped(self._scope, self.name(at)))
        return next((entry for entry in family if entry.rule.source.path == self.path), None)

    def tests(self, at: int | None) -> dict[str, str]:
        """Names by the digest of their code: the rule's own, or else those of the nearest decision around it."""
        while at is not None:
            entry = self.entry(at)
            if entry and live(entry):
                return {link.test.body: link.test.name for link in live(entry)}
            at = self._by_id.get(self.rules[at].parent)
        return {}

    def quote(self, at: int, note: str) -> list[Evidence]:
        rule = self.rules[at]
        if not rule.member:
            return [Evidence(self.path, rule.line, rule.quote, note and rule.quote, note)]
        copied = Evidence(self.file(rule.member), rule.member_line, rule.quote, note and rule.quote, note)
        return [copied, Evidence(self.path, rule.line, f"COPY {rule.member}", note="copied here")]

    def file(self, member: str) -> str:
        return dict(self.stated.members).get(member, self.path)


def check(change: Change) -> Iterator[Finding]:
    paths = change.keys(LOGIC)
    before = {
        path: _Side(change.base, path, stated) for path in paths for stated in change.base.get(LOGIC, path)
    }
    after = {
        path: _Side(change.head, path, stated) for path in paths for stated in change.head.get(LOGIC, path)
    }
    arrived = {side.stated.program: side for path, side in after.items() if path not in before}
    for path, old in before.items():
        if new := after.get(path) or arrived.pop(old.stated.program, None):
            yield from _compare(old, new)
        elif old.rules and not _is_unreadable(change.head, path):
            yield _program_gone(old)


def _is_unreadable(head: View, path: str) -> bool:
    """That is a blocker already."""
    return any(finding.path == path for finding in head.get(FINDINGS, "unreadable"))


def _compare(old: _Side, new: _Side) -> Iterator[Finding]:
    routes = list(rerouted(old.stated.flow, new.stated.flow))
    was, now = ([(rule.mark, rule.reachable) for rule in side.rules] for side in (old, new))
    if was == now and not routes:
        return
    known = (new.entry(at) for at in range(len(new.rules)))
    watched = {
        at for at, entry in enumerate(known) if entry and (live(entry) or entry.rule.priority_from == "hint")
    }
    for edit in edits(old.rules, new.rules, watched, routes):
        tests = new.tests(edit.new)
        if edit.kind == "added" and edit.new in watched and tests:
            continue
        if not tests or tests.keys() <= _tests_before(old, edit):
            yield _finding(old, new, edit, sorted(tests.values()))


def _tests_before(old: _Side, edit: Edit) -> set[str]:
    if edit.old is not None:
        return set(old.tests(edit.old))
    # A new rule inside an old decision is answered for by that decision's tests.
    return {body for at in range(len(old.rules)) for body in old.tests(at)}


def _finding(old: _Side, new: _Side, edit: Edit, tests: Sequence[str]) -> Finding:
    side, at = (old, edit.old) if edit.new is None else (new, edit.new)
    assert at is not None
    name = side.name(at)
    before = None if edit.old is None else old.rules[edit.old]
    after = None if edit.new is None else new.rules[edit.new]
    others = [new.name(follower) for follower in edit.followers[:_SHOWN]]
    more = f" and {len(edit.followers) - _SHOWN} more" if len(edit.followers) > _SHOWN else ""
    also = [f"It also affects {', '.join(others)}{more}."] if others else []
    test = f"Update `{tests[0]}`" if tests else f"Write a test that cites {name}"
    accept = f'run `ruleward ack {name} --why "..."`'
    marks = [".".join(rule.mark) if rule else "" for rule in (before, after)]
    happened, route = _route_in_words(edit.route) if edit.route else (_HAPPENED[edit.kind], ())
    return found(
        "drift",
        "review",
        " ".join([f"{name} {happened}.", *_before_and_after(before, after), *also]),
        rule=name,
        evidence=_evidence(old, new, edit),
        fix=f"{test} to prove the new logic. If it needs no test, {accept}."
        if after
        else f"Restore it, or {accept}.",
        # An `ack` rests on the present content alone, whatever the base.
        basis=(
            side.path,
            side.rules[at].paragraph,
            "present" if after else "gone",
            marks[1] or marks[0],
            *route,
        ),
        why="A COBOL rule changed, and no test that cites it did.",
    )


def _route_in_words(route: Rerouted) -> tuple[str, tuple[str, ...]]:
    """What happened, and what an `ack` of it rests on."""
    caller, target = route.site.caller, route.site.target
    if route.dropped:
        how = f"performs {target} less often" if route.times else f"no longer performs {target}"
    else:
        how = f"now performs {target}" + (f" {route.times} times" if route.times > 1 else "")
    return f"runs {'less' if route.dropped else 'more'} often: {caller} {how}", (
        caller,
        target,
        str(route.times),
    )


def _before_and_after(before: Logic | None, after: Logic | None) -> list[str]:
    if not (before and after):
        return [
            f"{label}: {rule.statement}" for label, rule in (("Before", before), ("After", after)) if rule
        ]
    sides = ("Before", before, _differences(before, after)), ("After", after, _differences(after, before))
    if before.statement != after.statement:
        return [f"{label}: {rule.statement[:-1]}{more and f' ({more})'}." for label, rule, more in sides]
    differs = any(more for _, _, more in sides)
    told = [f"{label}: {more or 'not so'}." for label, _, more in sides if differs]
    return [*told, f"The rule: {after.statement}"]


def _differences(rule: Logic, other: Logic) -> str:
    """What differs from the other side, and is not in the rule's sentence."""
    theirs = {logic for _, logic in other.steps} | {basis.logic for basis in other.bases}
    extra = [
        words
        for words, logic in rule.steps
        if logic not in theirs and words.removeprefix("otherwise ") not in rule.statement
    ]
    extra += [
        basis.words for basis in rule.bases if basis.logic not in theirs and rule.mark.core == other.mark.core
    ]
    if rule.mark.own == other.mark.own and rule.when != other.when and rule.when not in rule.statement:
        extra.append(f"it runs when {rule.when}")
    if rule.mark.core != other.mark.core and rule.statement == other.statement:
        extra.append(f"the code is `{rule.quote}`")
    more = [f"{len(extra) - _SHOWN} more differences"] if len(extra) > _SHOWN else []
    return "; ".join(extra[:_SHOWN] + more)


def _evidence(old: _Side, new: _Side, edit: Edit) -> list[Evidence]:
    if edit.new is None:
        assert edit.old is not None
        return old.quote(edit.old, "before the change")
    evidence = new.quote(edit.new, "")
    if edit.old is None:
        return evidence
    if edit.route:
        site, side = edit.route.site, old if edit.route.dropped else new
        note = "before the change" if edit.route.dropped else "new"
        return [*evidence, Evidence(side.path, site.line, f"PERFORM {site.target}", note=note)]
    before, after = old.rules[edit.old], new.rules[edit.new]
    if before.quote.split() != after.quote.split():
        evidence += old.quote(edit.old, "before the change")[:1]
    if before.mark.core == after.mark.core:
        known = {basis.logic for basis in before.bases}
        changed = [basis for basis in after.bases if basis.logic not in known][:_SHOWN]
        evidence += [
            Evidence(new.file(each.member), each.line, each.quote, each.quote, "it rests on this")
            for each in changed
        ]
    return evidence


def _program_gone(old: _Side) -> Finding:
    name, count = old.name(0), len(old.rules)
    return found(
        "drift",
        "review",
        f"program {old.stated.program} is no longer read, and its {count} rule{'s' * (count > 1)} with it",
        rule=name,
        evidence=[Evidence(old.path, old.rules[0].line, old.rules[0].statement, note="before the change")],
        fix=f'Restore it, or run `ruleward ack {name} --why "..."`.',
        basis=(old.path, "gone"),
        why="A COBOL program was deleted, excluded, or is no longer a program.",
    )
