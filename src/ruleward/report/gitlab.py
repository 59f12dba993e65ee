"""Findings as a GitLab Code Quality report."""

from ruleward.model.verdict import Report
from ruleward.report.markup import unmention
from ruleward.report.plain import printable, to_json
from ruleward.report.wording import fingerprinted

_SEVERITIES = {"blocker": "blocker", "review": "major", "warning": "minor", "info": "info"}


def render(report: Report) -> str:
    return to_json(
        [
            {
                "description": unmention(
                    printable(f"{finding.finding.rstrip('.')}. Fix: {finding.mitigation}")
                ),
                "check_name": f"ruleward/{finding.category}",
                "fingerprint": fingerprint,
                "severity": _SEVERITIES[finding.severity],
                "location": {"path": finding.path, "lines": {"begin": max(finding.line, 1)}},
            }
            for finding, fingerprint in fingerprinted(report.findings)
        ]
    )
