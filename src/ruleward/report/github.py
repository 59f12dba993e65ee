"""Findings as the workflow commands of GitHub Actions."""

from collections import Counter
from collections.abc import Iterable

from ruleward.model.findings import Finding
from ruleward.model.verdict import Report
from ruleward.report.plain import printable
from ruleward.report.wording import by_urgency, explanation, title, totals

# Of each level, in one step. The steps of a composite action count as one.
SHOWN_PER_LEVEL = 10
_LEVELS = {"blocker": "error", "review": "warning", "warning": "warning", "info": "notice"}


def render(report: Report) -> str:
    """Every finding: GitHub marks the first ten of each level, and the log keeps the rest."""
    notes = "".join(f"note: {printable(note)}\n" for note in report.notes)
    return (
        "".join(map(annotation, by_urgency(report.findings))) + f"{notes}{report.verdict}  {totals(report)}\n"
    )


def within_caps(findings: Iterable[Finding], spare_warnings: int = 0) -> list[Finding]:
    """The findings that GitHub has room to mark, most urgent first."""
    used = Counter(warning=spare_warnings)
    kept = []
    for finding in by_urgency(findings):
        used[_LEVELS[finding.severity]] += 1
        if used[_LEVELS[finding.severity]] <= SHOWN_PER_LEVEL:
            kept.append(finding)
    return kept


def annotation(finding: Finding) -> str:
    place = {"file": finding.path, "line": str(max(finding.line, 1))} if finding.path else {}
    return command(_LEVELS[finding.severity], explanation(finding), **place, title=title(finding))


def command(name: str, message: str, **properties: str) -> str:
    listed = ",".join(
        f"{key}={_escape(value).replace(':', '%3A').replace(',', '%2C')}" for key, value in properties.items()
    )
    return f"::{name}{' ' if listed else ''}{listed}::{_escape(message)}\n"


def _escape(text: str) -> str:
    """The runner reads a line that starts with `::` as that one command, so only line ends could leak."""
    lines = text.replace("%", "%25").replace("\r", "%0D").split("\n")
    return "%0A".join(map(printable, lines))
