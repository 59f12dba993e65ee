"""Follows one body from top to bottom, noting what it calls, asserts and declares. Nothing is executed."""

from collections.abc import Callable, Sequence

from ruleward.model.tests import Assertion, Status
from ruleward.readers.tests import calls, flow
from ruleward.readers.tests.claims import assertion_of, simplify
from ruleward.readers.tests.code import LITERALS, NOTHING, SELVES, UNKNOWN, Code, bare, within
from ruleward.readers.tests.dialect import Dialect
from ruleward.readers.tests.groups import Group
from ruleward.readers.tests.matchers import Claim
from ruleward.readers.tests.values import Scope, combine, element, field, interpolate, negate, truth, unpack

_LONGEST_QUOTE = 200


class File:
    """What the runs of one file share."""

    def __init__(self, dialect: Dialect, lines: list[str], stores: dict[str, int], budget: int) -> None:
        self.dialect, self.lines, self.stores = dialect, lines, stores
        self.groups: list[Group] = []
        self.budget = budget  # steps left for tables and helpers; without it they could multiply
        self.kinds: dict[int, str] = {}  # what each helper is for
        self.top_level_tests = False
        self.closures: list[Code] = []

    def close(self) -> None:
        """A function and its scope refer to each other, and the gate runs with the collector off."""
        for closure in self.closures:
            closure.scope = None

    def quote(self, line: int) -> str:
        return self.lines[line - 1][:_LONGEST_QUOTE].rstrip() if 0 < line <= len(self.lines) else ""


class Run:
    def __init__(self, file: File, group: Group) -> None:
        self.file, self.group = file, group
        self.token = object()  # marks its own variables
        self.scope = Scope(group.scope, self.token)
        self.assertions: list[Assertion] = []
        self.calls: list[Code] = []
        self.strings: list[Code] = []
        self.declared: set[str] = set()  # the titles of its subtests
        self.status: Status = "live"
        self.reason = ""
        self.ended = ""  # "return", "continue" or "fail", once the rest of a block cannot run
        self.returned: Code = NOTHING
        self.doubts = 0  # how many undecided conditions stand around the present statement
        self.unknown_loops = int(group.varies)
        self.rows: list[Code] = []
        self.callers: list[Code] = []  # the calls of the helpers that it is inside
        self.entered: list[Code] = []  # the bodies of the callbacks that it is inside
        self.foreign = UNKNOWN  # the latest call into code that is not in this file
        self.raises = group.raises
        self.counted = False  # the test demands that its assertions run

    def value(self, code: Code) -> Code:
        """What the code stands for, with known variables replaced by their values."""
        self.file.budget -= 1
        return _HANDLERS.get(code.kind, _parts)(self, code)

    def claim(self, claim: Claim, line: int) -> None:
        line = self.callers[0].line if self.callers else line
        for part in simplify(claim, acted=bool(self.calls)):
            assertion = assertion_of(part, line, self.file.quote(line))
            if self.doubts or self.unknown_loops:
                conditional = self.doubts > 0 and not self.counted
                assertion = assertion._replace(conditional=conditional, varies=self.unknown_loops > 0)
            self.assertions.append(assertion)

    def stop(self, status: Status, reason: str = "") -> None:
        if not self.doubts and self.status == "live":
            self.status, self.reason = status, reason

    def enter(self, function: Code, args: Sequence[Code], last_call: bool = False) -> Code:
        """Follows a function's body, and gives what it returns, or else the last call that it makes."""
        outer, returned, before = self.scope, self.returned, len(self.calls)
        self.scope, self.returned = Scope(function.scope or outer, self.token), NOTHING
        self.bind_all(function.kids[0].kids, args)
        last = self.value(function.kids[1])
        result = last if self.returned is NOTHING else self.returned
        self.scope, self.returned, self.ended = outer, returned, ""
        if last_call and bare(result).kind != "call" and len(self.calls) > before:
            return self.calls[-1]
        return result

    def bind_all(self, params: Sequence[Code], args: Sequence[Code]) -> None:
        by_name = {arg.text: arg.kids[0] for arg in args if arg.kind == "pair"}
        given = [arg for arg in reversed(args) if arg.kind != "pair"]
        for param in params:
            target = param.kids[0] if param.kind == "assign" else param
            if target.text in SELVES:
                continue
            if target.text in by_name or given:
                value = by_name[target.text] if target.text in by_name else given.pop()
            else:
                value = self.value(param.kids[1]) if param.kind == "assign" else target
            self.bind(target, value if value.kind != "list" or value is not target else UNKNOWN)

    def bind(self, pattern: Code, value: Code) -> None:
        for target, part in unpack(pattern, value):
            if target.kind == "assign":  # a default in a pattern
                target, part = target.kids[0], UNKNOWN
            if target.kind == "name":
                self.scope.names[target.text] = part

    def store(self, name: str, value: Code) -> None:
        """Changes a variable where it lives, unless other tests share it."""
        holder = self.scope.holder(name)
        (holder if holder and holder.owner is self.token else self.scope).names[name] = value

    def forget(self, code: Code) -> None:
        """For code that runs some unknown number of times: what it stores is no longer known."""
        for part in within(code, 2000):
            if part.kind == "assign" and part.text != "let":
                for target, _ in unpack(part.kids[0], UNKNOWN):
                    if target.kind == "name" and self.scope.holder(target.text):
                        self.store(target.text, target)


def _itself(run: Run, code: Code) -> Code:
    return code


def _string(run: Run, code: Code) -> Code:
    run.strings.append(code)
    return code


def _template(run: Run, code: Code) -> Code:
    parts = [part if part.kind == "str" else run.value(part) for part in code.kids]
    return _string(run, interpolate(code, parts))


def _name(run: Run, code: Code) -> Code:
    holder = run.scope.holder(code.text)
    if holder is None:
        return calls.bare_word(run, code)
    value = holder.names[code.text]
    if value.kind == "lazy":
        value = calls.force(run, code, value)
    elif value.kind == "func" and run.file.dialect.bare_calls and value.text and not value.kids[0].kids:
        return calls.call(run, Code("call", "", (code,), code.line, code.node))
    elif holder.owner is not run.token and value.kind != "func":
        shared = run.file.stores.get(code.text, 0) > run.file.dialect.declaring_stores
        if shared and "<row>" not in holder.names:
            return code  # Another test or a hook may have changed it.
        if bare(value).kind == "str":
            run.strings.append(Code("str", bare(value).text, (), code.line))
    if value.kind == "name" and value.text == code.text:
        return code
    return Code("bound", code.text, (value,), code.line, code.node)


def _attribute(run: Run, code: Code) -> Code:
    owner = code.kids[0]
    if owner.kind == "name" and owner.text in SELVES and run.scope.holder(code.text):
        return _name(run, code)
    return calls.property_assertion(run, code) or field(run.value(owner), code.text, code)


def _index(run: Run, code: Code) -> Code:
    return element(run.value(code.kids[0]), run.value(code.kids[1]), code)


def _parts(run: Run, code: Code) -> Code:
    return code.holding([run.value(kid) for kid in code.kids]) if code.kids else code


def _operation(run: Run, code: Code) -> Code:
    value = combine(code, run.value(code.kids[0]), run.value(code.kids[1]))
    return (
        _string(run, value) if value.kind == "str" and code.text != "*" and len(value.text) < 400 else value
    )


def _function(run: Run, code: Code) -> Code:
    closure = code.holding(code.kids)
    closure.scope = run.scope
    run.file.closures.append(closure)
    if code.text:
        run.scope.names[code.text] = closure
        if run.group.kind == "test":
            run.forget(code)
    return closure


def _assign(run: Run, code: Code) -> Code:
    pattern, value = code.kids[0], run.value(code.kids[1])
    if code.text == "=" and pattern.text == "pytestmark":
        for mark in bare(value).kids if bare(value).kind == "list" else (value,):
            run.group.mark(mark)
    elif pattern.text == "__test__" and truth(value) is False:
        run.group.stop("skipped")
    for target, part in unpack(pattern, value):
        if target.kind == "attr" and target.kids[0].text in SELVES:
            target = Code("name", target.text)
        if target.kind == "name":
            known = code.text != "+=" and part is not UNKNOWN
            if code.text == "let":
                run.scope.names[target.text] = part if known else target
            else:
                run.store(target.text, part if known else target)
        elif target.kind in ("attr", "index"):
            _store_field(run, target, part if code.text == "=" else UNKNOWN)
    return value


def _store_field(run: Run, target: Code, value: Code) -> None:
    key = target.text if target.kind == "attr" else bare(run.value(target.kids[1])).text
    owner = target.kids[0]
    if bare(value).kind in LITERALS:
        run.calls.append(calls.setting(key, value))
    if owner.kind == "name":
        calls.set_field(run, owner, key, value)
        return
    while owner.kind in ("attr", "index"):
        owner = owner.kids[0]
    if owner.kind == "name" and owner.text not in SELVES:
        run.store(owner.text, owner)


def _assert(run: Run, code: Code) -> Code:
    condition = run.value(code.kids[0])
    for message in code.kids[1:]:
        run.value(message)
    run.claim(Claim(condition, "true"), code.line)
    return NOTHING


_HANDLERS: dict[str, Callable[[Run, Code], Code]] = {
    "num": _itself,
    "const": _itself,
    "class": _itself,
    "bound": _itself,
    "str": _string,
    "template": _template,
    "name": _name,
    "attr": _attribute,
    "index": _index,
    "not": lambda run, code: negate(run.value(code.kids[0]), code),
    "op": _operation,
    "func": _function,
    "assign": _assign,
    "assert": _assert,
    "call": calls.call,
    "block": flow.block,
    "last": lambda run, code: [run.value(kid) for kid in code.kids][-1],
    "maybe": flow.maybe,
    "if": flow.branch,
    "loop": flow.loop,
    "try": flow.attempt,
    "with": flow.expecting,
    "throw": flow.throw,
    "return": flow.leave,
    "continue": flow.leave,
}
