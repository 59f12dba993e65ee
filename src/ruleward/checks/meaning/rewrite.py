"""Rewrites one side of a unit so that a refactoring leaves no trace.

What both sides define is compared where it is defined. A variable, constant or function that only one side
has is put in wherever it is used, which undoes extracting, inlining and renaming alike.
"""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence

from ruleward.checks.meaning.arguments import Calls
from ruleward.checks.meaning.casts import has_fraction, truncation
from ruleward.checks.meaning.idioms import simplified
from ruleward.checks.meaning.nuances import Spelling, nuances
from ruleward.checks.meaning.pipelines import replaced
from ruleward.checks.meaning.sides import Piece, Side
from ruleward.checks.meaning.strings import are_names, is_text, settled
from ruleward.checks.meaning.synonyms import respelt
from ruleward.checks.meaning.tables import spelt_out, tested
from ruleward.checks.meaning.vocabulary import FILTERS, STRING_TESTS
from ruleward.readers.code.reader import value_of
from ruleward.readers.code.tree import NOTHING, UNNAMED, Span, Tree, flat
from ruleward.readers.code.words import folded

_LARGEST_INLINED = 400  # nodes; without a bound, each use of a variable could double the tree
_LARGEST_UNIT = 50_000
_DEEPEST_CALL = 4
_KEEPS_STRINGS = frozenset({"==", "!=", "in"})
_MESSAGES = frozenset({"message", "errormessage", "reason", "description"})  # as arguments of a mark


def variables(tree: Tree) -> set[str]:
    """The names of a unit's parameters and local variables, leaving out those of its loops and lambdas."""
    return set(tree.parameter_names).union(
        *(_bound(part.kids[0]) for part in tree.walk() if (part.op, part.value) == ("assign", "let"))
    )


class Rewriter:
    def __init__(self, side: Side, other: Tree, borrowed: frozenset[str] = frozenset()) -> None:
        """`other` is the unit on the other side. `borrowed` names functions to put in though both sides have them."""
        self.side, self.borrowed = side, borrowed
        self.shared = variables(other)
        self.parameters_there = other.parameter_names
        self.named_there = {part.value for part in other.walk() if part.op in ("name", "attr")}
        self.calls_there = Calls(other)
        self.inlined: list[Piece] = []
        self.budget = _LARGEST_UNIT
        self.signatures: set[tuple[str, ...]] = set()  # of the loops and closures that both sides have
        self.cases_there: set[str] = set()  # that this side does not test for
        self.nuances: dict[Tree, Tree] = {}
        self._other = other

    def unit(self, piece: Piece) -> Tree:
        self.signatures = {
            names for names, _ in _signatures(self._other).items() & _signatures(piece.tree).items()
        }
        self.cases_there = tested(self._other) - tested(piece.tree)
        shared = self.shared & variables(piece.tree)
        self.nuances = nuances(Spelling(piece.tree), Spelling(self._other), shared, self.side.edited_names)
        return _Scope(self, piece, piece.tree, (piece,)).expression(piece.tree)


class _Scope:
    def __init__(
        self, rewriter: Rewriter, piece: Piece, tree: Tree, stack: tuple[Piece, ...], line: int = 0
    ) -> None:
        self._rewriter, self._piece, self._stack = rewriter, piece, stack
        self._line = line  # where code from another file is reported
        self.values: dict[str, Tree] = {}
        self._outdated: dict[Tree, Tree] = {}  # for those of the values that read what has been set since
        self._closures: dict[str, Tree] = {}  # local functions that the other side does not have
        self._in_mark = False
        self._top = tree
        self._locals = variables(tree)
        self._assigned: Counter[str] = Counter(tree.parameter_names)
        self._uses: Counter[str] = Counter()
        self._changed: set[str] = set()
        self._fractions: set[str] = set()
        for part in tree.walk():
            self._count(part)

    def expression(self, tree: Tree, is_statement: bool = False) -> Tree:
        tree = self._rewriter.nuances.get(tree, tree)
        if self._line and tree.at is not None:
            tree = tree.placed(Span(self._line, tree.quote))
        if tree.op == "name":
            return self._name(tree)
        if not tree.kids and tree.op != "param":
            return tree
        if tree.op == "assign":
            return self._written(self._assign(tree, is_statement))
        if tree.op in ("lambda", "loop"):
            return self._scoped(tree)
        if tree.op == "mark":
            self._in_mark = True
            tree = self._rebuilt(tree, True)
            self._in_mark = False
            return tree
        if tree.op == "call" and tree.kids[0].op == "name" and tree.kids[0].value in self._closures:
            return self._closure(tree)
        if tree.op in ("call", "attr") and (found := self._helper(tree) or self._constant(tree)):
            return found
        if tree.op == "call":
            tree = self._rewriter.calls_there.aligned(tree, self._parameters)
        return self._written(self._rebuilt(tree, is_statement))

    def _parameters(self, function: str) -> Sequence[str]:
        """An interface and those that implement it may all define it, and agree."""
        side = self._rewriter.side
        if (nearest := side.parameters(self._piece, function)) or function not in side.edited_names:
            return nearest
        lists = {tuple(piece.tree.parameter_names) for piece in side.pieces if piece.unit.bare == function}
        return lists.pop() if len(lists) == 1 else ()

    def _written(self, step: Tree) -> Tree:
        """A variable keeps what it read, so after `order.total = 0` it no longer stands for `order.total`."""
        target = step.kids[0] if step.op == "assign" else NOTHING
        if target.op in ("name", "local", "attr") and target.value != UNNAMED:
            earlier = Tree(target.op, f"earlier {target.value}", target.kids, target.at)
            self._outdated = self._outdated | {
                value: replaced(self._outdated.get(value, value), target, earlier)
                for value in self.values.values()
                if target.form in value.form
            }
        return step

    def _count(self, part: Tree) -> None:
        if part.op == "name":
            self._uses[part.value] += 1
        elif part.op == "assign":
            target = part.kids[0]
            self._uses.subtract(_bound(target))
            self._assigned.update(_bound(target) if part.kids[1] is not NOTHING else ())
            self._changed.update([_root(target)] if target.op in ("attr", "index") else ())
        elif part.op == "block":
            self._changed.update(_root(kid) for kid in part.kids if kid.op == "call")

    def _rebuilt(self, tree: Tree, is_statement: bool) -> Tree:
        first = {"block": 0, "switch": 0, "if": 1, "loop": 3}.get(tree.op, len(tree.kids))
        kids, outdated = [], self._outdated
        for at, kid in enumerate(tree.kids):
            kids.append(self.expression(kid, at >= first))
            if tree.op != "block":  # what a branch sets may not be set on the way to a later step
                self._outdated = outdated
        if tree.op == "text" or (tree.op == "bin" and tree.value in "+%" and any(map(is_text, kids))):
            return Tree("text", "", kids, tree.at)
        is_listed = tree.op == "list" or (tree.op == "call" and tree.last in ("of", "asList"))
        is_listed = is_listed and are_names(kids[tree.op == "call" :])
        if not (is_listed or (tree.op == "bin" and tree.value in _KEEPS_STRINGS)):
            filters = tree.op == "call" and folded(tree.last) in FILTERS
            is_value = self._in_mark and not (tree.op == "kw" and folded(tree.value) in _MESSAGES)
            is_value |= tree.op in ("call", "attr") and folded(tree.last) in STRING_TESTS
            kids = [settled(kid, filters and at == 1, is_value) for at, kid in enumerate(kids)]
        value = self._renamed(tree.value) if tree.op in ("attr", "kw", "param") else tree.value
        tree = respelt(simplified(Tree(tree.op, value, kids, tree.at), is_statement))
        return spelt_out(truncation(tree, self._fractions), self._rewriter.cases_there)

    def _renamed(self, name: str) -> str:
        return self._rewriter.side.renames.get(name, name)

    def _name(self, tree: Tree) -> Tree:
        name = tree.value
        if name in self.values:
            value = self._outdated.get(self.values[name], self.values[name])
            return value.placed(tree.at) if value.op != "inline" and value.size < 3 else value
        if name in self._locals:
            return self._local(tree)
        name = self._renamed(self._piece.file.aliases.get(name, name))
        return self._helper(tree) or self._constant(tree) or Tree("name", name, at=tree.at)

    def _local(self, tree: Tree) -> Tree:
        return Tree("local", tree.value if self._is_shared(tree.value) else UNNAMED, at=tree.at)

    def _is_shared(self, name: str) -> bool:
        return len(self._stack) == 1 and name in self._rewriter.shared

    def _assign(self, tree: Tree, is_statement: bool) -> Tree:
        target, value = tree.kids[0], self.expression(tree.kids[1])
        name = target.value if target.op == "name" and target.value in self._locals else ""
        if value is NOTHING:
            return NOTHING
        self._fractions.update([name] if has_fraction(value, self._fractions) else [])
        if (
            name
            and self._uses[name] <= 0
            and is_statement
            and value.op != "lambda"
            and not self._is_shared(name)
        ):
            return Tree("other", "unused", [settled(value)], tree.at)
        if name and self._goes_inline(name, value):
            self._closures.update({name: tree.kids[1]} if tree.kids[1].op == "lambda" else {})
            self.values[name] = value if value.at is not None else value.placed(tree.at)
            return Tree("other", "defined", [settled(value)], tree.at) if is_statement else value
        if target.op == "name":
            self.values.pop(name, None)
            target = self._local(target) if name else Tree("name", self._renamed(target.value), at=target.at)
        else:
            target = self._rebuilt(target, False)
        return Tree("assign", "", [target, settled(value)], tree.at)

    def _goes_inline(self, name: str, value: Tree) -> bool:
        if self._assigned[name] != 1 or self._uses[name] <= 0 or self._is_shared(name):
            return False
        is_alias = value.op in ("name", "local", "attr")
        return (is_alias or name not in self._changed) and self._affords(value.size * self._uses[name])

    def _affords(self, size: int) -> bool:
        self._rewriter.budget -= size if size < 4 * _LARGEST_INLINED else 0
        return size < 4 * _LARGEST_INLINED and self._rewriter.budget > 0

    def _scoped(self, tree: Tree) -> Tree:
        """The variables of a loop or a lambda have no names worth comparing, unless it keeps its signature."""
        if tree is self._top and len(self._stack) == 1:
            self.values.update(self._unshared_parameters(tree.parameters))
            return self._rebuilt(tree, False)
        names = _own_variables(tree)
        hidden = {name: self.values[name] for name in names if name in self.values}
        is_kept = len(self._stack) == 1 and _signature(tree) in self._rewriter.signatures
        self.values.update({name: Tree("local", name if is_kept else UNNAMED) for name in names})
        result = self._rebuilt(tree, False)
        self.values = {name: value for name, value in self.values.items() if name not in names} | hidden
        return result

    def _unshared_parameters(self, parameters: Sequence[Tree]) -> Iterator[tuple[str, Tree]]:
        """One that was renamed is known by its place, and one that was added stands for its default."""
        there = self._rewriter.parameters_there
        for at, kid in enumerate(parameters):
            if self._is_shared(kid.value) or self._assigned[kid.value] != 1:
                continue
            if len(there) == len(parameters) and there[at] not in self._locals:
                yield kid.value, Tree("local", f"#{at}")
            elif len(there) < len(parameters) and kid.kids and kid.kids[-1].op in ("num", "str"):
                yield kid.value, kid.kids[-1]

    def _constant(self, tree: Tree) -> Tree | None:
        owner = tree.kids[0] if tree.op == "attr" else None
        if tree.op == "call" or (
            owner and (owner.op not in ("name", "attr") or _root(owner) in self._locals)
        ):
            return None
        piece = self._rewriter.side.constant(self._piece, tree.value, owner.last if owner else "")
        if piece is None or piece in self._stack or len(self._stack) > 2 * _DEEPEST_CALL:
            return None
        given = value_of(piece.unit)
        if given is NOTHING or given.op in ("null", "bool") or given.size > _LARGEST_INLINED:
            return None
        value = self._inside(piece, given, tree).expression(given)
        is_data = all(part.op not in ("call", "lambda") for part in value.walk())
        is_empty = value.op in ("list", "map") and not value.kids
        if is_empty or not (is_data or piece.alone) or not self._affords(value.size):
            return None
        return value.placed(tree.at) if value.op != "text" else value

    def _helper(self, tree: Tree) -> Tree | None:
        rewriter, callee = self._rewriter, tree.kids[0] if tree.op == "call" else tree
        if callee.op not in ("name", "attr") or (callee.op == "name" and callee.value in self._locals):
            return None
        name = self._piece.file.aliases.get(callee.value, callee.value)
        piece = rewriter.side.function(self._piece, name, name in rewriter.borrowed)
        if piece is None or piece in self._stack or name in rewriter.named_there:
            return None
        if (
            len(self._stack) > _DEEPEST_CALL
            or piece.tree.op != "lambda"
            or not self._affords(piece.tree.size)
        ):
            return None
        rewriter.inlined.append(piece)
        scope = self._inside(piece, piece.tree, tree)
        *head, body = piece.tree.kids
        parameters = [kid for kid in head if kid.op == "param"]
        if callee.op == "attr":
            scope.values["this"] = self.expression(callee.kids[0])
        if tree.op != "call" and parameters:  # handed to something else, as a lambda would be
            return scope.expression(piece.tree)
        given = [self.expression(kid) for kid in tree.kids[1:]] if tree.op == "call" else []
        scope.values.update(_arguments(parameters, given, scope))
        marks = [scope.expression(kid) for kid in head if kid.op == "mark"]
        return _as_value(scope.expression(body), marks, tree)

    def _closure(self, tree: Tree) -> Tree:
        name, outer = tree.kids[0].value, dict(self.values)
        function = self._closures.pop(name)  # while it is being put in, in case it calls itself
        parameters = function.parameters
        self.values.update(_arguments(parameters, [self.expression(kid) for kid in tree.kids[1:]], self))
        body = self.expression(function.kids[-1]) if self._affords(function.size) else NOTHING
        self.values, self._closures[name] = outer, function
        return _as_value(body, [], tree)

    def _inside(self, piece: Piece, tree: Tree, use: Tree) -> "_Scope":
        line = self._line or (use.line if piece.file is not self._piece.file else 0)
        return _Scope(self._rewriter, piece, tree, (*self._stack, piece), line)


def _signatures(tree: Tree) -> Counter[tuple[str, ...]]:
    """Those of the loops and closures that have several variables, and so could mistake one for another."""
    found = (_signature(part) for part in tree.walk() if part.op in ("lambda", "loop"))
    return Counter(names for names in found if len(names) > 1)


def _signature(scope: Tree) -> tuple[str, ...]:
    """Its variables. If it has only one, then with those of the loops and closures in it."""
    names = _own_variables(scope)
    inner = (part for part in scope.walk() if part.op in ("lambda", "loop"))
    return tuple([name for part in inner for name in _own_variables(part)] if len(names) == 1 else names)


def _own_variables(scope: Tree) -> list[str]:
    own = scope.kids[:1] if scope.op == "loop" else scope.parameters
    return [name for part in own for name in _bound(part) if name != "_"]


def _arguments(parameters: Sequence[Tree], given: Sequence[Tree], scope: _Scope) -> Mapping[str, Tree]:
    if len(given) == 1 and given[0].op == "map" and len(parameters) > 1:  # `f({a, b})`
        given = given[0].kids
    values = {
        kid.value: scope.expression(kid.kids[-1])
        for kid in parameters
        if kid.kids and kid.kids[-1].op != "mark"
    }
    values.update(
        zip([kid.value for kid in parameters], (kid for kid in given if kid.op != "kw"), strict=False)
    )
    return values | {kid.value: kid.kids[0] for kid in given if kid.op == "kw"}


def _as_value(body: Tree, marks: list[Tree], use: Tree) -> Tree:
    steps = [step for step in flat(body) if (step.op, step.value) != ("other", "defined")]
    if (
        len(steps) == 1
        and steps[0].op == "return"
        and steps[0].kids
        and all(m.kids[0].size < 3 for m in marks)
    ):
        return steps[0].kids[0]
    return Tree("inline", "", [Tree("block", "", [*marks, body])], use.at)


def _bound(target: Tree) -> list[str]:
    if target.op in ("name", "param"):
        return [target.value]
    return [name for kid in target.kids for name in _bound(kid)] if target.op in ("list", "other") else []


def _root(tree: Tree) -> str:
    while tree.op in ("attr", "index", "call"):
        tree = tree.kids[0]
    return tree.value
