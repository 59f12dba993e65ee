"""`uncovered`: no live test cites a rule."""

from collections.abc import Iterator, Sequence

from ruleward.catalog.entries import live
from ruleward.model.findings import Evidence, Finding, Severity, found, quote_rule
from ruleward.model.rules import Priority, Rule
from ruleward.model.tests import Link
from ruleward.model.verdict import Entry

SEVERITY: dict[Priority, Severity] = {"P0": "blocker", "P1": "warning", "P2": "info", "P3": "info"}

# For each way of not being live: how to say so, and how to mend it.
_NOT_LIVE = {
    "skipped": ("is skipped", "Let {test} run again"),
    "todo": ("is only a to-do", "Write the body of {test}"),
    "xfail": ("is expected to fail", "Make {test} pass, and take off the mark that expects it to fail"),
    "pending": ("is still pending", "Finish {test}, and take off its pending mark"),
    "empty": ("calls nothing and asserts nothing real", "Make {test} call the code and assert on the result"),
}
_SHOWN = 3


def uncovered(family: Sequence[Entry]) -> Iterator[Finding]:
    """One finding for the parent when none of its parts has a test."""
    bare = [entry for entry in family if not live(entry)]
    if len(bare) == len(family) > 1:
        yield _finding(bare[0].rule.parent, bare)
    else:
        yield from (_finding(entry.rule.id, [entry]) for entry in bare)


def _finding(name: str, parts: Sequence[Entry]) -> Finding:
    rules = sorted((entry.rule for entry in parts), key=lambda rule: rule.priority)
    idle = list({(link.path, link.line): link for entry in parts for link in entry.links}.values())[:_SHOWN]
    quotes = list(dict.fromkeys(map(quote_rule, rules)))[:_SHOWN]
    more = f", and likewise for its {len(rules) - 1} other part{'s' * (len(rules) > 2)}" if rules[1:] else ""
    write = f"a test that cites {name} and {_what_to_assert(rules[0])}{more}."
    return found(
        "uncovered",
        SEVERITY[rules[0].priority],
        f"no {'live ' * bool(idle)}test cites {name} ({rules[0].priority}{_excuse(rules[0])})",
        rule=name,
        evidence=[*quotes, *(Evidence(link.path, link.line, link.quote, note=_idle(link)) for link in idle)],
        fix=f"{_mend(idle[0])}, or write {write}" if idle else f"Write {write}",
        basis=sorted(rule.meaning for rule in rules),
    )


def _excuse(rule: Rule) -> str:
    """So that every format shows why an untested rule does not block."""
    reason = rule.priority_why.partition(": ")[2] if rule.priority_from == "hint" else ""
    return f", by a hint: {reason}" if reason else ""


def _what_to_assert(rule: Rule) -> str:
    if rule.origin == "grl":
        return "asserts what the rule does with facts that match it"
    # A part has only its own share of the statement.
    sentence = " ".join((rule.normalized if rule.item else rule.statement).split()).rstrip(".")
    return f'asserts that "{sentence}"'


def _idle(link: Link) -> str:
    return f"this test {_NOT_LIVE[link.test.status][0]}"


def _mend(link: Link) -> str:
    return _NOT_LIVE[link.test.status][1].format(test=f"`{link.test.name}`")
