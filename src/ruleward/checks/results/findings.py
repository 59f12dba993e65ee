"""`uncovered` for a rule whose test failed or was skipped, and `not-run` for a P0 rule with no result."""

from collections.abc import Collection, Iterator, Sequence
from typing import NamedTuple

from ruleward.catalog.entries import entries, live
from ruleward.catalog.tables import CITATIONS
from ruleward.catalog.view import View, unscoped
from ruleward.checks.results.join import Outcomes, Standing, is_suspect, key_of
from ruleward.checks.uncovered import SEVERITY
from ruleward.model.findings import Evidence, Finding, found, quote_rule
from ruleward.model.rules import Rule
from ruleward.model.tests import Link
from ruleward.model.verdict import Entry, Tally

_SHOWN = 3
_PLACE_IT = "give the tests different names, or have the reporter write each test's file"
# For each fault: the category, what happened, and how to mend it.
_FAULTS = {
    "failed": (
        "uncovered",
        "a test that cites {rule} failed",
        "Make {test} pass, by mending the code or the test.",
    ),
    "skipped": (
        "uncovered",
        "no test that cites {rule} passed, and one was skipped",
        "Run {test} where it is not skipped, and pass those results to `--junit` too.",
    ),
    "unclear": (
        "not-run",
        "the results do not show whether the test of {rule} passed",
        f'Make the test of that result pass, or {_PLACE_IT}. Or run `ruleward ack {{id}} --junit GLOB --why "..."`.',
    ),
    "absent": (
        "not-run",
        "no test that cites {rule} is in the results",
        'Run {test} and pass its report to `--junit`, or run `ruleward ack {id} --junit GLOB --why "..."`.',
    ),
}


class Fault(NamedTuple):
    rule: Rule
    kind: str
    tests: tuple[tuple[Link, Standing], ...]


def judge_results(
    view: View, outcomes: Outcomes, scopes: Collection[str], held: Collection[tuple[str, str]], totals: Tally
) -> tuple[list[Finding], Tally]:
    """`held` has the scope and id of each rule that is still judged as P0, though the change lowers it."""
    findings: list[Finding] = []
    for key in sorted(key for key in view.keys(CITATIONS.name) if unscoped(key)[0] in scopes):
        family = entries(view, key)
        faults = [fault for entry in family if (fault := _fault(_as_held(entry, held), outcomes))]
        findings += _findings(faults, len(family))
        lost = {fault.rule.id for fault in faults if _FAULTS[fault.kind][0] == "uncovered"}
        for rule in (entry.rule for entry in family if entry.rule.gated and entry.rule.id in lost):
            totals = totals._replace(
                covered=totals.covered - 1, p0_covered=totals.p0_covered - (rule.priority == "P0")
            )
    return findings, totals


def _as_held(entry: Entry, held: Collection[tuple[str, str]]) -> Entry:
    rule = entry.rule
    if (rule.scope, rule.id) in held or (rule.scope, rule.parent) in held:
        return entry._replace(rule=rule._replace(priority="P0", state="active", filtered=""))
    return entry


def _fault(entry: Entry, outcomes: Outcomes) -> Fault | None:
    links = live(entry)
    if not (entry.rule.gated and links):
        return None
    among = {key_of(link.path, link.test) for link in links if link.via != "header"}
    tests = [
        (
            link,
            _of_file(link, outcomes)
            if link.via == "header"
            else outcomes.standing(link.path, link.test, among),
        )
        for link in links
    ]
    states = {standing.state for _, standing in tests}
    if "failed" in states:
        kind = "failed"
    elif "passed" in states and not any(is_suspect(standing) for _, standing in tests):
        return None
    else:
        kind = next(state for state in ("unclear", "skipped", "absent") if state in states)
    if _FAULTS[kind][0] == "not-run" and entry.rule.priority != "P0":
        return None
    return Fault(entry.rule, kind, tuple(test for test in tests if test[1].state == kind))


def _of_file(link: Link, outcomes: Outcomes) -> Standing:
    """A header does not say which of the file's tests is the rule's, so only all of them together can fail it."""
    tests = [test for test in outcomes.files.get(link.path, ()) if test.status == "live"]
    among = {key_of(link.path, test) for test in tests}
    standings = [outcomes.standing(link.path, test, among) for test in tests]
    order = ("passed", "unclear", "absent", "skipped", "failed")
    return min(standings, key=lambda standing: order.index(standing.state), default=Standing("absent"))


def _findings(faults: Sequence[Fault], parts: int) -> Iterator[Finding]:
    """One finding for the parent when all of its parts have the same fault."""
    if len(faults) == parts > 1 and len({fault.kind for fault in faults}) == 1:
        yield _finding(faults[0].rule.parent, faults)
    else:
        yield from (_finding(fault.rule.id, [fault]) for fault in faults)


def _finding(name: str, faults: Sequence[Fault]) -> Finding:
    rule = min((fault.rule for fault in faults), key=lambda rule: rule.priority)
    tests = list({(link.path, link.line): (link, s) for fault in faults for link, s in fault.tests}.values())
    category, message, fix = _FAULTS[faults[0].kind]
    first = tests[0][0]
    return found(
        category,
        SEVERITY[rule.priority] if category == "uncovered" else "review",
        message.format(rule=f"{name} ({rule.priority})"),
        rule=name,
        evidence=[quote_rule(rule), *(_evidence(*test) for test in tests[:_SHOWN])],
        fix=fix.format(
            id=name, test=f"the tests of {first.path}" if _unnamed(first) else f"`{first.test.name}`"
        ),
        # Results belong to the head alone, so this basis is never one of the base's.
        basis=[
            faults[0].kind,
            *sorted(f.rule.meaning for f in faults),
            *sorted(link.test.body for link, _ in tests),
        ],
        why="A test shows that a rule holds only by passing." if category == "uncovered" else "",
    )


def _unnamed(link: Link) -> bool:
    return link.via == "header" or not link.test.name


def _evidence(link: Link, standing: Standing) -> Evidence:
    result = standing.result
    if result is None:
        return Evidence(link.path, link.line, link.quote, note="this test has no result")
    note = (
        f"`{result.name.strip()}` {'was ' * (result.ending == 'skipped')}{result.ending} in {result.report}"
    )
    if standing.state == "unclear":
        note += ", but that may be another test"
    elif result.message:
        note += f": {result.message}"
    return Evidence(link.path, link.line, link.quote, note=note)
