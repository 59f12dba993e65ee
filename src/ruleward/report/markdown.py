"""The report as Markdown, for a pull request comment or a job summary."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

from ruleward.model.errors import CannotCheck
from ruleward.model.findings import Finding
from ruleward.model.verdict import Report, RuleChange
from ruleward.model.words import clip
from ruleward.report.markup import code, escape, prose
from ruleward.report.plain import counted
from ruleward.report.wording import by_urgency, quotes_base, totals

Link = Callable[[str, int, bool], str]  # Markdown for a path, a line, and whether they are the base's

_LONGEST_TEXT = 600
_MOST_QUOTES = 4
_FRAME_BYTES = 400  # kept for a section's heading and its "more" line
# Each severity's heading, and whether it starts folded.
_HEADINGS = {
    "blocker": ("Blockers", False),
    "review": ("To review", False),
    "warning": ("Warnings", True),
    "info": ("For information", True),
}


class Room(NamedTuple):
    """How much fits, and where the reader finds the rest."""

    size: int  # in bytes of UTF-8
    entries: int  # in each section
    rest: str


class _Section(NamedTuple):
    heading: str
    entries: list[str]
    folded: bool = False


def render(report: Report, link: Link | None = None, room: Room | None = None) -> str:
    top = f"## Ruleward: {report.verdict}\n\n{totals(report)}\n"
    sections = [section for section in _sections(report, link or _place) if section.entries]
    shown = [len(section.entries) for section in sections]
    if room:
        shown = _share(sections, room.size - len(top) - _FRAME_BYTES * len(sections), room.entries)
    rest = room.rest if room else ""
    return top + "".join(_show(section, count, rest) for section, count in zip(sections, shown, strict=True))


def render_error(error: CannotCheck) -> str:
    place = f"{code(clip(error.path, _LONGEST_TEXT) + (f':{error.line}' if error.line else ''))}: "
    return (
        f"## Ruleward: could not check\n\n{place if error.path else ''}{prose(clip(error.cause, 2000))}\n\n"
        f"**Fix:** {_text(error.fix)}\n"
    )


def _sections(report: Report, link: Link) -> list[_Section]:
    findings = by_urgency(report.findings)
    loosening = [
        f"- **Acknowledged:** {code(ack.category)} on {_name(ack.subject)}: {_text(ack.why)}\n"
        for ack in report.acknowledged
    ]
    loosening += [_finding(finding, link) for finding in findings if finding.category == "gate-weakened"]
    excuses = [
        f"- {_name(hint.rule)} counts as {hint.priority} until {escape(hint.until)}: {_text(hint.why)}\n"
        for hint in report.excuses
    ]
    findings = [finding for finding in findings if finding.category != "gate-weakened"]
    blockers, review, warnings, info = (
        _Section(heading, [_finding(each, link) for each in findings if each.severity == severity], folded)
        for severity, (heading, folded) in _HEADINGS.items()
    )
    added = [change for change in report.changes if not change.before]
    changed = [change for change in report.changes if change.before and change.after]
    removed = [change for change in report.changes if not change.after]
    return [
        _Section("This change loosens the gate", loosening),
        _Section("Excused rules", excuses),
        blockers,
        review,
        _Section("Rules removed", [_change(change, link) for change in removed]),
        _Section("Rules changed", [_change(change, link) for change in changed]),
        _Section("Rules added", [_change(change, link) for change in added], len(added) > 10),
        _Section("Notes", [f"- {_text(note)}\n" for note in report.notes]),
        warnings,
        info,
    ]


def _finding(finding: Finding, link: Link) -> str:
    label = f"{finding.category}, inherited" if finding.inherited else finding.category
    lines = [f"- **{label}:** {_text(finding.finding)}"]
    quotes = list(dict.fromkeys(item._replace(mark="") for item in finding.evidence))
    for item in quotes[:_MOST_QUOTES]:
        place = link(item.path, item.line, quotes_base(item))
        lines.append(
            "  - " + " ".join(filter(None, [place, _name(item.quote), item.note and f"({_text(item.note)})"]))
        )
    if len(quotes) > _MOST_QUOTES:
        lines.append(f"  - and {counted(len(quotes) - _MOST_QUOTES, 'more place')}")
    return "\n".join([*lines, f"  - **Fix:** {_text(finding.mitigation)}\n"])


def _change(change: RuleChange, link: Link) -> str:
    before, after = change
    if before and after:
        moves = [(before.id, after.id), (before.priority, after.priority), (before.state, after.state)]
        moved = "".join(
            f", {escape(clip(old, 80))} → {escape(clip(new, 80))}" for old, new in moves if old != new
        )
        entry = f"- {_name(after.id)} at {link(after.source.path, after.source.line, False)}{moved}\n"
        if before.statement == after.statement:
            return entry
        return f"{entry}  - was: {_text(before.statement)}\n  - now: {_text(after.statement)}\n"
    rule = before or after
    assert rule
    place = link(rule.source.path, rule.source.line, not after)
    return f"- {_name(rule.id)} ({rule.priority}) at {place}: {_text(rule.statement)}\n"


def _share(sections: Sequence[_Section], size: int, most: int) -> list[int]:
    """How many entries of each section fit. Each gets a few before the first takes what is left."""
    shown = [0] * len(sections)
    for turn in (1, 5, most):
        for index, section in enumerate(sections):
            for entry in section.entries[shown[index] : min(turn, most)]:
                if (cost := len(entry.encode())) > size:
                    break
                size -= cost
                shown[index] += 1
    return shown


def _show(section: _Section, count: int, rest: str) -> str:
    heading, body = f"{section.heading} ({len(section.entries):,})", "".join(section.entries[:count])
    if count < len(section.entries):
        body += f"- and {len(section.entries) - count:,} more, {rest}\n"
    if section.folded:
        return f"\n<details><summary>{heading}</summary>\n\n{body}\n</details>\n"
    return f"\n### {heading}\n\n{body}"


def _place(path: str, line: int, _in_base: bool) -> str:
    return code(f"{path}:{line}" if line else path)


def _name(text: str) -> str:
    return code(clip(text.strip(), _LONGEST_TEXT))


def _text(text: str) -> str:
    return prose(clip(text, _LONGEST_TEXT))
