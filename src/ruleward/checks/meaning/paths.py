"""With the same tests and the same steps, a unit can still take them on other conditions or in another order."""

from collections import Counter
from collections.abc import Callable, Iterator, Mapping, Sequence
from itertools import islice
from typing import NamedTuple

from ruleward.checks.meaning import facts
from ruleward.checks.meaning.arguments import traded
from ruleward.checks.meaning.flow import Flow, Step
from ruleward.checks.meaning.idioms import is_fixed
from ruleward.checks.meaning.logic import ALWAYS, NEVER, Diagrams, TooComplex
from ruleward.checks.meaning.vocabulary import BUSINESS, CHECKS, RECKONING, terms
from ruleward.model.code import Kind
from ruleward.readers.code.tree import UNNAMED, Tree
from ruleward.readers.code.words import folded, words_of

_MOST_STEPS = 400  # that are compared two by two
_MOST_MISROUTED = 50
Path = tuple[str, ...]  # `order.total` as ("order", "total")


class Rerouted(NamedTuple):
    kind: Kind
    before: str | None
    after: str | None
    old_line: int
    line: int


class _Outcome(NamedTuple):
    steps: list[Step]  # that come to the same
    when: int
    matters: int  # where it makes a difference whether they are taken


def rerouted(old: Flow, new: Flow, same: Mapping[str, str], is_explained: bool = False) -> list[Rerouted]:
    """Each condition that is turned round, or else the first such difference.

    `same` gives the old form of each new test that is only spelt otherwise. `is_explained` says that the unit has
    other edits, whose consequences are not to be listed again.
    """
    turned = list(_turned(old, new))
    try:
        routes = _Routes(old, new, same)
        if turned and any(routes.misrouted()):
            return turned
        found = routes.difference(is_explained)
    except TooComplex:
        if turned:
            return turned
        found = None if is_explained else _reworded(old, new)
    if not (found or is_explained):
        calls = traded(old.calls, new.calls)
        return [Rerouted("order", was.quote, now.quote, was.line, now.line) for was, now in calls]
    return [found] if found else []


class _Routes:
    def __init__(self, old: Flow, new: Flow, same: Mapping[str, str]) -> None:
        self._old, self._new, self._diagrams = old, new, Diagrams()
        self._before = self._diagrams.build(old.circuit, lambda test: test.form)
        self._after = self._diagrams.build(new.circuit, lambda test: same.get(test.form, test.form))
        was = {test.form: test for test in old.circuit.tests.values()}
        now = {same.get(test.form, test.form): test for test in new.circuit.tests.values()}
        self._shared, self._unshared = was.keys() & now.keys(), was.keys() ^ now.keys()
        self._possible = self._diagrams.possible({name: test for name, test in was.items() if name in now})

    def difference(self, is_explained: bool) -> Rerouted | None:
        swapped = list(_swapped(self._old.steps, self._new.steps))
        for was, now in islice(self.misrouted(), _MOST_MISROUTED):
            if not is_explained and (found := _reworded(self._old, self._new)):
                return found
            pair = next(
                (pair for pair in swapped if was in pair[:2] and "test" in (pair[0].role, pair[1].role)), None
            )
            if pair and _conditions(was) == _conditions(now):
                return _reordered(*pair)
            if is_explained and (self._unshared or _conditions(was) == _conditions(now)):
                continue
            if found := _once_more(self._old, self._new, was):
                return found
            before, after = _described(was), _described(now)
            if before != after or not self._unshared:  # else a new test, judged by itself, explains it
                after += " (now reached on other conditions)" * (before == after)
                return Rerouted("guard", before, after, was.source.line, now.source.line)
        for first, second, first_now, second_now in swapped:
            together = self._diagrams.both(self._before[first.gate], self._before[second.gate])
            still = self._diagrams.both(self._after[first_now.gate], self._after[second_now.gate])
            if NEVER not in (self._diagrams.both(together, self._possible), still) and _depend(first, second):
                return _reordered(first, second, first_now, second_now)
        return (
            _repeated(self._old, self._new)
            or _stopped(self._old, self._new)
            or _cut_short(self._old, self._new)
        )

    def misrouted(self) -> Iterator[tuple[Step, Step]]:
        old, new = self._old.steps, self._new.steps
        if list(map(_exactly, old)) == list(map(_exactly, new)):  # only conditions changed
            for one, other in zip(old, new, strict=True):
                if one.role != "test" and self._differ(
                    self._before[one.gate], self._after[other.gate], ALWAYS
                ):
                    yield one, other
        for name in (roughly, _exactly):
            after = self._outcomes(self._new, self._after, name)
            for key, was in self._outcomes(self._old, self._before, name).items():
                now = after.get(key)
                if now and (len(was.steps) == len(now.steps) or self._merges(was.steps[0])):
                    matters = self._diagrams.both(was.matters, now.matters)
                    yield from (
                        [(was.steps[0], now.steps[0])] if self._differ(was.when, now.when, matters) else ()
                    )

    def _merges(self, step: Step) -> bool:
        """Calls can be merged or split too, if all of that name are the same."""
        if step.role != "call":
            return _is_plain(step)
        steps = (other for other in [*self._old.steps, *self._new.steps] if other.role == "call")
        return all(
            other.value.form == step.value.form for other in steps if other.value.last == step.value.last
        )

    def _differ(self, before: int, after: int, matters: int) -> bool:
        """Whether they do however the tests come out that only one side has."""
        diagrams = self._diagrams
        apart = diagrams.choose(before, diagrams.choose(after, NEVER, ALWAYS), after)
        apart = diagrams.both(apart, diagrams.both(self._possible, matters))
        return apart != NEVER and diagrams.whatever(apart, self._shared) == ALWAYS

    def _outcomes(self, flow: Flow, built: list[int], name: Callable[[Step], str]) -> dict[str, _Outcome]:
        diagrams = self._diagrams
        found: dict[str, _Outcome] = {}
        assigned: dict[str, int] = {}
        overwritten: dict[str, int] = {}
        for step in flow.steps:
            assigned[step.target.form] = diagrams.either(
                assigned.get(step.target.form, NEVER), built[step.gate]
            )
        for step in reversed([step for step in flow.steps if step.role != "test"]):
            gate, target = built[step.gate], step.target.form
            is_fresh = all(part.form != target for part in step.value.walk())
            if step.role == "assign":
                gate = diagrams.choose(overwritten.get(target, NEVER), NEVER, gate)
                overwritten[target] = diagrams.either(
                    overwritten.get(target, NEVER), gate if is_fresh else NEVER
                )
            # It does not matter how early a variable is set, but only to what.
            is_variable = step.target.op == "local" and step.target.quote not in flow.parameters
            matters = assigned[target] if is_variable and is_fresh else ALWAYS
            steps, total, _ = found.get(key := name(step), ([], NEVER, ALWAYS))
            found[key] = _Outcome([step, *steps], diagrams.either(total, gate), matters)
        return dict(reversed(found.items()))


def _exactly(step: Step) -> str:
    return f"{step.role} {step.target.form} {step.value.form}"


def roughly(step: Step) -> str:
    """A call is the same step whatever variables it is handed."""
    if step.value.op != "call":
        return _exactly(step)
    given = [kid.form for kid in step.value.kids[1:] if is_fixed(kid.kids[0] if kid.op == "kw" else kid)]
    return f"{step.role} {step.target.form} {folded(step.value.last)} {given}"


def _is_plain(step: Step) -> bool:
    """Whether steps like it can be merged or split without changing their form."""
    if step.role == "value" or step.target.value == UNNAMED:
        return False
    return (
        step.role == "throw" or (is_fixed(step.value) and step.value.op != "null") or step.value.op == "bin"
    )


def _reworded(old: Flow, new: Flow) -> Rerouted | None:
    """A condition that joins or negates the same tests otherwise."""
    before, after = ({tree.form: tree for tree in flow.conditions} for flow in (old, new))
    for was in (tree for form, tree in before.items() if form not in after):
        for now in (tree for form, tree in after.items() if form not in before):
            if _tests(was) & _tests(now):
                return Rerouted("operator", was.quote, now.quote, was.line, now.line)
    return None


def _turned(old: Flow, new: Flow) -> Iterator[Rerouted]:
    """Conditions that join or negate just the same tests otherwise, while their branches stay as they were."""
    before, after = ({tree.form: tree for tree in flow.conditions} for flow in (old, new))
    shared = set(map(roughly, old.steps)) & set(map(roughly, new.steps))
    fresh = {frozenset(_tests(tree)): tree for form, tree in after.items() if form not in before}
    for was in (tree for form, tree in before.items() if form not in after):
        if now := fresh.pop(frozenset(_tests(was)), None):
            under, under_now = _branches(old, was), _branches(new, now)
            moved = {step for step, _ in under ^ under_now} & shared
            if len(moved) <= len(under & under_now):
                yield Rerouted("operator", was.quote, now.quote, was.line, now.line)


def _branches(flow: Flow, condition: Tree) -> set[tuple[str, bool]]:
    steps = (step for step in [*flow.steps, *flow.jumps] if step.role != "test")
    return {(roughly(step), holds) for step in steps for test, holds in step.under if test is condition}


def _once_more(old: Flow, new: Flow, call: Step) -> Rerouted | None:
    """A call that comes to one branch or leaves it, while the others keep theirs."""
    before, after = (
        {tuple(_conditions(step)): step for step in flow.steps if _exactly(step) == _exactly(call)}
        for flow in (old, new)
    )
    alone = [(before | after)[place] for place in before.keys() ^ after.keys()]
    if call.role != "call" or len(alone) != 1 or not after:
        return None
    text, line = _described(alone[0]), alone[0].source.line
    is_gone = len(before) > len(after)
    return Rerouted("guard", text, None, line, 0) if is_gone else Rerouted("guard", None, text, 0, line)


def _repeated(old: Flow, new: Flow) -> Rerouted | None:
    """A refusal, a sum or an action that moved into a loop or out of one."""
    if any(fact.kind == "operator" for fact in [*old.facts, *new.facts]):  # `any()` stands for a loop
        return None
    after = _by_form(new.steps)
    for form, was in _by_form(old.steps).items():
        adds_up = was.role == "assign" and was.target.form in was.value.form
        counts = adds_up or was.role == "throw" or (was.role == "call" and facts.acts(was.value))
        now = after.get(form, was)
        if counts and now.loops != was.loops and now.lambdas == was.lambdas:
            text = f"{now.source.quote} (now {'inside' if now.loops > was.loops else 'outside'} a loop)"
            return Rerouted("order", was.source.quote, text, was.source.line, now.source.line)
    return None


def _stopped(old: Flow, new: Flow) -> Rerouted | None:
    """A condition that skipped one round of a loop now ends the loop, or the reverse."""
    before, after = (
        {(*_conditions(step), step.loops, step.lambdas): step for step in flow.jumps} for flow in (old, new)
    )
    for place, was in before.items():
        if (now := after.get(place, was)).role != was.role:
            return Rerouted("guard", _described(was), _described(now), was.source.line, now.source.line)
    return None


def _cut_short(old: Flow, new: Flow) -> Rerouted | None:
    """A `break` that comes or goes, after a step that a later round would do otherwise or again."""
    before, after = ({_exactly(step): step for step in flow.steps if step.loops} for flow in (old, new))
    alone = [(before | after)[form] for form in before.keys() ^ after.keys()]
    if [step.role for step in alone] != ["break"]:
        return None
    stop = alone[0]
    for form, step in (before if stop in before.values() else after).items():
        counts = step.role == "call" or (step.role == "assign" and not is_fixed(step.value))
        if counts and step.loops == stop.loops and _conditions(step) == _conditions(stop):
            was, now = before[form], after[form]
            texts = [it.source.quote + "; then break" * (it is step) for it in (was, now)]
            return Rerouted("guard", texts[0], texts[1], was.source.line, now.source.line)
    return None


def _tests(tree: Tree) -> set[str]:
    if tree.op == "not" or (tree.op == "bin" and tree.value in ("and", "or")):
        return set().union(*map(_tests, tree.kids))
    return {tree.form}


def _conditions(step: Step) -> list[tuple[str, bool]]:
    return [(tree.form, holds) for tree, holds in step.under]


def _described(step: Step) -> str:
    conditions = [f"{'if' if holds else 'unless'} {tree.quote}" for tree, holds in step.under[-2:]]
    return f"{step.source.quote} ({', '.join(conditions)})" if conditions else step.source.quote


def _reordered(first: Step, second: Step, first_now: Step, second_now: Step) -> Rerouted:
    before = f"{first.source.quote}; then {second.source.quote}"
    after = f"{second_now.source.quote}; then {first_now.source.quote}"
    return Rerouted("order", before, after, first.source.line, second_now.source.line)


def _swapped(old: Sequence[Step], new: Sequence[Step]) -> Iterator[tuple[Step, Step, Step, Step]]:
    """Two steps in their old order, then the same two on the new side, where the order is the reverse."""
    before, after = _by_form(old), _by_form(new)
    places = {form: at for at, form in enumerate(after)}
    shared = [form for form in before if form in places]
    ranked = sorted(shared, key=places.__getitem__)
    moved = [at for at, form in enumerate(shared) if form != ranked[at]]
    shared = shared[moved[0] : moved[-1] + 1][:_MOST_STEPS] if moved else []
    for at, first in enumerate(shared):
        for second in shared[at + 1 :]:
            if places[first] > places[second] and before[first].source.line != before[second].source.line:
                yield before[first], before[second], after[first], after[second]


def _by_form(steps: Sequence[Step]) -> dict[str, Step]:
    forms = list(map(_exactly, steps))
    counts = Counter(forms)
    return {form: step for form, step in zip(forms, steps, strict=True) if counts[form] == 1}


def _depend(first: Step, second: Step) -> bool:
    """Whether one changes what the other reads or changes."""
    if first.role == second.role == "call":
        verbs = [words_of(step.value.last)[:1] for step in (first, second)]
        checks = all(verb and verb[0] in CHECKS for verb in verbs)
        if (
            checks
            or first.value.last == second.value.last
            or not (_matters(first.value) and _matters(second.value))
        ):
            return False
    return any(
        written[: len(read)] == read or read[: len(written)] == written
        for writer, reader in ((first, second), (second, first))
        for written in _written(writer)
        for read in (*_paths(reader.value), *_written(reader))
    )


def _matters(call: Tree) -> bool:
    return facts.acts(call) or bool(terms(call.last) & BUSINESS)


def _written(step: Step) -> list[Path]:
    if step.role == "assign":
        return _paths(step.target)[:1]
    if step.role != "call":
        return []
    callee, *given = step.value.kids
    owner = _paths(callee.kids[0])[:1] if callee.op == "attr" else [("this",)] if not given else []
    handed = [path for kid in given for path in _paths(kid)] if facts.acts(step.value) else []
    sets_itself = not given and facts.verb_of(step.value) in RECKONING | {"set"}
    return [*owner, *handed] if facts.acts(step.value) or callee.op == "attr" or sets_itself else []


def _paths(tree: Tree) -> list[Path]:
    if tree.op in ("name", "local"):
        return [] if is_fixed(tree) else [(folded(tree.quote if tree.value == UNNAMED else tree.value),)]
    if tree.op == "attr":
        inner = _paths(tree.kids[0])
        return (
            [(*inner[0], folded(tree.value))]
            if tree.kids[0].op in ("name", "local", "attr") and inner
            else inner
        )
    kids = [*tree.kids[0].kids, *tree.kids[1:]] if tree.op == "call" else tree.kids
    return [path for kid in kids for path in _paths(kid)]
