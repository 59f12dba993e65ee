"""Follows a unit's control flow: what it decides, what it does under which conditions, and in what order."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from typing import NamedTuple

from ruleward.checks.meaning import declared, facts, values
from ruleward.checks.meaning.chains import of_chain, of_rules
from ruleward.checks.meaning.facts import Ending, Fact, Weight
from ruleward.checks.meaning.idioms import asks, is_boolean, is_fixed, is_size, negated
from ruleward.checks.meaning.logic import ALWAYS, NEVER, Circuit
from ruleward.checks.meaning.picks import Picks
from ruleward.checks.meaning.vocabulary import FINDERS
from ruleward.readers.code.tree import FAILED, FALSE, NOTHING, NULL, TRUE, Tree
from ruleward.readers.code.words import folded

Branch = tuple[int, Tree]  # a gate, and the value under it


class Step(NamedTuple):
    """Something that the unit does: a test, an exit, an assignment or a call."""

    role: str  # "test", "return", "yield" (from a lambda), "throw", "assign", "call", "value" or "break"
    target: Tree  # of an assignment
    value: Tree
    gate: int  # when it happens
    source: Tree
    under: tuple[tuple[Tree, bool], ...]  # the conditions around it, and whether each holds there
    loops: int  # around it
    lambdas: int  # likewise; any of them may be the body of a loop


class Flow:
    def __init__(self, tree: Tree, place: str) -> None:
        """`place` is "constant" or "field" when the tree defines one."""
        self.circuit = Circuit()
        self.facts: list[Fact] = []
        self.on_failure: list[Fact] = []  # those in Go's `if err != nil` branches
        self.ranges: list[Fact] = []  # what its loops run over
        self.steps: list[Step] = []
        self.conditions: list[Tree] = []
        self.calls: list[Tree] = []
        self.jumps: list[Step] = []  # out of a round of a loop ("continue"), or out of the loop ("break")
        self.parameters = set(tree.parameter_names)
        self._place, self._path = place, ALWAYS
        self._under: tuple[tuple[Tree, bool], ...] = ()
        self._returns: list[Branch] | None = None  # of the body that is being followed in place of a call
        self._breaks: list[int] | None = None  # the paths that leave the innermost switch
        self._rounds: list[int] = []  # the paths that end a round of the innermost loop early
        self._depth = self._loops = 0  # how many functions and loops are around
        self._entered = 0  # the loops around the body that is being followed in place of a call
        self._filtering = self._muted = self._handling = False
        self._seen: set[tuple[str, str, int, str]] = set()
        self._picks = Picks(tree)
        self._statement(tree)
        self._note(*self._picks.facts)

    def _statement(self, tree: Tree) -> None:
        if self._path == NEVER or tree is NOTHING or tree in self._picks.covered:
            return
        if tree.op in _STATEMENTS:
            _STATEMENTS[tree.op](self, tree)
        elif tree.op == "other" and tree.value in ("defined", "unused"):
            # Its value counts where it is used. Only what it does counts here.
            with self._setting(
                _muted=self._muted or not any(map(facts.acts, tree.walk())) or tree.value == "defined"
            ):
                self._expression(tree.kids[0])
        else:
            self._expression(tree, is_statement=True)

    def _block(self, tree: Tree) -> None:
        for at, kid in enumerate(tree.kids):
            entry = self._path
            self._statement(kid)
            if self._path == NEVER != entry and (rest := tree.kids[at + 1 :]):
                self._recover(kid, tree.with_kids(rest), entry)

    def _recover(self, attempt: Tree, rest: Tree, entry: int) -> None:
        """What follows `try { return ... } catch {}` or `if err == nil { return ... }` runs on an error."""
        if any(part.op == "try" for part in attempt.walk()):
            self._handle(rest, entry)
        elif any(part.form == FAILED.form for part in attempt.walk()):
            decides = any(part.op == "if" for part in rest.walk())
            with self._setting(facts=self.facts if decides else self.on_failure, jumps=[], conditions=[]):
                self._handle(rest, entry)

    def _if(self, tree: Tree) -> None:
        test, *branches = tree.kids
        if FAILED.form in (test.form, negated(test).form):
            with self._setting(facts=self.on_failure, jumps=[], conditions=[]):
                self._handle(branches[test.op == "not"], self._path)
        holds = self._condition(test, facts.ending(branches))
        entry, ends = self._path, NEVER
        for gate, branch in zip((holds, self.circuit.negate(holds)), branches, strict=True):
            self._path = self.circuit.both(entry, gate)
            with self._setting(_under=(*self._under, (test, gate == holds))):
                self._statement(branch)
            ends = self.circuit.either(ends, self._path)
        self._path = ends

    def _switch(self, tree: Tree) -> None:
        with self._setting(_breaks=[]):
            self._block(tree)
            self._rejoin(self._breaks or ())

    def _rejoin(self, gates: Iterable[int]) -> None:
        for gate in gates:
            self._path = self.circuit.either(self._path, gate)

    def _loop(self, tree: Tree) -> None:
        _, over, test, body = tree.kids
        self._range(over)
        if over.op == "call" and over.last == "range":
            self._note(facts.bound(over))
        elif test.op != "bool" and test is not NOTHING:
            self._note(facts.bound(test))
        entry = self._path
        with self._setting(_breaks=None, _rounds=[], _loops=self._loops + 1):  # as if it ran once
            self._statement(body)
            self._rejoin(self._rounds)
        self._path = self._path or entry

    def _range(self, over: Tree) -> None:
        self._expression(over)
        if over.op in ("name", "local", "attr", "call") and not self._muted:
            self.ranges.append(Fact("value", "filter", "over/", over, over, Weight.HINT))

    def _try(self, tree: Tree) -> None:
        body, handlers, always = tree.kids
        entry = self._path
        self._statement(body)
        for handler in handlers.kids:
            self._handle(handler, entry)
        with self._setting(_path=self._path or entry):
            self._statement(always)

    def _handle(self, handler: Tree, entry: int) -> None:
        """What happens on an error is off the paths that are compared."""
        with self._setting(_path=entry, _handling=True, _returns=[], _breaks=None, _rounds=[]):
            self._statement(handler)

    def _jump(self, tree: Tree) -> None:
        if tree.value == "break" and self._breaks is not None:
            self._breaks.append(self._path)
        else:
            self._rounds.append(self._path)
            self._leave(tree.value, tree)
            if tree.value == "break":
                self._step("break", NULL, tree)
        self._path = NEVER

    def _leave(self, role: str, tree: Tree) -> None:
        if self._loops and self._under:
            self.jumps.append(
                Step(role, NOTHING, NULL, self._path, tree, self._under, self._loops, self._depth)
            )

    def _return(self, tree: Tree) -> None:
        self._leave(
            "continue" if self._returns is not None and self._loops == self._entered else "break", tree
        )
        value = tree.kids[0] if tree.kids else NULL
        if self._filtering and self._returns is None and not is_boolean(value):  # `filter(x => x.token)`
            value = Tree("not", "", [Tree("not", "", [value])], value.at)
        if self._returns is not None and not self._handling:
            self._returns += self._branches(value)
        else:
            self._give(value, "return", NOTHING, tree)
        self._path = NEVER

    def _throw(self, tree: Tree) -> None:
        value = tree.kids[0] if tree.kids else NULL
        refusal = facts.refusal(value, tree)
        if not self._handling:
            self._note(refusal)
        elif refusal.tree.kids[1:]:  # one error is turned into another, which has a code
            self._note(refusal._replace(weight=Weight.HINT))
        self._step("throw", refusal.tree, tree)
        self._path = NEVER

    def _assign(self, tree: Tree) -> None:
        target, value = tree.kids
        self._give(value, "assign", target, tree)

    def _function(self, tree: Tree) -> None:
        *head, body = tree.kids
        for kid in head:
            self._mark(kid)
        with self._setting(_path=ALWAYS, _returns=None, _breaks=None, _depth=self._depth + 1):
            self._statement(body)

    def _mark(self, tree: Tree) -> None:
        found = list(declared.of_head(tree, on_field=self._place == "field" and tree.op == "mark"))
        self._note(*found)
        with self._setting(_place=""):
            for condition in declared.conditions_in(tree) if any(f.sort == "mark" for f in found) else ():
                self._function(condition)

    def _give(self, value: Tree, role: str, target: Tree, source: Tree) -> None:
        slot = values.slot_of(target) if role == "assign" else role
        branches = self._branches(value)
        for gate, given in branches:
            with self._setting(_path=gate):
                plain = len(branches) == 1
                if plain or given.op != "bool":
                    self._value(given, slot, source if plain or given.at is None else given)
                self._step(role, given, source, target)

    def _value(self, value: Tree, slot: str, source: Tree) -> None:
        found, inside = values.of_value(value, slot, source, self._place)
        self._note(*found)
        for part in inside:
            self._expression(part)

    def _branches(self, value: Tree) -> list[Branch]:
        """The values that an expression can have. Afterwards the path is where it has one."""
        entry, circuit = self._path, self.circuit
        if value.op == "inline":
            with self._setting(_returns=[], _breaks=None, _handling=False, _entered=self._loops):
                self._statement(value.kids[0])
                found = [*(self._returns or ()), (self._path, NULL)]
        elif value.op == "throw":
            self._throw(value)
            found = []
        elif value.op == "cond" or is_boolean(value):
            test, *given = value.kids if value.op == "cond" else (value, TRUE, FALSE)
            holds, found = self._condition(test, "" if value.op == "cond" else "answer"), []
            for gate, branch in zip((holds, circuit.negate(holds)), given, strict=True):
                self._path = circuit.both(entry, gate)
                found += self._branches(branch)
        else:
            return [(entry, value)]
        self._path = NEVER
        for gate, _ in found:
            self._path = circuit.either(self._path, gate)
        return [branch for branch in found if branch[0] != NEVER]

    def _condition(self, tree: Tree, ends: Ending) -> int:
        self.conditions.append(tree)
        return self._test(tree, tree, ends)

    def _test(self, tree: Tree, whole: Tree, ends: Ending) -> int:
        circuit = self.circuit
        if tree.op in ("bool", "null") or tree.form == FAILED.form:
            return ALWAYS if tree.value == "true" else NEVER
        if tree.op == "not":
            return circuit.negate(self._test(tree.kids[0], whole, ends))
        if is_size(tree):
            return self._test(tree.kids[1], whole, ends)
        if tree.op == "assign":
            self._assign(tree)
            return self._test(tree.kids[0], whole, ends)
        if tree.op == "bin" and tree.value in ("and", "or"):
            gate, *gates = [self._test(kid, whole, ends) for kid in tree.kids]
            for other in gates:
                gate = (circuit.both if tree.value == "and" else circuit.either)(gate, other)
            return gate
        if tree.op in ("cond", "inline"):
            return self._any_branch(tree, ends)
        if tree.op == "bin" and [kid.op for kid in tree.kids] == ["inline", "null"] and tree.value == "==":
            return circuit.negate(self._any_branch(tree.kids[0], ends))
        if searched := facts.searched(tree):
            self._note(searched[1])
            self._expression(next((kid for kid in tree.kids[0].kids if kid.op == "list"), NULL))
            return self._test(searched[0], whole, ends)
        if not facts.protects(tree, whole):
            self._note(facts.test(tree, whole, ends, self._filtering))
        self._step("test", tree, whole)
        for part in [tree] if facts.is_filter(tree) or tree.op == "sql" else values.inside(tree):
            self._expression(part)
        return circuit.test(tree)

    def _any_branch(self, tree: Tree, ends: Ending) -> int:
        """Where a choice, or a function that was put in, gives something true."""
        gate = NEVER
        for path, value in self._branches(tree):
            is_made = value.op in ("str", "text", "map") or (
                value.op == "call" and value.last[:1].isupper() and not asks(value)
            )
            gate = self.circuit.either(
                gate, path if is_made else self.circuit.both(path, self._test(value, value, ends))
            )
        return gate

    def _expression(self, tree: Tree, is_statement: bool = False) -> None:
        if tree.op == "inline" and is_statement:
            self._branches(tree)
        elif tree.op in ("cond", "inline") or is_boolean(tree):
            self._give(tree, "value", NOTHING, tree)
        elif tree.op == "call":
            self._call(tree, is_statement)
        elif tree.op in _STATEMENTS:
            self._statement(tree)
        elif tree.op == "sql":
            self._note(*declared.of_sql(tree))
        elif tree.op == "bin" and tree.value == "and":  # `ready && run()`
            self._if(Tree("if", "", [tree.with_kids(tree.kids[:-1]), tree.kids[-1], NOTHING]))
        elif tree.op in ("bin", "map", "kw") or (
            tree.op == "list" and tree.kids and all(map(is_fixed, tree.kids))
        ):
            self._value(tree, "", tree)
        else:
            self._note(*values.of_other(tree))
            if is_statement:
                self._step("value", tree, tree)
            for kid in tree.kids:
                self._expression(kid)

    def _call(self, tree: Tree, is_statement: bool) -> None:
        rules = of_rules(tree) if is_statement else []
        found, arguments = values.of_call(tree, is_statement and not rules)
        self._note(*found, *rules, *(of_chain(tree, "") if is_statement else ()))
        self.calls.append(tree)
        self._expression(tree.kids[0])
        with self._setting(_filtering=facts.selects(tree), _place=""):
            for slot, argument in arguments:
                self._value(argument, slot, argument if argument.op == "kw" else values.shown(tree, argument))
        last = tree.kids[-1]  # the callback in `findOne({id}, card => ...)`
        if (
            last.op == "lambda"
            and folded(tree.last) in FINDERS
            and all(kid is not last for _, kid in arguments)
        ):
            self._function(last)
        if is_statement or facts.acts(tree):
            self._step("call", tree, tree)

    def _note(self, *found: Fact) -> None:
        """Once for each place in the source, however often a variable has been put in."""
        for fact in () if self._muted else found:
            key = (
                fact.slot if fact.sort == "value" else "",
                fact.tree.form,
                fact.source.line,
                fact.source.quote,
            )
            if key not in self._seen and fact.tree not in self._picks.covered:
                self._seen.add(key)
                self.facts.append(
                    fact._replace(weight=min(fact.weight, Weight.CHANGED)) if self._handling else fact
                )

    def _step(self, role: str, value: Tree, source: Tree, target: Tree = NOTHING) -> None:
        if not self._handling:
            role = "yield" if role == "return" and self._depth > 1 else role
            self.steps.append(
                Step(role, target, value, self._path, source, self._under, self._loops, self._depth)
            )

    @contextmanager
    def _setting(self, **state: object) -> Iterator[None]:
        outer = {name: getattr(self, name) for name in state}
        vars(self).update(state)
        yield
        vars(self).update(outer)


_STATEMENTS = {
    "block": Flow._block,
    "if": Flow._if,
    "switch": Flow._switch,
    "loop": Flow._loop,
    "try": Flow._try,
    "jump": Flow._jump,
    "return": Flow._return,
    "throw": Flow._throw,
    "assign": Flow._assign,
    "lambda": Flow._function,
    "mark": Flow._mark,
}
