"""Findings as SARIF 2.1.0, with what GitHub code scanning requires."""

import re
from urllib.parse import quote

from ruleward import __version__
from ruleward.model.categories import CATEGORIES
from ruleward.model.findings import Evidence, Finding
from ruleward.model.verdict import Report
from ruleward.model.words import clip
from ruleward.report.markup import unmention
from ruleward.report.plain import counted, printable, to_json
from ruleward.report.wording import by_urgency, fingerprinted

_SCHEMA = "https://docs.oasis-open.org/sarif/sarif/v2.1.0/errata01/os/schemas/sarif-schema-2.1.0.json"
_LEVELS = {"blocker": "error", "review": "warning", "warning": "warning", "info": "note"}
# GitHub refuses a whole file that is past its limits.
_MOST_RESULTS = 25_000
_MOST_RELATED = 100


def render(report: Report) -> str:
    findings = by_urgency(report.findings)[:_MOST_RESULTS]
    categories = sorted({finding.category for finding in findings})
    notes = list(report.notes)
    if left_out := len(report.findings) - len(findings):
        notes.append(f"{counted(left_out, 'finding')} left out: `--format json` has them all.")
    run = {
        "tool": {
            "driver": {"name": "Ruleward", "version": __version__, "rules": list(map(_rule, categories))}
        },
        "invocations": [
            {
                "executionSuccessful": True,
                "toolExecutionNotifications": [
                    {"level": "note", "message": _message(note)} for note in notes
                ],
            }
        ],
        "results": [
            _result(finding, fingerprint, categories.index(finding.category))
            for finding, fingerprint in fingerprinted(findings)
        ],
        "properties": {"verdict": report.verdict, "criticalGaps": report.critical_gaps},
    }
    return to_json({"$schema": _SCHEMA, "version": "2.1.0", "runs": [run]})


def _rule(category: str) -> dict[str, object]:
    about = CATEGORIES[category]
    return {
        "id": category,
        "shortDescription": {"text": about.why},
        "fullDescription": {"text": f"{about.why} {about.impact}"},
        "help": {"text": f"{about.impact} Run `ruleward explain {category}` for more."},
    }


def _result(finding: Finding, fingerprint: str, rule_index: int) -> dict[str, object]:
    return {
        "ruleId": finding.category,
        "ruleIndex": rule_index,
        "level": _LEVELS[finding.severity],
        "message": _message(f"{finding.finding.rstrip('.')}. Fix: {finding.mitigation}"),
        "locations": [_location(finding.path, finding.line)],
        "relatedLocations": [
            _related(number, item) for number, item in enumerate(finding.evidence[:_MOST_RELATED], 1)
        ],
        # GitHub reads no other key.
        "partialFingerprints": {"primaryLocationLineHash": fingerprint},
        "properties": {
            "severity": finding.severity,
            "rule": finding.rule,
            "inherited": finding.inherited,
            "confidence": finding.confidence,
        },
    }


def _related(number: int, item: Evidence) -> dict[str, object]:
    said = clip(item.quote.strip(), 600) + (item.note and f" ({item.note})")
    return {"id": number, **_location(item.path, item.line), "message": _message(said or item.path)}


def _location(path: str, line: int) -> dict[str, object]:
    uri, line = quote(path, errors="surrogateescape"), max(line, 1)
    return {
        "physicalLocation": {
            "artifactLocation": {"uri": uri, "uriBaseId": "%SRCROOT%"},
            "region": {"startLine": line, "startColumn": 1, "endLine": line},
        }
    }


def _message(text: str) -> dict[str, str]:
    """Even in SARIF's plain text, brackets make a link and braces a placeholder."""
    text = re.sub(r"[\\\[\]]", r"\\\g<0>", unmention(printable(text)))
    return {"text": text.replace("{", "{{").replace("}", "}}")}
