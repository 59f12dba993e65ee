"""Resolves each call site of a rule, and stays silent wherever it cannot be certain."""

from collections.abc import Collection
from typing import NamedTuple, Protocol

from ruleward.checks.grl import problems
from ruleward.checks.grl.builtins import FUNCTIONS
from ruleward.checks.grl.problems import Problem
from ruleward.checks.grl.values import Members, Types
from ruleward.model.findings import Evidence
from ruleward.model.grl import Argument, Chain, GrlRule, Method, Step

_LABEL_WIDTH = 120


class Siblings(Protocol):
    """What a check of one file needs to know of its set."""

    def first_use(self, name: str) -> Evidence | None:
        """The heading of the rule that has this name by right."""

    def assigns(self, name: str) -> bool:
        """A variable outlives its rule, so any rule of the set may have set it."""

    def rule_names(self) -> Collection[str] | None:
        """None when they are not all known, as when a file of the set did not parse."""


class Surroundings(NamedTuple):
    """What a rule is resolved against."""

    types: Types
    deep: bool
    siblings: Siblings


class Site(NamedTuple):
    step: Step
    call: str
    problem: Problem


class _Value(NamedTuple):
    label: str  # as in `Order.Lines[...]`
    type: str  # "" for a fact, and for what is not known
    members: Members | None


def faulty_sites(rule: GrlRule, around: Surroundings) -> list[Site]:
    resolver = _Resolver(rule, around)
    for chain in rule.chains:
        resolver.follow(chain)
    return sorted(resolver.sites, key=lambda site: site.step.offset)


class _Resolver:
    def __init__(self, rule: GrlRule, around: Surroundings) -> None:
        self.rule, self.around, self.types, self.deep = rule, around, around.types, around.deep
        self.sites: list[Site] = []
        self.results: list[str] = []  # the type of each chain so far
        self.locals: set[str] = set()  # a variable hides the fact of the same name

    def follow(self, chain: Chain) -> None:
        value, steps = self._start(chain)
        for number, step in enumerate(steps):
            if not self.deep and (number or step.args is None):
                value = _Value("", "", None)
                break
            value = self._next(value, step)
        self.results.append(value.type)
        if chain.stored_in:
            self.locals.add(chain.stored_in)
            if self.types.is_collection(value.type):
                last = chain.steps[-1]
                subject, verb = value.label.removesuffix("()"), "is" if last.args is None else "returns"
                self._add(last, subject, problems.unholdable(subject, verb, value.type, chain.stored_in))

    def _start(self, chain: Chain) -> tuple[_Value, tuple[Step, ...]]:
        first, rest = chain.steps[0], chain.steps[1:]
        if not chain.literal and first.args is None and first.name != FUNCTIONS:
            fact = None if first.name in self.locals else self.types.facts.get(first.name)
            return _Value(first.name, "", fact), rest
        if not self.deep:
            return _Value("", "", None), ()
        if chain.literal == "nil":
            self._add(first, "nil", problems.nil_literal())
        if chain.literal:
            return self._value(first.name, chain.literal), rest
        return _Value("", "", self.types.functions), rest if first.args is None else chain.steps

    def _next(self, value: _Value, step: Step) -> _Value:
        if not step.name:
            return self._value(f"{value.label}[...]", self.types.item(value.type))
        label = f"{value.label}.{step.name}" if value.label else step.name
        if value.members is None:
            return _Value("", "", None)
        if step.args is None:
            return self._value(label, self._field(value, value.members, step, label))
        return self._value(f"{label}()", self._call(value, value.members, step, label))

    def _field(self, value: _Value, members: Members, step: Step, label: str) -> str:
        fields = members.fields
        if fields is None or step.name in fields or members.open:
            return (fields or {}).get(step.name, "")
        if self.types.underlying(value.type).startswith("map") and self.types.is_collection(value.type):
            self._add(step, label, problems.dot_on_map(value.label, step.name))
        else:
            self._add(step, label, problems.no_field(_owner(value), step.name, members))
        return ""

    def _call(self, value: _Value, members: Members, step: Step, call: str) -> str:
        method, built_in = members.methods.get(step.name), members is self.types.functions
        if method is None:
            if not members.open:
                missing = problems.no_function(step.name, self.types) if built_in else None
                self._add(step, call, missing or problems.no_method(_owner(value), step.name, members))
            return ""
        if method.pointer and value.type and not value.type.startswith("*"):
            self._add(step, call, problems.needs_pointer(call, value.type))
        if method.deprecated is not None:
            self._add(step, call, problems.deprecated(call, method.deprecated))
        args = step.args or ()
        if len(args) < method.least or (method.most is not None and len(args) > method.most):
            self._add(step, call, problems.wrong_count(call, method, len(args)))
        elif method.path and args and (written := self._unquoted(args[0])):
            self._add(step, call, problems.unquoted_path(call, written))
        elif self.deep:
            self._check_types(step, call, method)
        if self.deep and method.returns.startswith("("):
            self._add(step, call, problems.several_results(call, method.returns))
        if built_in and step.name == "Retract" and len(args) == 1:
            self._check_retract(step, args[0])
        return method.returns

    def _unquoted(self, argument: Argument) -> str:
        """The argument as written, if it cannot be a string that holds a path."""
        if argument.chain < 0:
            return "" if argument.type == "string" else argument.text
        chain = self.rule.chains[argument.chain]
        first, last = chain.steps[0].name, chain.steps[-1].name
        if chain.literal or any(step.args is not None or not step.name for step in chain.steps):
            return ""
        # A variable can hold a path, and so can an exported field of a fact.
        is_field = len(chain.steps) > 1 and (last[0].isupper() or first in self.types.facts)
        if is_field or self.around.siblings.assigns(first):
            return ""
        return ".".join(step.name for step in chain.steps)

    def _check_types(self, step: Step, call: str, method: Method) -> None:
        for index, argument in enumerate((step.args or ()) if method.params else ()):
            param = method.params[min(index, len(method.params) - 1)].removeprefix("...")
            given = self.results[argument.chain] if argument.chain >= 0 else argument.type
            if self.types.refuses(param, given):
                self._add(step, call, problems.wrong_type(call, index + 1, param, given, argument))

    def _check_retract(self, step: Step, argument: Argument) -> None:
        name, siblings = argument.text[1:-1], self.around.siblings
        if argument.type != "string" or "\\" in name or siblings.first_use(name):
            return
        if (rules := siblings.rule_names()) is not None and name not in rules:
            self._add(step, "Retract", problems.no_rule(name, rules))

    def _value(self, label: str, type_: str) -> _Value:
        short = label if len(label) <= _LABEL_WIDTH else f"...{label[-_LABEL_WIDTH:]}"
        return _Value(short, type_, self.types.members(type_))

    def _add(self, step: Step, call: str, problem: Problem) -> None:
        self.sites.append(Site(step, call, problem))


def _owner(value: _Value) -> str:
    return f"{value.label} ({value.type})" if value.type else value.label or FUNCTIONS
