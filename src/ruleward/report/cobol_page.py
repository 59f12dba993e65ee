"""`business-rules.md`: as much of a program as a reviewer can take in, the weightiest rules first."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from ruleward.model.cobol import PAGE_LINES, LiftedRule, Program
from ruleward.report.cobol_json import RULES_FILE, Origin
from ruleward.report.markup import code, escape
from ruleward.report.plain import counted

_HEADINGS = ("## Decisions and calculations", "## Other rules")
_GENERATED = "<!-- @generated-by ruleward -->"  # so that the gate does not read the page as requirements
_MOST_ROWS = 24
_MOST_WARNINGS = 8
_SNIPPET_WIDTH = 120
_COUNTING = re.compile(r"\S+ = (?:\S+ [+-] 1|(?:[\d.]+|ZERO)(?: \+ (?:[\d.]+|ZERO))?)|(\S+) = \1 - \1")
_COMPARES_AMOUNTS = re.compile(r" [<>]=? ")


class _Entry(NamedTuple):
    """A rule with any inside it that read the same, or the arms of one EVALUATE."""

    position: int
    rules: list[LiftedRule]

    @property
    def plumbing(self) -> bool:
        return all(rule.role == "plumbing" for rule in self.rules)

    @property
    def size(self) -> int:
        return min(len(self.rules), _MOST_ROWS + 1) + 6 if self.rules[0].row else 2


def render_page(program: Program, origin: Origin, warnings: Sequence[str]) -> str:
    closing = ["", "## Warnings", "", *(_warnings(warnings) or ["None."])]
    chosen = _choose(program.rules, PAGE_LINES - 4 - len(closing))
    body: list[str] = []
    for plumbing, heading in enumerate(_HEADINGS):
        paragraph = None
        for entry in (entry for entry in chosen if entry.plumbing == plumbing):
            first = entry.rules[0]
            body += [] if paragraph else ["", heading]
            body += [] if first.paragraph == paragraph else ["", f"### {escape(first.paragraph)}", ""]
            paragraph = first.paragraph
            body += _table(entry.rules, origin) if first.row else _item(entry.rules, origin)
    shown = sum(min(len(entry.rules), _MOST_ROWS) for entry in chosen)
    title = f"# {escape(program.name or origin.path)}: business rules, from [{RULES_FILE}]({RULES_FILE})"
    lines = [title, _GENERATED, "", _overview(program, origin, shown), *body, *closing]
    return "".join(f"{line}\n" for before, line in zip([".", *lines], lines, strict=False) if line or before)


def _overview(program: Program, origin: Origin, shown: int) -> str:
    roles, total = Counter(rule.role for rule in program.rules), len(program.rules)
    text = (
        f"{code(origin.path)} has {counted(total, 'rule')}, among them "
        f"{counted(roles['decision'], 'decision')} and {counted(roles['calculation'], 'calculation')}."
    )
    rest = total - shown
    return (
        f"{text} {counted(rest, 'rule')} {'is' if rest == 1 else 'are'} only in the JSON." if rest else text
    )


def _choose(rules: Sequence[LiftedRule], room: int) -> list[_Entry]:
    entries: dict[object, _Entry] = {}
    # Plumbing that is no arm of a table competes for the page only while there is room left for it.
    spare = room - sum(rule.role != "plumbing" for rule in rules)
    alone: dict[str | None, _Entry] = {}  # by id, the entries that are no table
    for position, rule in enumerate(rules):
        outer = alone.get(rule.parent)
        if outer and not rule.row and _echoes(rule, outer.rules[0]):
            outer.rules.append(rule)
            continue
        if spare < 0 and rule.role == "plumbing" and not rule.row:
            continue
        key = (rule.group, rule.row.subjects, rule.parent) if rule.row else position
        entries.setdefault(key, _Entry(position, [])).rules.append(rule)
        if not rule.row:
            alone[rule.id] = entries[key]
    calculating = {rule.parent for rule in rules if rule.role == "calculation" and _weight(rule, set()) < 3}
    chosen: list[_Entry] = []
    headings: set[object] = set()
    for entry in sorted(entries.values(), key=lambda each: min(_weight(r, calculating) for r in each.rules)):
        if room < 2:
            break
        needs = {entry.plumbing: 2, (entry.plumbing, entry.rules[0].paragraph): 3}
        size = entry.size + sum(lines for heading, lines in needs.items() if heading not in headings)
        if size <= room:
            chosen.append(entry)
            headings.update(needs)
            room -= size
    return sorted(chosen)


def _echoes(rule: LiftedRule, outer: LiftedRule) -> bool:
    """The only statement of an IF or a phrase has the same sentence as it."""
    return rule.statement == outer.statement and rule.role != "decision"


def _weight(rule: LiftedRule, calculating: set[str | None]) -> int:
    """Lower comes first."""
    expression, arm = rule.expression or "", rule.trigger.arm.rpartition("&&")[2] if rule.trigger else ""
    if rule.role == "calculation":
        weight = (
            0 if " * " in expression or " / " in expression else 5 if _COUNTING.fullmatch(expression) else 2
        )
    elif rule.role == "decision":
        weight = 1 if rule.id in calculating else 2 if rule.row or _COMPARES_AMOUNTS.search(arm) else 3
    else:
        weight = 4 if rule.role == "setting" else 8 if rule.type == "MAPPING" else 7
    return weight if rule.reachable else max(weight, 6)


def _item(rules: list[LiftedRule], origin: Origin) -> list[str]:
    rule = rules[0]
    names = " and ".join(f"**{each.id}** ({_about(each, origin)})" for each in rules)
    snippet = "<br>".join(code(" ".join(line.split())[:_SNIPPET_WIDTH]) for line in rule.code)
    return [f"- {names}: {escape(rule.statement)}", f"  <br>{snippet}"]


def _table(arms: list[LiftedRule], origin: Origin) -> Iterator[str]:
    first = arms[0]
    assert first.row and first.trigger
    within = f", when {escape(first.row.context)}" if first.row.context else ""
    yield from ("", f"{code(first.trigger.head)}{within}. The first row that matches applies.", "")
    yield _cells("Rule", *map(escape, first.row.subjects), "Then", "Source")
    yield _cells(*["---"] * (len(first.row.subjects) + 3))
    # The last row stays, since it may be the default.
    for arm in arms if len(arms) <= _MOST_ROWS else [*arms[: _MOST_ROWS - 1], None, arms[-1]]:
        if arm and arm.row:
            source = f"{code(arm.code[0][:_SNIPPET_WIDTH], cell=True)} ({_about(arm, origin)})"
            yield _cells(arm.id, *map(escape, arm.row.cells), escape(arm.row.outcome), source)
        else:
            yield _cells(f"{counted(len(arms) - _MOST_ROWS, 'more row')} in the JSON")
    yield ""


def _cells(*cells: str) -> str:
    return f"| {' | '.join(cells)} |"


def _about(rule: LiftedRule, origin: Origin) -> str:
    copied = (
        f", copied from {escape(origin.members[rule.copied.member])} line {rule.copied.line}"
        if rule.copied
        else ""
    )
    dead = "" if rule.reachable else ", unreachable"
    return f"{rule.type}, confidence {rule.confidence:.2f}, line {rule.line}{copied}{dead}"


def _warnings(warnings: Sequence[str]) -> list[str]:
    """One line for each code."""
    by_code: dict[str, list[str]] = {}
    for warning in warnings:
        name, _, detail = warning.partition(":")
        by_code.setdefault(name, []).extend([detail] if detail else [])
    lines = []
    for name, details in by_code.items():
        more = f" and {len(details) - _MOST_WARNINGS:,} more" if len(details) > _MOST_WARNINGS else ""
        listed = ", ".join(map(code, details[:_MOST_WARNINGS]))
        lines.append(f"- {name}{': ' if details else ''}{listed}{more}")
    return lines
