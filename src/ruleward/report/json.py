"""`check --format json`. Fields are only ever added."""

from ruleward.model.findings import Finding
from ruleward.model.rules import Rule
from ruleward.model.verdict import Report
from ruleward.report.plain import to_json

SCHEMA_VERSION = "1.0"


def render(report: Report) -> str:
    tally = report.tally
    return to_json(
        {
            "schemaVersion": SCHEMA_VERSION,
            "verdict": report.verdict,
            "criticalGaps": report.critical_gaps,
            "summary": {
                "rules": tally.rules,
                "covered": tally.covered,
                "p0": tally.p0,
                "p0Covered": tally.p0_covered,
            },
            "acknowledged": [ack._asdict() for ack in report.acknowledged],
            "excused": [
                {"rule": hint.rule, "priority": hint.priority, "why": hint.why, "until": hint.until or None}
                for hint in report.excuses
            ],
            "findings": list(map(finding_fields, report.findings)),
            "changes": [
                {"before": _brief(before), "after": _brief(after)} for before, after in report.changes
            ],
            "notes": report.notes,
        }
    )


def finding_fields(finding: Finding) -> dict[str, object]:
    return {
        "category": finding.category,
        "severity": finding.severity,
        "rule": finding.rule,
        "inherited": finding.inherited,
        "path": finding.path,
        "line": finding.line,
        "finding": finding.finding,
        "why": finding.why,
        "impact": finding.impact,
        "confidence": finding.confidence,
        "evidence": [
            {"path": item.path, "line": item.line, "quote": item.quote}
            | ({"note": item.note} if item.note else {})
            for item in finding.evidence
        ],
        "mitigation": finding.mitigation,
        "fingerprint": finding.fingerprint,
    }


def _brief(rule: Rule | None) -> dict[str, object] | None:
    if rule is None:
        return None
    place = {"path": rule.source.path, "line": rule.source.line}
    return {
        "id": rule.id,
        "priority": rule.priority,
        "gated": rule.gated,
        "statement": rule.statement,
    } | place
