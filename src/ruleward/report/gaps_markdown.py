"""`semantic-gaps.md`: the verdict, and every finding with its evidence and its fix."""

from collections import Counter
from collections.abc import Iterator, Sequence

from ruleward.model.categories import CATEGORIES
from ruleward.model.findings import Evidence, Finding
from ruleward.model.verdict import Report
from ruleward.report.dossier import MARKER, Dossier
from ruleward.report.markup import code, escape, prose

TITLE = "# Semantic Gap Report"

_COVERAGE = ("weak", "orphan", "uncovered")


def render(dossier: Dossier) -> str:
    report = dossier.report
    blockers = [finding for finding in report.findings if finding.severity == "blocker"]
    reviews = [finding for finding in report.findings if finding.severity == "review"]
    rest = [finding for finding in report.findings if finding.severity in ("warning", "info")]
    coverage = [finding for finding in rest if finding.category in _COVERAGE]
    others = [finding for finding in rest if finding.category not in _COVERAGE]
    lines = [
        f"{TITLE} — {dossier.timestamp}",
        "",
        MARKER,
        *_summary(report, blockers),
        *_acknowledged(report),
        *excuses(report),
        *_section("Critical Gaps (gate-blocking)", blockers),
        *(_section("Needs Review", reviews) if reviews else ()),
        *_section("Weak / Orphan / Uncovered (non-blocking)", coverage),
        *(_section("Other Findings (non-blocking)", others) if others else ()),
    ]
    return "\n".join(lines) + "\n"


def excuses(report: Report) -> Iterator[str]:
    if report.excuses:
        yield from (
            "",
            "## Excused",
            "| rule | priority | why | until |",
            "|------|----------|-----|-------|",
        )
    for hint in report.excuses:
        yield f"| {escape(hint.rule)} | {hint.priority} | {escape(hint.why)} | {hint.until or 'no end date'} |"


def location(path: str, line: int) -> str:
    return escape(f"{path}:{line}")


def _summary(report: Report, blockers: Sequence[Finding]) -> Iterator[str]:
    count, tally = Counter(finding.category for finding in report.findings), report.tally
    # Each counts rules, as criticalGaps does, so that the two add up to it.
    contradicted = len({finding.rule for finding in blockers if finding.category == "contradicted"})
    yield from ("", "## Summary", f"- Verdict: {report.verdict}", f"- criticalGaps: {report.critical_gaps}")
    yield f"- uncovered P0: {report.critical_gaps - contradicted}  |  contradicted: {contradicted}"
    yield f"- weak: {count['weak']}  |  orphan: {count['orphan']}"
    yield f"- Covered: {tally.covered} of {tally.rules}  |  P0 covered: {tally.p0_covered} of {tally.p0}"
    yield from (f"- Note: {prose(note)}" for note in report.notes)


def _acknowledged(report: Report) -> Iterator[str]:
    if report.acknowledged:
        yield from ("", "## Acknowledged in This Change")
    for entry in report.acknowledged:
        yield f"- {code(entry.category)} for {escape(entry.subject)}: {escape(entry.why)}"


def _section(title: str, findings: Sequence[Finding]) -> Iterator[str]:
    yield from ("", f"## {title}")
    if not findings:
        yield "None."
    for category in dict.fromkeys((*_COVERAGE, *CATEGORIES)):
        if group := [finding for finding in findings if finding.category == category]:
            yield from ("", f"### {category} ({len(group)})")
            yield from (line for finding in group for line in _finding(finding))


def _finding(finding: Finding) -> Iterator[str]:
    subject = escape(finding.rule or finding.path)
    yield from ("", f"#### {finding.severity}: {subject}{' (inherited)' * finding.inherited}")
    yield f"- **finding**: {prose(finding.finding)}"
    yield f"- **why**: {subject}, {code(finding.category)}. {prose(finding.why)}"
    yield f"- **impact**: {prose(finding.impact)}"
    yield f"- **confidence**: {finding.confidence:g}"
    yield f"- **evidence**: {'; '.join(map(_evidence, finding.evidence))}"
    yield f"- **mitigation**: {prose(finding.mitigation)}"


def _evidence(item: Evidence) -> str:
    parts = (location(item.path, item.line), code(item.quote), item.note and f"({prose(item.note)})")
    return " ".join(filter(None, parts))
