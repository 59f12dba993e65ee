"""What one side of a unit does around a fact: the step that it stands in, those it guards, and who reads what."""

from collections.abc import Iterable
from functools import cached_property

from ruleward.checks.meaning.facts import Fact
from ruleward.checks.meaning.flow import Flow, Step
from ruleward.checks.meaning.paths import roughly
from ruleward.readers.code.tree import Tree

_MOST_GUARDED = 6
_STATEMENT_LINES = 30  # how far above a fact its statement may start
_LARGEST = 200  # nodes of a step that are searched


class Usage:
    def __init__(self, flow: Flow) -> None:
        self._flow = flow
        steps = [step for step in flow.steps if step.role != "test"]
        self._forms = set(map(roughly, steps))
        self._lines = {step.source.line: step for step in steps}
        self._under: dict[int, list[Step]] = {}
        for step in steps:
            for condition, _ in step.under:
                self._under.setdefault(id(condition), []).append(step)

    def takes(self, step: Step) -> bool:
        return roughly(step) in self._forms

    def around(self, fact: Fact) -> Step | None:
        lines = range(fact.source.line, fact.source.line - _STATEMENT_LINES, -1)
        return next((self._lines[line] for line in lines if line in self._lines), None)

    def guarded_by(self, fact: Fact) -> list[Step]:
        return self._under.get(id(fact.source), [])[:_MOST_GUARDED] if fact.sort == "test" else []

    def uses(self, tree: Tree) -> set[str]:
        """The kinds of tree that it is directly a part of: "attr" where a member of it is read."""
        return self._uses.get(tree.form, set())

    @cached_property
    def tested(self) -> set[str]:
        """The variables in its conditions."""
        return _variables(self._flow.conditions)

    @cached_property
    def reckoned(self) -> set[str]:
        """The variables in its formulas and filters."""
        return _variables(fact.tree for fact in self._flow.facts if fact.sort in ("formula", "filter"))

    @cached_property
    def _uses(self) -> dict[str, set[str]]:
        found: dict[str, set[str]] = {}
        values = (step.value for step in self._flow.steps if step.value.size < _LARGEST)
        for part in (part for value in values for part in value.walk()):
            for kid in part.kids:
                found.setdefault(kid.form, set()).add(part.op)
        return found


def _variables(trees: Iterable[Tree]) -> set[str]:
    return {part.quote for tree in trees for part in tree.walk() if part.op == "local"}
