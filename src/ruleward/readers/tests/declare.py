"""Finds the tests and suites that a body declares, and the set-up that they share."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING

from ruleward.model.tests import Mention
from ruleward.model.words import table, words
from ruleward.readers.tests.code import NOTHING, UNKNOWN, Code, Step, bare, name_of, steps_of, within
from ruleward.readers.tests.comments import prose
from ruleward.readers.tests.groups import Group, declared_by, rows_of

if TYPE_CHECKING:
    from ruleward.readers.tests.run import Run

_HOOKS = table(
    """setup setupclass setup_method setup_class setup_module beforeeach beforeall before beforemethod
    testinitialize onetimesetup setuptest"""
)
_AFTER_HOOKS = table("teardown teardown_method aftereach after aftermethod testcleanup")
_LAZY = table("let let! subject subject! given")


def members(run: Run, block: Code) -> None:
    """Functions and classes are known before the statements around them run."""
    dialect, owner = run.file.dialect, run.group.code if run.group.code.kind == "class" else None
    latest: dict[str, Group] = {}
    seen: set[str] = set()
    for code in block.kids:
        if code.kind not in ("func", "class") or not code.text:
            continue
        if dialect.shadows and code.text in latest and (code.kind == "func" or not dialect.bare_calls):
            latest[code.text].stop("skipped")
        if code.kind == "func":
            overloaded = code.text in seen and not dialect.shadows
            seen.add(code.text)
            run.value(code).text = "<overloaded>" if overloaded else code.text
        if code.kind == "class" or dialect.is_test(code, owner):
            latest[code.text] = _add(run, "suite" if code.kind == "class" else "test", code.text, code, code)
            latest[code.text].mentions.append(Mention("name", _name_line(code), code.text))


def hooks(run: Run) -> None:
    """Follows a class's set-up and tear-down methods, once its constants are known."""
    for code in run.group.body.kids:
        if code.kind == "func":
            names = {code.text.lower(), *[name_of(mark).lower() for mark in code.kids[2].kids]}
            if names & _HOOKS or names & _AFTER_HOOKS:
                _hook(run, code, bool(names & _HOOKS))


def prepare(run: Run) -> None:
    """Reads a declared function's or class's marks, now that the constants around it are known."""
    group = run.group
    for written in group.code.kids[2].kids if group.code.kind in ("func", "class") else ():
        mark = _evaluated(run, written)
        rows = run.file.dialect.table(mark, lambda name: _lookup(run, name))
        if rows is None:
            group.mark(mark)
        elif group.tables and not run.file.dialect.tables_multiply:
            group.tables[0] = group.tables[0] + rows
        else:
            group.tables.append(rows)
    run.strings.clear()
    run.calls.clear()
    run.raises = group.raises
    body = group.body
    if body.kind == "block" and body.kids and body.kids[0].kind == "doc":
        text = prose(body.kids[0].text.split("\n"), may_hold_code=False)
        group.mentions.append(Mention("comment" if group.parent else "header", body.kids[0].line, text))


def runner_of(run: Run, steps: list[Step]) -> tuple[str, list[Step]] | None:
    """As `declared_by`, but also under an alias, or a name of the team's own such as `dbTest`."""
    dialect, (name, args) = run.file.dialect, steps[0]
    if not dialect.test_calls:
        return None
    declaration = declared_by(steps, dialect)
    last = steps[-1][1]
    if (
        declaration
        or run.group.kind == "test"
        or not last
        or (last[0].kind, last[-1].kind) != ("str", "func")
    ):
        return declaration
    value = bare(run.scope.get(name) or UNKNOWN)
    start, alias = steps_of(value)
    if start is None and alias[-1][1] is None:
        return declared_by([*alias[:-1], (alias[-1][0], args), *steps[1:]], dialect)
    known = [word for word in words(name) if word in dialect.test_calls or word in dialect.suite_calls]
    return declared_by([(known[0], args), *steps[1:]], dialect) if known and value.kind != "func" else None


def by_call(run: Run, code: Code, kind: str, steps: list[Step]) -> bool:
    """`it("title", block)` and its kin. False if the call turns out to declare nothing."""
    main = next((args for name, args in steps if args and _holds_block(run, args)), None)
    inside_test = run.group.kind == "test"
    if main is not None and main[0].kind == "func" and main[1:]:  # test.skip(condition, reason)
        return False
    if inside_test and main is not None and main[0].kind not in ("str", "template"):
        return False
    if main is None:
        main = next((args for _, args in steps if args and args[0].kind in ("str", "template")), None)
        if main is None or inside_test or (steps[0][1] is None and kind == "suite"):
            return False
    labels = [args for name, args in steps if args and name in ("", steps[0][0]) and args is not main]
    given = [arg for args in labels[:1] if args[0].kind == "str" for arg in args] + list(main)
    wrapper = given[-1].kids[1:] if len(given) > 1 and given[-1].kind == "call" else ()
    if any(arg.kind == "func" for arg in wrapper):  # The wrapper may assert, so it is part of the body.
        given[-1] = Code("func", "", (NOTHING, Code("block", "", given[-1:]), NOTHING), code.line)
    values = [run.value(arg) for arg in given]
    function = next((bare(value) for value in reversed(values) if bare(value).kind == "func"), None)
    if kind == "suite" and function is not None and main[-1].kind == "name":  # It may lead back to itself.
        recurs = any(group.body is function.kids[1] for group in run.group.lineage())
        if recurs or run.file.budget <= 0:
            return True
    titles = [value for value in values if bare(value).kind not in ("func", "pair", "list")]
    group = _add(run, kind, _title(titles[0]) if titles else "", code, function)
    _label(group, titles, code.line)
    for value in map(bare, values):
        for option in value.kids if value.kind == "list" else (value,) if value.kind == "pair" else ():
            group.mark(option)
    for name, args in steps[1:]:
        _modify(run, group, name, () if args is main else args or ())
    return True


def by_string(run: Run, code: Code, title: Code, steps: list[Step]) -> bool:
    """Kotest's `"title" { ... }`."""
    args = steps[-1][1] if steps else None
    if not args or args[-1].kind != "func" or steps[-1][0] not in ("", "config", "should", "When"):
        return False
    group = _add(run, "test", title.text, code, run.value(args[-1]))
    _label(group, [title], code.line)
    _modify(run, group, "config", args[:-1])
    if title.text.startswith("!"):
        group.stop("skipped")
    return True


def fixture(run: Run, code: Code, steps: list[Step]) -> bool:
    """Hooks, and RSpec's `let`."""
    name, args = steps[-1]
    if not args or args[-1].kind != "func" or len(steps) > 2:
        return False
    if name in _LAZY:
        lazy = Code("lazy", "", (args[-1],))
        for alias in (*[arg.text for arg in args[:-1]], *(["subject"] if "subject" in name else [])):
            run.scope.names[alias] = lazy
    elif name.lower() in _HOOKS or name.lower() in _AFTER_HOOKS:
        _hook(run, args[-1], name.lower() in _HOOKS)
    else:
        return False
    return True


def _add(run: Run, kind: str, name: str, code: Code, function: Code | None) -> Group:
    body = function.kids[1] if function else NOTHING
    scope = function.scope if function and function.scope else run.scope
    group = Group(kind, name, code, body, scope, run.group)
    group.params = function.kids[0].kids if function and function.kind == "func" else ()
    group.rows, group.varies = list(run.rows), run.unknown_loops > 0
    group.unwritten = function is None
    run.file.groups.append(group)
    run.declared.add(name)
    run.file.top_level_tests |= kind == "test" and run.group.parent is None
    return group


def _hook(run: Run, function: Code, before: bool) -> None:
    calls, assertions, strings = len(run.calls), len(run.assertions), len(run.strings)
    run.callers.append(function)
    run.enter(function.holding(function.kids), ())
    run.callers.pop()
    run.forget(function)
    if before:
        run.group.setup += run.calls[calls:]
    else:
        run.group.checks += run.assertions[assertions:]
    del run.strings[strings:]


def _holds_block(run: Run, args: Sequence[Code]) -> bool:
    if any(arg.kind == "func" for arg in args):
        return True
    # A function by name, or wrapped: it("x", check), it("x", fakeAsync(() => {})).
    return len(args) > 1 and args[0].kind in ("str", "template") and args[-1].kind in ("name", "call", "attr")


def _title(value: Code) -> str:
    return bare(value).text if bare(value).kind in ("str", "template") else value.source[:200]


def _label(group: Group, titles: list[Code], line: int) -> None:
    for position, value in enumerate(titles):
        text = bare(value)
        if position and text.kind == "str" and text.source.startswith(":"):
            group.mark(text)  # RSpec's `:skip`
        elif text.kind in ("str", "template"):
            group.mentions.append(Mention("title", value.line or line, text.text))
        elif position and text.kind in ("name", "attr", "call"):
            group.wrapped, group.unwritten = (text if group.unwritten else None), False
        else:
            found = [part.text for part in within(text, 30) if part.kind in ("str", "name", "attr")]
            group.mentions += [Mention("title", line, part) for part in found]


def _modify(run: Run, group: Group, name: str, raw: Sequence[Code]) -> None:
    args = [run.value(arg) for arg in raw]
    if name in ("each", "for", "with"):
        group.tables.append(rows_of(args[0] if args else UNKNOWN, spread=name != "for"))
    elif name == "config":
        for option in args:
            group.mark(option)
    elif name:
        group.mark(Code("call", "", (Code("name", name), *args), group.code.line))


def _evaluated(run: Run, mark: Code) -> Code:
    """A mark's arguments are values, but the mark itself is no call of the test's."""
    if mark.kind == "call":
        callee = mark.kids[0]
        return mark.holding([_evaluated(run, callee), *[run.value(arg) for arg in mark.kids[1:]]])
    known = run.scope.get(mark.text) if mark.kind == "name" else None
    return bare(known) if known is not None and bare(known).kind in ("call", "attr") else mark


def _lookup(run: Run, name: str) -> Code:
    found = run.scope.get(name)
    if found is None or bare(found).kind != "func":
        return found or UNKNOWN
    yielded = [part.kids[0] for part in within(bare(found), 5000) if part.kind == "yield" and part.kids]
    return Code("list", "", [run.value(row) for row in yielded]) if yielded else run.enter(bare(found), ())


def _name_line(code: Code) -> int:
    """A function starts at its first mark; its name may stand lower."""
    node = code.node
    name = node and (node.child_by_field_name("name") or node.child_by_field_name("definition"))
    return name.start_point[0] + 1 if name else code.line
