"""`stale-claim`: the semantics file names a file, symbol, quote, rule or reason code that is gone."""

from collections.abc import Iterable, Iterator

from ruleward.catalog.resolve import named
from ruleward.catalog.semantics import record_of, rules_called
from ruleward.catalog.view import View
from ruleward.checks.semantics.context import Context
from ruleward.checks.semantics.places import Gone, missing, occurs, tests_at
from ruleward.model.findings import Finding, found, quote_rule
from ruleward.model.rules import Rule
from ruleward.model.semantics import GoldenCase, Named, Pointer, RuleRecord, Semantics, Workflow


def claims(context: Context, part: Semantics) -> Iterator[Finding]:
    for term in part.vocabulary:
        yield from _places(context, f"the term `{term.term}`", [term.source])
    for item in part.objects:
        yield from _places(context, f"the object {item.name}", item.code)
    for record in part.rules:
        yield from _record(context, record)
    for flow in part.workflows:
        yield from _workflow(context, flow)
    for case in part.golden_cases:
        yield from _golden_case(context, case)
    for note in (note for note in part.notes if not note.rejected):
        yield from _places(context, "a note", [note.source])
        yield from _rule_ids(context, "a note", note.rules)


def files_of_record(record: RuleRecord) -> list[str]:
    return [place.path for place in (*(place for _, place in record.places), *record.entry_points)]


def _record(context: Context, record: RuleRecord) -> Iterator[Finding]:
    rules = rules_called(context.view, context.scope, record.rule)
    rule_id = (rules[0].parent if rules[1:] else rules[0].id) if rules else None
    subject = f"the entry for {record.rule}"
    places = [*(place for _, place in record.places), *record.entry_points]
    for finding in (
        *_rule_ids(context, subject, [Named(record.rule, record.line)]),
        *_places(context, subject, places),
        *_reason_codes(context, subject, record.reason_codes, files_of_record(record)),
    ):
        yield finding._replace(rule=rule_id)


def _workflow(context: Context, flow: Workflow) -> Iterator[Finding]:
    subject = f"the workflow `{flow.name}`"
    yield from _places(context, subject, [flow.enum])
    for step in flow.transitions:
        yield from _rule_ids(context, subject, [Named(guard, step.line) for guard in step.guards])
        if step.allowed:  # a forbidden step that has lost its test is a `workflow-gap`
            yield from _tests(context, subject, step.tests)
        if step.reason_code:
            files = [place.path for place in (*step.tests, flow.enum) if place]
            files += _files_of_rules(context.view, context.scope, step.guards)
            yield from _reason_codes(context, subject, [Named(step.reason_code, step.line)], files)


def _golden_case(context: Context, case: GoldenCase) -> Iterator[Finding]:
    subject = f"the golden case `{case.name}`"
    yield from _tests(context, subject, case.tests)
    yield from _rule_ids(context, subject, case.rules)
    files = [test.path for test in case.tests]
    files += _files_of_rules(context.view, context.scope, [rule.name for rule in case.rules])
    yield from _reason_codes(context, subject, case.reason_codes, files)


def _places(context: Context, subject: str, pointers: Iterable[Pointer | None]) -> Iterator[Finding]:
    for pointer in filter(None, pointers):
        if gone := missing(context.view, pointer):
            yield _stale(context, subject, gone, pointer.line, pointer.symbol)


def _tests(context: Context, subject: str, pointers: Iterable[Pointer]) -> Iterator[Finding]:
    for pointer in pointers:
        if isinstance(gone := tests_at(context.view, pointer), Gone):
            yield _stale(context, subject, gone, pointer.line, pointer.symbol)


def _rule_ids(context: Context, subject: str, ids: Iterable[Named]) -> Iterator[Finding]:
    for name, line in ids:
        if rules := rules_called(context.view, context.scope, name):
            if not rules[0].pinned and not rules[0].author_id:
                yield _unpinned(context, Named(name, line), rules[0])
            continue
        fits = [other.id for other in named(context.view, context.scope, name)]
        if len(fits) > 1:
            gone = Gone(f"{name} fits {len(fits)} rules", f"Write one of: {', '.join(fits[:5])}.")
        else:
            gone = Gone(f"no rule has the id {name}", "Use an id that `ruleward rules` lists, or remove it.")
        yield _stale(context, subject, gone, line, name)


def _unpinned(context: Context, written: Named, rule: Rule) -> Finding:
    """The claim holds today, and a sentence added above the rule would move it to another."""
    return found(
        "unpinned-id",
        "review" if rule.priority == "P0" else "warning",
        f"the semantics file relies on {written.name}, which is not in ruleward.lock",
        evidence=[
            context.quote(written.line, written.name),
            quote_rule(rule, note=f"this is {rule.id} for now"),
        ],
        fix="Check that this is the rule that was meant, then run `ruleward sync` and commit ruleward.lock.",
        basis=(context.path, rule.meaning),
        rule=rule.id,
    )


def _reason_codes(
    context: Context, subject: str, codes: Iterable[Named], files: list[str]
) -> Iterator[Finding]:
    """Where none of the files is left, their own findings say enough."""
    present = [path for path in dict.fromkeys(files) if context.view.source(path)]
    for code, line in codes:
        if present and not occurs(context.view, code, present):
            cause = f"the reason code {code} is not in {' or '.join(present[:3])}"
            fix = "Write the code that is given now, or name the file that gives it under `enforced_at`."
            yield _stale(context, subject, Gone(cause, fix), line, code)


def _files_of_rules(view: View, scope: str, ids: Iterable[str]) -> list[str]:
    records = (record_of(view, rule) for name in ids for rule in rules_called(view, scope, name))
    return [path for record in records if record for path in files_of_record(record)]


def _stale(context: Context, subject: str, gone: Gone, line: int, mark: str) -> Finding:
    message = f"{subject} is out of date: {gone.cause}"
    return context.finding("stale-claim", message, gone.fix, context.quote(line, mark))
