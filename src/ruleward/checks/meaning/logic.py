"""Conditions as Boolean functions, so that nesting, early exits and De Morgan's laws make no difference."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from decimal import Decimal, InvalidOperation

from ruleward.checks.meaning.idioms import is_fixed
from ruleward.readers.code.tree import Tree

NEVER, ALWAYS = 0, 1
_MOST_NODES = 50_000
_MOST_TESTS = 250  # the depth to which `Diagrams` recurses


class TooComplex(Exception):
    pass


class Circuit:
    """The conditions of one side, as gates that are numbered in the order of their making."""

    def __init__(self) -> None:
        self.gates: list[tuple[str, int, int]] = [("", 0, 0), ("", 0, 0)]
        self.tests: dict[int, Tree] = {}

    def test(self, tree: Tree) -> int:
        self.tests[len(self.gates)] = tree
        return self._gate("test", 0, 0)

    def negate(self, gate: int) -> int:
        return 1 - gate if gate <= ALWAYS else self._gate("not", gate, gate)

    def both(self, one: int, other: int) -> int:
        low, high = sorted((one, other))
        return NEVER if low == NEVER else high if low in (ALWAYS, high) else self._gate("and", low, high)

    def either(self, one: int, other: int) -> int:
        low, high = sorted((one, other))
        return (
            ALWAYS if ALWAYS in (low, high) else high if low in (NEVER, high) else self._gate("or", low, high)
        )

    def _gate(self, kind: str, one: int, other: int) -> int:
        self.gates.append((kind, one, other))
        return len(self.gates) - 1


class Diagrams:
    """Reduced, ordered decision diagrams: two functions are equal exactly when their numbers are."""

    def __init__(self) -> None:
        self._nodes = [(_MOST_TESTS, 0, 0), (_MOST_TESTS, 1, 1)]
        self._numbers: dict[tuple[int, int, int], int] = {}
        self._chosen: dict[tuple[int, int, int], int] = {}
        self.levels: dict[str, int] = {}

    def build(self, circuit: Circuit, name: Callable[[Tree], str]) -> list[int]:
        """The function of each gate. Tests that `name` names alike are one variable."""
        built = [NEVER, ALWAYS]
        for number, (kind, one, other) in enumerate(circuit.gates[2:], 2):
            if kind == "test":
                built.append(self.variable(name(circuit.tests[number])))
            elif kind == "not":
                built.append(self.choose(built[one], NEVER, ALWAYS))
            else:
                built.append((self.both if kind == "and" else self.either)(built[one], built[other]))
        return built

    def variable(self, name: str) -> int:
        if self.levels.setdefault(name, len(self.levels)) >= _MOST_TESTS:
            raise TooComplex
        return self._node(self.levels[name], NEVER, ALWAYS)

    def both(self, one: int, other: int) -> int:
        return self.choose(one, other, NEVER)

    def either(self, one: int, other: int) -> int:
        return self.choose(one, ALWAYS, other)

    def choose(self, test: int, yes: int, no: int) -> int:
        if test <= ALWAYS or yes == no:
            return no if test == NEVER else yes
        if (key := (test, yes, no)) not in self._chosen:
            if len(self._chosen) > _MOST_NODES:
                raise TooComplex
            level = min(self._nodes[node][0] for node in key)
            low, high = zip(*(self._split(node, level) for node in key), strict=True)
            self._chosen[key] = self._node(level, self.choose(*low), self.choose(*high))
        return self._chosen[key]

    def whatever(self, node: int, names: Iterable[str]) -> int:
        """Holds where the function does for some values of these variables."""
        levels = {self.levels[name] for name in names}
        done = {NEVER: NEVER, ALWAYS: ALWAYS}

        def visit(node: int) -> int:
            if node not in done:
                level, low, high = self._nodes[node]
                low, high = visit(low), visit(high)
                done[node] = self.either(low, high) if level in levels else self._node(level, low, high)
            return done[node]

        return visit(node) if levels else node

    def possible(self, tests: Mapping[str, Tree]) -> int:
        """What can hold together: a status has one value, and what is under 5 is under 10."""
        subjects: dict[str, dict[str, Tree]] = {}
        for name, test in tests.items():
            if test.op == "bin" and test.value in ("<", "==") and sum(map(is_fixed, test.kids)) == 1:
                subjects.setdefault(min(test.kids, key=is_fixed).form, {})[name] = test
        result = ALWAYS
        for group in subjects.values():
            if len(group) > 1:
                result = self.both(result, self._any_of(list(group), _outcomes(list(group.values()))))
        return result

    def _any_of(self, names: Sequence[str], rows: Iterable[Sequence[bool | None]]) -> int:
        result = NEVER
        for row in rows:
            case = ALWAYS
            for name, holds in reversed(list(zip(names, row, strict=True))):
                if holds is not None:
                    case = self.choose(self.variable(name), *((case, NEVER) if holds else (NEVER, case)))
            result = self.either(result, case)
        return result

    def _split(self, node: int, level: int) -> tuple[int, int]:
        return self._nodes[node][1:] if self._nodes[node][0] == level else (node, node)

    def _node(self, level: int, low: int, high: int) -> int:
        if low == high:
            return low
        if (key := (level, low, high)) not in self._numbers:
            self._numbers[key] = len(self._nodes)
            self._nodes.append(key)
        return self._numbers[key]


def _outcomes(tests: Sequence[Tree]) -> list[list[bool | None]]:
    """How tests of one subject can come out together; None where a test may go either way."""
    try:
        bounds = [Decimal(max(test.kids, key=is_fixed).value) for test in tests]
        step = Decimal("1e-9")
        points = [bound + offset for bound in bounds for offset in (-step, 0, step)]
        return [[_holds(test, bound, at) for test, bound in zip(tests, bounds, strict=True)] for at in points]
    except InvalidOperation:
        chosen = [None, *(test for test in tests if test.value == "==")]
        return [[test is one if test.value == "==" else None for test in tests] for one in chosen]


def _holds(test: Tree, bound: Decimal, at: Decimal) -> bool:
    return at == bound if test.value == "==" else bound < at if is_fixed(test.kids[0]) else at < bound
