"""What `ruleward explain` prints."""

from collections.abc import Iterator, Sequence

from ruleward.model.categories import CATEGORIES
from ruleward.model.documents import LineDecision
from ruleward.model.findings import Finding
from ruleward.model.verdict import Entry
from ruleward.report.plain import printable
from ruleward.report.text import describe

_VIA = {
    "id": "",
    "parent": ", through its parent",
    "text": ", by its sentence",
    "scenario": ", through a scenario",
    "header": ", only in the file's header",
    "range": ", only in a range",
}


def category(name: str) -> str:
    about = CATEGORIES[name]
    return _join(
        [name, f"  severity  {about.severity}", f"  when      {about.why}", f"  impact    {about.impact}"]
    )


def rules(entries: Sequence[Entry], findings: Sequence[Finding], history: Sequence[Sequence[str]]) -> str:
    lines = [line for entry in entries for line in (*_rule(entry), "")]
    lines += [line for finding in findings for line in (*describe(finding), "")] or ["No findings.", ""]
    lines += (
        ["History", *(f"  {'  '.join(commit)}" for commit in history)] if history else ["Not committed yet."]
    )
    return _join(lines)


def decisions(
    path: str, line: int, found: Sequence[LineDecision], entries: Sequence[Entry], caveat: str
) -> str:
    lines = []
    for decision in found:
        lines += [
            f"{path}:{decision.line}: {'a rule' if decision.taken else 'not a rule'}: {decision.reason}"
        ]
        lines += [f"  | {decision.text}"]
    lines = lines or [f"{path}:{line}: not a rule: the line holds no text"]
    lines += [f"In the catalog as {rule.id} ({rule.priority}): {rule.normalized}" for rule, _, _ in entries]
    if found and not any(decision.taken for decision in found):
        lines.append("To make it a rule, put `<!-- ruleward: rule -->` on it.")
    return _join([*lines, caveat] if caveat else lines)


def _rule(entry: Entry) -> Iterator[str]:
    rule = entry.rule
    yield f"{rule.id}  {rule.normalized}"
    for place in (rule.source, *rule.also_at):
        yield f"  source    {place.path}:{place.line}" + (f", under {place.section}" if place.section else "")
    yield f"  quote     {rule.statement}"
    yield f"  priority  {rule.priority}, from {rule.priority_why or 'the default for its kind of source'}"
    if rule.aliases:
        yield f"  also      {', '.join(rule.aliases)}"
    if not rule.gated:
        yield f"  not gated {rule.filtered or 'it is a draft'}"
    if not rule.pinned:
        yield "  id        not in ruleward.lock yet; `ruleward sync` pins it"
    for link in entry.links:
        yield f"  test      {link.path}:{link.test.line} {link.test.name} ({link.test.status}{_VIA[link.via]})"
    if not entry.links:
        yield "  test      none cites it"
    if entry.scenarios:
        yield f"  scenarios {', '.join(entry.scenarios)}"


def _join(lines: Sequence[str]) -> str:
    return "".join(f"{printable(line)}\n" for line in lines)
