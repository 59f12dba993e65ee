"""`workflow-gap`: a workflow does not match its enum, or a forbidden transition has no test."""

import os
from collections.abc import Iterator

from ruleward.checks.semantics.context import Context
from ruleward.checks.semantics.places import Gone, enum_at, live_tests, missing, tests_at
from ruleward.model.code import Enumeration, Member
from ruleward.model.findings import Evidence, Finding
from ruleward.model.semantics import Pointer, Transition, Workflow, state_key

_CATEGORY = "workflow-gap"


def gaps(context: Context, flow: Workflow) -> Iterator[Finding]:
    if flow.enum and not missing(context.view, flow.enum):  # one that is gone is a `stale-claim`
        yield from _against_enum(context, flow, flow.enum)
    forbidden = [step for step in flow.transitions if not step.allowed]
    if not forbidden:
        message = f"the workflow `{flow.name}` forbids no transition"
        fix = "List under `forbidden` the steps that must be refused, each with its `test`."
        yield context.finding(_CATEGORY, message, fix, context.quote(flow.line))
    for step in forbidden:
        if not live_tests(context.view, step.tests):
            yield _untested(context, flow, step)


def spellings(enum: Enumeration) -> dict[Member, set[str]]:
    """A state may be a member's name or value, or its name without the prefix that all members share."""
    names = [member.name for member in enum.members]
    shared = os.path.commonprefix(names) if names[1:] else enum.name  # noqa: RUF071
    # The prefix ends between words: in StatusPaid and StatusPending it is not "StatusP".
    cuts = [
        cut
        for cut in range(1, len(shared) + 1)
        if shared[cut - 1] == "_"
        or (shared[cut - 1].islower() and all(n[cut : cut + 1].isupper() for n in names))
    ]
    return {
        member: {
            state_key(text) for text in (member.name, member.value, *(member.name[c:] for c in cuts)) if text
        }
        for member in enum.members
    }


def _against_enum(context: Context, flow: Workflow, pointer: Pointer) -> Iterator[Finding]:
    enum = enum_at(context.view, pointer)
    if enum is None:
        yield context.finding(
            _CATEGORY,
            f"the states of `{flow.name}` cannot be checked: {pointer} is not an enum that Ruleward can read",
            "Give `path::Name` of an enum in Python, TypeScript, JavaScript, Java, Go or C#, "
            "or remove `enum`.",
            context.quote(pointer.line, pointer.symbol),
        )
        return
    members = spellings(enum)
    ends = [end for step in flow.transitions for end in (step.source, step.target)]
    accounted = {state_key(state) for state in (*ends, *flow.ignored)}
    for member, keys in members.items():
        if keys.isdisjoint(accounted):
            yield context.finding(
                _CATEGORY,
                f"{enum.name}.{member.name} has no transition in the workflow `{flow.name}`",
                f"In {context.path}, add the allowed and forbidden transitions to and from {member.name}, "
                "or list it under `ignore` if it is no state.",
                _in_code(context, pointer.path, member.line, member.name),
                context.quote(flow.line),
            )
    known = {key for keys in members.values() for key in keys}
    for state in (state for state in flow.states if state_key(state) not in known):
        lines = (step.line for step in flow.transitions if state in (step.source, step.target))
        yield context.finding(
            _CATEGORY,
            f"the workflow `{flow.name}` has the state {state}, and {enum.name} does not",
            f"Use one of {', '.join(member.name for member in enum.members[:12])}, or remove the state.",
            context.quote(next(lines, flow.line), state),
            _in_code(context, pointer.path, enum.line, enum.name.rpartition(".")[2]),
        )


def _untested(context: Context, flow: Workflow, step: Transition) -> Finding:
    message = f"the forbidden transition {step.source} -> {step.target} of `{flow.name}` has no test"
    fix = (
        f"Write a test that tries {step.source} -> {step.target} and asserts that it is refused, "
        "and give it here as `test: path::name`."
    )
    line = step.line
    for pointer in step.tests[:1]:
        tests, line = tests_at(context.view, pointer), pointer.line
        if isinstance(tests, Gone):
            message += f": {tests.cause}"
            fix = f"Write `{tests.meant}` if that is the test. {fix}" if tests.meant else fix
        else:
            message, fix = (
                f"{message} that runs: {pointer} is {tests[0].status}",
                f"Make {pointer} run and assert.",
            )
    return context.finding(_CATEGORY, message, fix, context.quote(line))


def _in_code(context: Context, path: str, line: int, mark: str) -> Evidence:
    source = context.view.source(path)
    lines = context.view.text(source).split("\n")[line - 1 : line] if source else []
    return Evidence(path, line, "".join(lines)[:300], mark)
