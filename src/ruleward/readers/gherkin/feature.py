"""Scenarios as tests: tags and titles cite, Given and When supply the inputs, and Then asserts."""

import re
from collections.abc import Iterator

from ruleward.model.digest import digest
from ruleward.model.gherkin import Examples, Row, Scenario, Step
from ruleward.model.tests import Assertion, Input, Mention, Outcome, Status, TestCase, TestFile
from ruleward.readers.gherkin.document import read_feature
from ruleward.readers.gherkin.steps import LONGEST_STEP, assertion_of, inputs_of, operation_of

NOT_LIVE: dict[str, Status] = {
    "pending": "pending",
    "needs-confirmation": "pending",
    "wip": "todo",
    "todo": "todo",
    "skip": "skipped",
    "skipped": "skipped",
    "ignore": "skipped",
    "ignored": "skipped",
    "disabled": "skipped",
    "manual": "skipped",
    "xfail": "xfail",
}
_PLACEHOLDER = re.compile(r"<([^<>]*)>")
_CHECKING = re.compile(r"\b(?:should|must)\b|^(?:match|assert|status)\b")
# An outline's assertions number its Then steps times its rows. Rows past this still cite, and assert nothing.
_MOST_ASSERTIONS = 5000
_MOST_INPUTS = 30


def read_feature_tests(data: bytes) -> TestFile:
    feature = read_feature(data)
    tests = tuple(test for scenario in feature.scenarios for test in _tests(scenario))
    if feature.language != "en":  # their words are not ours to weigh, as with a helper in another file
        tests = tuple(test._replace(assertions=tuple(map(_opaque, test.assertions))) for test in tests)
    return TestFile(tests, feature.header, feature.problems[0].line if feature.problems else 0)


def _opaque(assertion: Assertion) -> Assertion:
    return assertion._replace(outcome="other", relation="helper", expected=None)


def _tests(scenario: Scenario) -> Iterator[TestCase]:
    """Rows that cite or skip differently are different tests, so no rule answers for another's rows."""
    groups: dict[tuple[str, ...], list[tuple[Examples, Row]]] = {}
    for block in scenario.examples:
        shared = [each.text for each in block.tags] + [
            each.text for each in block.notes if _may_cite(each.text)
        ]
        for row in block.rows:
            groups.setdefault((*shared, *filter(_may_cite, row.cells)), []).append((block, row))
    if not groups:
        yield _test(scenario, [])
    for rows in groups.values():
        yield _test(scenario, rows)


def _may_cite(text: str) -> bool:
    return bool(re.search(r"\b[A-Z]{1,10}(?:-[A-Z0-9]|\d)|\bgrl:", text))


def _test(scenario: Scenario, rows: list[tuple[Examples, Row]]) -> TestCase:
    tags, notes = (rows[0][0].tags, rows[0][0].notes) if rows else ((), ())
    cells = [
        Mention("string", row.line, cell) for _, row in rows[:1] for cell in row.cells if _may_cite(cell)
    ]
    steps = [Mention("string", step.line, text) for step in scenario.steps for text in _texts(step)]
    values = [dict(zip(block.columns, row.cells, strict=True)) for block, row in rows] or [{}]
    every = scenario.background + scenario.steps
    assertions = [
        assertion
        for row in values[: max(1, _MOST_ASSERTIONS // max(1, len(every)))]
        for assertion in _assertions(every, len(scenario.background), row)
    ]
    return TestCase(
        name=scenario.name,
        suite=scenario.suite,
        line=scenario.line,
        end_line=scenario.end_line,
        status=_status(tags + scenario.tags, runs=bool(scenario.steps and (rows or not scenario.examples))),
        mentions=tuple(
            each for each in (*tags, *scenario.tags, *cells, *steps, *notes, *scenario.notes) if each.text
        ),
        assertions=tuple(dict.fromkeys(assertions)),
        body=digest(
            repr([(step.phase, step.text.split(), step.table, step.docstring) for step in every]),
            repr(values),
        ),
        calls=tuple(step.text[:LONGEST_STEP] for step in every if step.phase != "then"),
        inputs=tuple(dict.fromkeys(value for each in assertions for value in each.inputs if value.numeric)),
    )


def _texts(step: Step) -> Iterator[str]:
    yield step.text
    yield from filter(_may_cite, (step.docstring, *(cell for row in step.table for cell in row)))


def _status(tags: tuple[Mention, ...], *, runs: bool) -> Status:
    """A tag may carry a reason, as in `@skip(flaky)` and `@ignore:PAY-12`."""
    names = (re.split("[(:=]", tag.text)[0].lower().replace("_", "-") for tag in tags)
    return next((NOT_LIVE[name] for name in names if name in NOT_LIVE), "live" if runs else "empty")


def _assertions(steps: tuple[Step, ...], first_own: int, row: dict[str, str]) -> Iterator[Assertion]:
    """Each Then answers the When steps since the Then before it, in the state that the Given steps set up."""
    setting: tuple[Input, ...] = ()
    acts: tuple[Input, ...] = ()
    operation, verdicts = "", set[Outcome]()
    for at, step in enumerate(steps):
        text = _PLACEHOLDER.sub(lambda found: row.get(found[1], found[0]), step.text[:LONGEST_STEP])[
            :LONGEST_STEP
        ]
        unmarked = step.phase == "any" and (at == len(steps) - 1 or _CHECKING.search(text))
        if step.phase == "then" or unmarked:
            assertion = assertion_of(step, text)._replace(inputs=setting + acts, operation=operation)
            if assertion.outcome == "accept" and "reject" in verdicts:
                assertion = assertion._replace(
                    outcome="other"
                )  # "is rejected", "and the card is still valid"
            verdicts.add(assertion.outcome)
            yield from [assertion] if at >= first_own else []
            continue
        if verdicts:
            acts, operation, verdicts = (), "", set()
        if step.phase == "given":
            given = inputs_of(step, text, row, "")
            replaced = {each.name for each in given}
            setting = (*(each for each in setting if each.name not in replaced), *given)[-_MOST_INPUTS:]
        else:
            given = inputs_of(step, text, row, operation_of(text))
            operation = operation_of(text) if given or not acts else operation
            acts = (acts + given)[-_MOST_INPUTS:]
