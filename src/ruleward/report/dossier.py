"""What the three files of `ruleward report` are made from: each rule, joined to its findings and its owner."""

from collections.abc import Iterator, Sequence
from typing import Literal, NamedTuple

from ruleward.catalog.entries import live
from ruleward.catalog.semantics import semantics_of
from ruleward.catalog.view import View
from ruleward.checks.results.join import Outcomes
from ruleward.checks.semantics.unowned import owner_of
from ruleward.model.findings import Finding
from ruleward.model.rules import UNREADY, Rule
from ruleward.model.semantics import Workflow
from ruleward.model.settings import Layout
from ruleward.model.verdict import Catalog, Entry, Report
from ruleward.report.citing import Citing, Tests

MARKER = "<!-- @generated-by ruleward -->"  # the gate reads nothing from a file that has it

Standing = Literal["contradicted", "uncovered", "weak", "covered", "draft"]
STANDINGS: dict[Standing, str] = {
    "covered": "Covered",
    "weak": "Weakly covered",
    "contradicted": "Contradicted",
    "uncovered": "Not covered",
    "draft": "Draft",
}


class Profile(NamedTuple):
    entry: Entry
    standing: Standing
    findings: tuple[int, ...]  # positions in the report's findings
    owner: str
    tests: tuple[Citing, ...]


class Dossier(NamedTuple):
    report: Report
    profiles: tuple[Profile, ...]
    filtered: tuple[Rule, ...]
    workflows: tuple[Workflow, ...]
    timestamp: str


def assemble(
    report: Report,
    catalog: Catalog,
    view: View,
    scopes: Sequence[str],
    outcomes: Outcomes | None,
    timestamp: str,
) -> Dossier:
    tests = Tests(view, outcomes)
    semantics = {scope: semantics_of(view, scope) for scope in scopes}
    described = {scope for scope, found in semantics.items() if found.path}
    return Dossier(
        report,
        tuple(
            Profile(
                entry,
                _standing(entry, [report.findings[position] for position in positions]),
                positions,
                owner_of(view, entry.rule) if entry.rule.scope in described else "",
                tests.citing(entry.links),
            )
            for entry, positions in _with_findings(catalog.entries, report.findings, view.layout)
        ),
        tuple({(rule.source, rule.statement): rule for rule in catalog.filtered}.values()),
        tuple(
            flow._replace(owner=flow.owner or found.owner)
            for found in semantics.values()
            for flow in found.workflows
        ),
        timestamp,
    )


def rewording(rule: Rule) -> str:
    """What to do about a sentence that was set aside."""
    if rule.filtered == UNREADY:
        return (
            "Its document is not ready to be gated: the `unready-prd` finding names the phrases to replace."
        )
    return f"{rule.filtered[0].upper()}{rule.filtered[1:].rstrip('.')}."


def _with_findings(
    entries: Sequence[Entry], findings: Sequence[Finding], layout: Layout
) -> Iterator[tuple[Entry, tuple[int, ...]]]:
    """A finding on a parent or on a whole sentence is one on each part. Two parts of a monorepo may share ids."""
    about: dict[tuple[str, str | None], list[int]] = {}
    for position, finding in enumerate(findings):
        if finding.category != "orphan":
            about.setdefault((layout.scope_of(finding.path), finding.rule), []).append(position)
    for entry in entries:
        rule = entry.rule
        names = {rule.id, rule.parent, rule.item, *rule.aliases}
        yield (
            entry,
            tuple(sorted(position for name in names for position in about.get((rule.scope, name), ()))),
        )


def _standing(entry: Entry, findings: Sequence[Finding]) -> Standing:
    categories = {finding.category for finding in findings}
    if not entry.rule.gated:
        return "draft"
    if "contradicted" in categories:
        return "contradicted"
    if "uncovered" in categories or not live(entry):
        return "uncovered"
    return "weak" if "weak" in categories else "covered"
