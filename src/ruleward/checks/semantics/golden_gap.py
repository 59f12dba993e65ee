"""`golden-gap`: a rule or reason code changed, and no golden case with a live test shows the outcome."""

from collections.abc import Iterable, Iterator

from ruleward.catalog.semantics import CASES, CASES_BY_CODE, record_of
from ruleward.catalog.view import Change, View, scoped
from ruleward.checks.semantics.context import Context, or_ack
from ruleward.checks.semantics.places import Gone, code_at, live_tests, tests_at
from ruleward.checks.semantics.touched import Touched
from ruleward.model.findings import Evidence, Finding, found
from ruleward.model.semantics import GoldenCase

_CATEGORY = "golden-gap"


def not_run(context: Context, case: GoldenCase) -> Iterator[Finding]:
    for pointer in case.tests:
        tests = tests_at(context.view, pointer)
        if not isinstance(tests, Gone) and all(test.status != "live" for test in tests):
            message = f"the golden case `{case.name}` does not run: {pointer} is {tests[0].status}"
            fix = f"Make {pointer} run and assert the agreed outcome."
            yield context.finding(_CATEGORY, message, fix, context.quote(pointer.line, pointer.symbol))


def gaps(change: Change, touched: Touched) -> Iterator[Finding]:
    """A new rule is left to `uncovered`: it has no agreed outcome to keep yet."""
    rule, view = touched.rule, change.head
    context = Context(view, rule.scope)
    if touched.before is None:
        return
    if touched.altered and not running(view, view.get(CASES, scoped(rule.scope, rule.id))):
        yield found(
            _CATEGORY,
            "review",
            f"{touched.what} changed, and it has no golden case",
            evidence=touched.evidence,
            fix=or_ack(
                f"Under `golden_cases` in {context.path}, add a case with `rules: {rule.id}` "
                "and the `test` that shows the outcome that the business expects now.",
                rule.id,
            ),
            basis=touched.basis,
            rule=rule.id,
        )
    for code, evidence in _new_reason_codes(change, touched).items():
        if not running(view, view.get(CASES_BY_CODE, scoped(rule.scope, code))):
            yield found(
                _CATEGORY,
                "review",
                f"{rule.id} has the new reason code {code}, and no golden case shows it",
                evidence=[evidence],
                fix=or_ack(
                    f"Under `golden_cases` in {context.path}, give a case `reason_codes: {code}` "
                    "and a `test` that asserts it.",
                    rule.id,
                ),
                basis=(rule.scope, rule.id, rule.meaning, code),
                rule=rule.id,
            )


def running(view: View, cases: Iterable[GoldenCase]) -> list[GoldenCase]:
    return [case for case in cases if live_tests(view, case.tests)]


def _new_reason_codes(change: Change, touched: Touched) -> dict[str, Evidence]:
    """Those that its changed code gives or its entry lists, and that none of their files had before."""
    given = {
        reason.code: Evidence(item.path, reason.line, reason.code)
        for item in touched.code
        for reason in code_at(change.head, item.path).reasons
        if reason.symbol == item.symbol
    }
    had = {reason.code for item in touched.code for reason in code_at(change.base, item.path).reasons}
    old, new = record_of(change.base, touched.rule), record_of(change.head, touched.rule)
    if old and new:
        had.update(code.name for code in old.reason_codes)
        had.update(reason.code for _, at in old.places for reason in code_at(change.base, at.path).reasons)
        context = Context(change.head, touched.rule.scope)
        given = {code: context.quote(line, code) for code, line in new.reason_codes} | given
    return {code: evidence for code, evidence in given.items() if code not in had}
