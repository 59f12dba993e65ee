"""Findings as a compiler would print them."""

from collections import Counter
from collections.abc import Iterator, Sequence

from ruleward.model.findings import Evidence, Finding
from ruleward.model.verdict import Report
from ruleward.report.plain import counted, printable

_COLOURS = {"blocker": "31", "review": "35", "warning": "33", "info": "36"}
_COLOURS |= {"BLOCKED": "31", "NEEDS_REVISION": "35", "APPROVED": "32"}
_WIDTH = 240  # characters of a quote
# How many findings of a severity are shown, unless all are asked for.
_SHOWN = {"blocker": 50, "review": 50, "warning": 20, "info": 5}


def render(report: Report, *, colour: bool = False, verbose: bool = False, brief: bool = False) -> str:
    """`brief` is for a hook: one line if it passes, and otherwise only what this change has to answer for."""
    if brief and report.verdict == "APPROVED":
        return summary(report, colour) + "\n"
    blocks = [_preamble(report)]
    for severity, most in _SHOWN.items():
        findings = sorted((f for f in report.findings if f.severity == severity), key=lambda f: f.inherited)
        shown = findings if verbose else findings[:most]
        if brief and severity in ("warning", "info"):
            shown = [finding for finding in shown if severity == "warning" and not finding.inherited]
        if severity == "info" and not verbose:
            blocks.append(
                [_one_line(finding, colour) for finding in shown] + _rest(findings[len(shown) :], brief)
            )
        else:
            blocks += [
                *(describe(finding, colour) for finding in shown),
                _rest(findings[len(shown) :], brief),
            ]
    blocks += [[printable(f"note: {note}") for note in report.notes], [summary(report, colour)]]
    return "\n\n".join("\n".join(block) for block in blocks if block) + "\n"


def summary(report: Report, colour: bool = False) -> str:
    count, tally = Counter(finding.severity for finding in report.findings), report.tally
    extras = [
        counted(len(report.acknowledged), "new acknowledgement") if report.acknowledged else "",
        f"{len(report.excuses)} excused" if report.excuses else "",
        "run `ruleward sync`"
        if any(finding.category == "unpinned-id" for finding in report.findings)
        else "",
    ]
    return (
        f"{_paint(report.verdict, report.verdict, colour)}  {counted(count['blocker'], 'blocker')}, "
        f"{count['review']:,} to review, {counted(count['warning'], 'warning')}   "
        f"{tally.covered:,} of {counted(tally.rules, 'rule')} covered, "
        + (f"P0 {tally.p0_covered:,} of {tally.p0:,}" if tally.p0 else "none is P0")
        + "".join(f", {extra}" for extra in extras if extra)
    )


def describe(finding: Finding, colour: bool = False) -> list[str]:
    width = max(len(str(item.line)) for item in finding.evidence) + 3
    lines = [_headline(finding, colour)]
    for item in finding.evidence:
        lines += map(printable, _span(item, width))
    return [*lines, printable(f"  fix: {finding.mitigation}")]


def _preamble(report: Report) -> list[str]:
    lines = [f"acknowledged[{ack.category}]: {ack.subject}: {ack.why}" for ack in report.acknowledged]
    for hint in report.excuses:
        lines.append(
            f"excused: {hint.rule} is {hint.priority}{hint.until and f' until {hint.until}'}: {hint.why}"
        )
    return list(map(printable, lines))


def _headline(finding: Finding, colour: bool) -> str:
    label = _paint(f"{finding.severity}[{finding.category}]", finding.severity, colour)
    return f"{label}: {printable(finding.finding)}{' (inherited)' * finding.inherited}"


def _one_line(finding: Finding, colour: bool) -> str:
    return f"{_headline(finding, colour)} {printable(f'at {finding.path}:{finding.line}')}"


def _rest(hidden: Sequence[Finding], brief: bool) -> list[str]:
    if not hidden or (brief and hidden[0].severity in ("warning", "info")):
        return []
    kinds = ", ".join(
        f"{n:,} {category}" for category, n in Counter(f.category for f in hidden).most_common()
    )
    return [
        f"... and more of severity {hidden[0].severity} ({kinds}); `ruleward check --verbose` shows them all"
    ]


def _span(item: Evidence, width: int) -> Iterator[str]:
    yield f"  --> {item.path}:{item.line}"
    first, *rest = item.quote.split("\n")
    quote, mark = printable(" ".join([first, *map(str.strip, rest)])).rstrip(), printable(item.mark).strip()
    if len(quote) > _WIDTH:
        start = max(0, min(quote.find(mark) - _WIDTH // 2 if mark else 0, len(quote) - _WIDTH))
        quote = "..." * bool(start) + quote[start : start + _WIDTH] + "..." * (start + _WIDTH < len(quote))
    yield f"{item.line:>{width}} | {quote}"
    gutter = f"{'':>{width}} | "
    if mark and mark in quote:
        yield f"{gutter}{' ' * quote.index(mark)}{'^' * len(mark)} {item.note}".rstrip()
    elif item.note:
        yield f"{gutter}^ {item.note}"


def _paint(text: str, name: str, colour: bool) -> str:
    return f"\x1b[1;{_COLOURS[name]}m{text}\x1b[0m" if colour else text
