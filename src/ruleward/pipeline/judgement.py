"""Gathers the findings of a run into its report."""

from collections.abc import Iterator, Sequence

from ruleward.catalog.tables import ACKS, NOTES, RULES
from ruleward.catalog.tally import tally
from ruleward.catalog.view import Change, View
from ruleward.checks import verdict
from ruleward.checks.inputs import untracked_inputs
from ruleward.model.findings import Finding
from ruleward.model.ids import is_called
from ruleward.model.lock import LOCK_NAME
from ruleward.model.settings import Layout
from ruleward.model.verdict import Acknowledgement, Report, RuleChange
from ruleward.pipeline.advance import CHANGE_CHECKS, advance
from ruleward.pipeline.preconditions import findings_of, require_catalog, require_something_to_gate, scopes_in
from ruleward.pipeline.request import Request, Target
from ruleward.pipeline.suggestions import suggested
from ruleward.repo.config import CONFIG_NAME, VIBEFLOW_INPUTS
from ruleward.repo.facts import load
from ruleward.repo.snapshots import Delta

NOTHING_IS_P0 = (
    "No rule is P0, so a missing test cannot block yet. Tag a rule `(P0)`, give it a hint under `priorities`, "
    "or set `domain` in ruleward.yaml."
)


def judge(request: Request, target: Target, change: Change) -> Report:
    head = change.head
    scopes = scopes_in(head, target)
    findings = findings_of(head)
    require_catalog(head, target, findings)
    if target.untracked is not None:
        inputs = [scope + name for scope in scopes for name in (CONFIG_NAME, LOCK_NAME, *VIBEFLOW_INPUTS)]
        findings += untracked_inputs(head, target.git.root, inputs, set(target.untracked))
    layout = head.layout
    accepted = _accepted(change, scopes)
    if request.judges_change:
        findings, layout = _with_change(change, findings, accepted)
    part = layout.scope_of(target.folder)
    require_something_to_gate(head, scopes, findings)
    findings = _standing(findings, part, accepted)
    totals = tally(head, scopes)
    notes = [note for scope in scopes for note in dict.fromkeys(head.get(NOTES, scope))]
    if request.junit:
        from ruleward.pipeline.results import with_results

        from_results, totals, remarks = with_results(request, head, scopes, findings, totals)
        findings += _standing(from_results, part, accepted)
        notes += remarks
    marked = verdict.mark_inherited(findings, _inheritable(change, target))
    findings = verdict.ratchet(marked, layout) if request.judges_change else verdict.in_order(findings)
    notes += _budget_notes(findings, layout)
    notes += [] if request.judges_change else _ratchet_notes(marked, layout)
    notes += [NOTHING_IS_P0] if totals.rules and not totals.p0 else []
    return Report(
        verdict=verdict.decide(findings, layout),
        critical_gaps=verdict.critical_gaps(findings),
        findings=tuple(suggested(head, findings, request.judges_change)),
        tally=totals,
        changes=_rule_changes(change, part) if request.judges_change else (),
        acknowledged=_new_acknowledgements(change, scopes) if request.judges_change else (),
        excuses=tuple(hint for scope in scopes for hint in layout.settings(scope).hints if hint.why),
        notes=tuple(notes),
    )


def _with_change(change: Change, findings: list[Finding], accepted: set[str]) -> tuple[list[Finding], Layout]:
    """Adds what only a change can show, and holds it to the base's gate wherever it loosens that."""
    touched, layout = change.head.changed, change.head.layout
    for check in CHANGE_CHECKS:
        if any(table in touched for table in check.over):
            findings += load(check.function)(change)
    if RULES.name in touched:
        from ruleward.checks.gate_weakened import weakened_rules

        weakenings = list(weakened_rules(change))
        held = {f.fingerprint: f for w in weakenings if w.finding.fingerprint not in accepted for f in w.held}
        kept = [finding for finding in findings if finding.fingerprint not in held] if held else findings
        findings = [*kept, *held.values(), *(weakening.finding for weakening in weakenings)]
    if layout != change.base.layout:
        from ruleward.checks.config_loosened import loosened_settings

        loosenings = list(loosened_settings(change))
        findings += [loosening.finding for loosening in loosenings]
        strict = {
            scope: settings for scope, finding, settings in loosenings if finding.fingerprint not in accepted
        }
        layout = layout._replace(
            scopes=tuple((scope, strict.get(scope, own)) for scope, own in layout.scopes)
        )
    return findings, layout


def _inheritable(change: Change, target: Target) -> list[Finding]:
    """The base is read on today's date too, so an excuse that has ended would look like old debt for ever."""
    ended = [hint.rule for _, settings in change.head.layout.scopes for hint in settings.expired]
    return [
        finding
        for finding in findings_of(_as_adopted(change, target))
        if not (
            finding.category == "uncovered" and any(is_called(finding.rule or "", name) for name in ended)
        )
    ]


def _as_adopted(change: Change, target: Target) -> View:
    """The base, read with any first config that turns the ratchet on: what its settings bring to light is old."""
    base, head = change
    first: Delta = {
        source.path: source.oid
        for _, settings in head.layout.scopes
        if settings.inherited == "warn"
        and (source := head.source(settings.path))
        and not base.source(source.path)
    }
    if not first:
        return base
    adopted = View(base, base.facts)
    advance(adopted, first, target.paths)
    return adopted


def _standing(findings: Sequence[Finding], part: str, accepted: set[str]) -> list[Finding]:
    return [
        finding
        for finding in findings
        if finding.path.startswith(part)
        and not (finding.severity == "review" and finding.fingerprint in accepted)
    ]


def _accepted(change: Change, scopes: Sequence[str]) -> set[str]:
    """An old acknowledgement does not let a rule be weakened a second time."""
    standing = (
        ack for scope in scopes for ack in change.head.get(ACKS, scope) if ack.category != "gate-weakened"
    )
    return {ack.fingerprint for ack in (*standing, *_new_acknowledgements(change, scopes))}


def _new_acknowledgements(change: Change, scopes: Sequence[str]) -> tuple[Acknowledgement, ...]:
    return tuple(
        ack
        for scope in scopes
        for ack in change.head.get(ACKS, scope)
        if ack not in change.base.get(ACKS, scope)
    )


def _rule_changes(change: Change, part: str) -> tuple[RuleChange, ...]:
    if RULES.name not in change.head.changed:
        return ()
    from ruleward.catalog.changes import rule_changes

    return tuple(
        pair for pair in rule_changes(change) if any(r and r.source.path.startswith(part) for r in pair)
    )


def _budget_notes(findings: Sequence[Finding], layout: Layout) -> Iterator[str]:
    for scope, spent in verdict.overspent(findings, layout).items():
        tolerance = layout.settings(scope).risk_tolerance
        where = f" in {scope}" if scope else ""
        allowed = verdict.BUDGETS[tolerance]
        yield f"Weak and orphan findings{where}: {spent}, and risk_tolerance {tolerance} allows {allowed}."


def _ratchet_notes(marked: Sequence[Finding], layout: Layout) -> Iterator[str]:
    old = [finding for finding in marked if finding.inherited and finding.severity in ("blocker", "review")]
    if old:
        subject = f"HEAD has {len(old)} of the findings that block or need review, too."
        if all(layout.settings(finding.path).inherited == "warn" for finding in old):
            yield f"{subject} The ratchet (`inherited: warn`) lets a commit or pull request through with those."
        else:
            yield f"{subject} With `inherited: warn` in ruleward.yaml, the ratchet would let a change through."
