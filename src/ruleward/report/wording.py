"""What the formats for code forges all say about a report and a finding."""

from collections import Counter
from collections.abc import Iterable, Iterator

from ruleward.model.digest import digest
from ruleward.model.findings import SEVERITIES, Evidence, Finding
from ruleward.model.verdict import Report
from ruleward.model.words import clip
from ruleward.report.plain import counted, printable


def totals(report: Report) -> str:
    count, tally = Counter(finding.severity for finding in report.findings), report.tally
    return (
        f"{counted(count['blocker'], 'blocker')}, {count['review']:,} to review, "
        f"{counted(count['warning'], 'warning')}; {tally.covered:,} of {counted(tally.rules, 'rule')} covered"
        + (f", P0 {tally.p0_covered:,} of {tally.p0:,}" if tally.p0 else "")
    )


def by_urgency(findings: Iterable[Finding]) -> list[Finding]:
    """Where only some fit: the most severe first, and among those what the change itself brought."""
    return sorted(findings, key=lambda finding: (SEVERITIES.index(finding.severity), finding.inherited))


def title(finding: Finding) -> str:
    return clip(printable(f"{finding.severity}[{finding.category}] {finding.rule or ''}").strip(), 200)


def explanation(finding: Finding) -> str:
    """The message, the fix and the proof as plain lines, within the runner's 4,096 characters."""
    lines = [
        clip(finding.finding, 700) + (" (inherited)" if finding.inherited else ""),
        f"fix: {clip(finding.mitigation, 1000)}",
        *(
            clip(f"{item.path}:{item.line}: {item.quote.strip()}", 400)
            + clip(item.note and f" ({item.note})", 150)
            for item in finding.evidence[:4]
            if item.quote.strip()
        ),
    ]
    return clip("\n".join(map(printable, lines)), 4000)


def quotes_base(item: Evidence) -> bool:
    """Checks say so in the note. The line is then the base's, and means nothing in the change."""
    return item.note.startswith("before the change")


def fingerprinted(findings: Iterable[Finding]) -> Iterator[tuple[Finding, str]]:
    """Fingerprints that survive a move to another line, and that differ, since a forge folds equal ones."""
    seen: Counter[str] = Counter()
    for finding in findings:
        name = digest(finding.fingerprint, finding.path)
        seen[name] += 1
        yield finding, f"{name}:{seen[name]}"
