"""Reads each declared test, once for each row of its table, and puts the facts together."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import islice, product
from typing import NamedTuple

from ruleward.model.digest import digest
from ruleward.model.tests import Assertion, Input, Mention, Status, TestCase
from ruleward.readers.tests import declare, flow
from ruleward.readers.tests.code import NOTHING, UNKNOWN, Code, name_of, named, within
from ruleward.readers.tests.comments import Comment, Span, attach, may_cite, may_hold_id
from ruleward.readers.tests.dialect import Row
from ruleward.readers.tests.groups import Group
from ruleward.readers.tests.inputs import inputs_of
from ruleward.readers.tests.matchers import Claim
from ruleward.readers.tests.run import File, Run
from ruleward.readers.tests.values import Scope

_MOST_ROWS = 500
_MOST_INPUTS = 60
_LONGEST_STRING = 2000

Comments = dict[Span | None, list[Mention]]


class _Pass(NamedTuple):
    """One reading of a body, with one row of each of its tables."""

    run: Run
    rows: Sequence[Code]
    status: Status


def cases_of(
    file: File, code: Code, comments: list[Comment]
) -> tuple[tuple[TestCase, ...], tuple[Mention, ...]]:
    root = Group("file", "", code, code, Scope(None, None), None)
    file.groups.append(root)
    # Reading a body declares more groups, which this loop then reaches.
    passes = [(group, _read(file, group)) for group in file.groups]
    owners: Comments = attach(comments, _spans(passes), file.lines) if comments else {}
    parents = {id(group.parent) for group in file.groups}
    # The groups that hold a focused one. Of their members, only those on the way to it run.
    focus = {id(suite) for group in file.groups if group.focused for suite in group.lineage()[1:]}
    table_lines = _lines_of_rows(file.groups)
    tests: dict[tuple[object, ...], TestCase] = {}
    for group, readings in passes:
        if group.kind != "test" or (id(group) in parents and not any(p.run.assertions for p in readings)):
            continue
        for reading in readings:
            test = _case(group, reading, owners, focus, table_lines if id(group) in parents else set())
            key = (id(group.code), test.name, test.suite, test.title, test.status, test.mentions)
            tests[key] = _merged(tests[key], test) if key in tests else test
    header = (*[m for m in root.mentions if m.place == "header"], *owners.get(None, ()))
    if file.dialect.needs:  # The other comments are about the code, not its tests.
        header = ()
    loose = [m._replace(place="header") for group, _ in passes for m in _loose(group, owners)]
    ordered = sorted((_finished(test) for test in tests.values()), key=lambda test: test.line)
    return tuple(ordered), tuple(sorted({*header, *loose}, key=lambda mention: (mention.line, mention.text)))


def _read(file: File, group: Group) -> list[_Pass]:
    run = Run(file, group)
    declare.prepare(run)
    if group.code.kind == "class":  # Its tests take their arguments from its tables.
        return [_follow(run, ())]
    inherited = [rows for suite in group.lineage()[1:] if suite.code.kind == "class" for rows in suite.tables]
    tables = group.tables + inherited
    if not tables:
        return [_follow(run, ())]
    group.varies = group.varies or not all(tables)
    combinations = product(*[rows for rows in tables if rows])
    passes = []
    for rows in islice(combinations, _MOST_ROWS):
        passes.append(_follow(Run(file, group), rows))
        if file.budget <= 0:
            break
    if next(combinations, None) is not None:  # The rest still lend their ids.
        group.varies = True
        rest = [row.code for rows in tables for row in rows if not row.marks]
        passes.append(_follow(Run(file, group), [Row((), Code("list", "", rest))]))
    return passes


def _follow(run: Run, rows: Sequence[Row]) -> _Pass:
    group = run.group
    run.rows = [*group.rows, *[row.code for row in rows]]
    run.bind_all(group.params, [value for row in rows for value in row.values])
    marks = Group("test", "", group.code, group.body, group.scope, None) if rows else group
    for row in rows:
        for mark in row.marks:
            marks.mark(mark)
    last = run.value(group.body)
    promised = named([mark for row in rows for mark in row.marks], "expectedresult")
    if promised is not None:
        run.claim(
            Claim(last if run.returned is NOTHING else run.returned, "equal", promised), rows[0].code.line
        )
    if group.wrapped is not None:
        run.calls.append(group.wrapped)
        run.claim(Claim(group.wrapped, "helper"), group.code.line)
    if group.kind == "test" and not run.assertions and not run.declared and not run.ended and run.calls:
        _unfollowed(run)
    if run.raises is not None and group.kind == "test":
        action = next((call for call in reversed(run.calls) if name_of(call) != "unwrap"), UNKNOWN)
        run.assertions = [a for a in run.assertions if not (a.tentative and a.line >= action.line)]
        run.claim(Claim(action, "raises", run.raises), action.line or group.code.line)
    if group.code.kind == "class":
        declare.hooks(run)
    if run.status != "live" and not rows:
        group.stop(run.status, run.reason)
    if group.kind == "test":
        group.setup = run.calls
    status = marks.status if marks.status != "live" else run.status
    return _Pass(run, run.rows, status)


def _unfollowed(run: Run) -> None:
    """A test that can fail by hand does assert, even where the way there was too winding to follow."""
    failure = next(
        (code for code in within(run.group.body) if code.kind == "call" and flow.fails(code)), None
    )
    if failure is not None:
        run.claim(Claim(failure, "helper"), failure.line)


def _span(code: Code) -> Span:
    return code.line, code.end_line


def _spans(passes: list[tuple[Group, list[_Pass]]]) -> Iterator[Span]:
    for group, readings in passes[1:]:
        yield _span(group.code)
        for reading in readings:
            yield from (_span(row) for row in reading.rows if row.line and row.line != group.code.line)


def _lines_of_rows(groups: list[Group]) -> set[int]:
    spans = {_span(row) for group in groups for row in group.rows}
    return {line for start, end in spans for line in range(start, end + 1)}


def _loose(group: Group, owners: Comments) -> Iterable[Mention]:
    """Comments between a suite's tests are about some of them, and not about all."""
    if group.kind != "suite" or not owners:
        return ()
    return [m for m in owners.get(_span(group.code), ()) if not _heads(group, m)]


def _heads(suite: Group, comment: Mention) -> bool:
    statements = suite.body.kids if suite.body.kind == "block" else ()
    return comment.line <= next((code.line for code in statements if code.line), suite.code.line)


def _case(group: Group, reading: _Pass, owners: Comments, focus: set[int], foreign: set[int]) -> TestCase:
    run, lineage = reading.run, group.lineage()
    of_rows = [mention for row in reading.rows for mention in _row_mentions(row, owners)]
    mentions = [*group.mentions, *owners.get(_span(group.code), ()), *of_rows]
    mentions += [
        Mention("string", code.line, code.text[:_LONGEST_STRING])
        for code in run.strings
        if code.line and code.line not in foreign and may_cite(code.text) and code.text not in run.declared
    ]
    for suite in lineage[1:]:
        mentions += [m for m in suite.mentions if m.place != "header"]
        if suite.parent is not None and owners:
            found = owners.get(_span(suite.code), ())
            mentions += [m for m in found if suite.kind == "test" or _heads(suite, m)]
    calls = [*run.calls, *[call for suite in lineage[1:] for call in suite.setup]]
    inputs = [i for call in calls[:_MOST_INPUTS] for i in inputs_of(call) if i.numeric]
    return TestCase(
        name=group.name,
        suite=tuple([suite.name for suite in lineage[-2:0:-1]]),
        line=group.code.line,
        end_line=group.code.end_line,
        status=_status(lineage, reading, focus),
        mentions=tuple(dict.fromkeys(mentions)),
        assertions=(*run.assertions, *[check for suite in lineage[1:] for check in suite.checks]),
        body=group.fingerprint(),
        calls=tuple([name_of(call) for call in run.calls]),
        title=group.title,
        inputs=tuple(inputs),
    )


def _row_mentions(row: Code, owners: Comments) -> Iterator[Mention]:
    yield from owners.get(_span(row), ()) if row.line else ()
    for part in within(row, 5000):
        if (
            part.kind in ("str", "pair")
            and part.line
            and (may_hold_id(part.text) or part.text.count(" ") > 4)
        ):
            yield Mention("string", part.line, part.text[:_LONGEST_STRING])


def _status(lineage: list[Group], reading: _Pass, focus: set[int]) -> Status:
    status = next((group.status for group in lineage if group.status != "live"), reading.status)
    if status != "live":
        return status
    if lineage[0].unwritten:
        return "todo"
    if focus and any(id(g.parent) in focus and not g.focused and id(g) not in focus for g in lineage):
        return "skipped"
    return "live" if reading.run.assertions or any(name_of(c) != "=" for c in reading.run.calls) else "empty"


def _merged(test: TestCase, more: TestCase) -> TestCase:
    return test._replace(
        assertions=test.assertions + more.assertions,
        calls=test.calls + more.calls,
        inputs=test.inputs + more.inputs,
    )


def _finished(test: TestCase) -> TestCase:
    """Constants, tables and helpers outside the body are part of what a test says, so of its digest too."""
    assertions, inputs = tuple(dict.fromkeys(test.assertions)), tuple(dict.fromkeys(test.inputs))
    calls = tuple([name for name in dict.fromkeys(test.calls) if name not in ("", "=")])
    body = digest(test.body, *map(_said, assertions), *map(_given, inputs))
    return test._replace(assertions=assertions, calls=calls, inputs=inputs[:_MOST_INPUTS], body=body)


def _said(assertion: Assertion) -> str:
    values = ",".join(map(_given, assertion.inputs))
    return f"{assertion.aspect} {assertion.relation} {assertion.negated} {assertion.expected} {values}"


def _given(value: Input) -> str:
    return value.value
