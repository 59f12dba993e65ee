"""What a run of statements does, and the conditions under which it jumps away."""

from typing import NamedTuple

from ruleward.model.cobol import Trigger
from ruleward.readers.cobol.action import Action
from ruleward.readers.cobol.operands import Scope
from ruleward.readers.cobol.paths import Path, Paths
from ruleward.readers.cobol.phrasing import listed, subject
from ruleward.readers.cobol.predicates import Predicate, atom, join, negate

ALWAYS = atom("TRUE", "always", "never")
NESTED = Action("a further decision follows")
LOOP = Action("a loop runs")

Escapes = dict[str, Predicate]  # by what is left, as in Action.leaves

_FINAL = ("PARAGRAPH", "PROGRAM")
_MOST_STEPS = 4
_PHRASES = {
    "SIZE ERROR": ("the result does not fit in {}", "the result fits in {}"),
    "AT END": ("the end of {} is reached", "a record of {} was read"),
    "INVALID KEY": ("the key is not valid for {}", "the key is valid for {}"),
    "OVERFLOW": ("{} overflows", "{} does not overflow"),
    "EXCEPTION": ("{} fails", "{} succeeds"),
    "END-OF-PAGE": ("the page of {} is full", "the page of {} is not full"),
    "NO DATA": ("no message is waiting", "a message is waiting"),
}


class Outcome(NamedTuple):
    steps: list[Action]
    escapes: Escapes


def summary(steps: list[Action]) -> str:
    """Calculations and the way out are never among the steps left unsaid."""
    clauses = list(dict.fromkeys(step.clause for step in steps))
    if len(clauses) > _MOST_STEPS:
        ranked = sorted(
            steps, key=lambda step: (step.type != "CALCULATION" and not step.leaves, not step.logic)
        )
        kept = set(list(dict.fromkeys(step.clause for step in ranked))[: _MOST_STEPS - 1])
        clauses = [
            *(each for each in clauses if each in kept),
            f"{len(clauses) - len(kept)} more steps are taken",
        ]
    return listed(clauses) or "nothing is done"


def of_if(taken: Outcome, other: Outcome | None, scope: Scope) -> str:
    if other:
        return f"{summary(taken.steps)}; otherwise {summary(other.steps)}"
    flags = [item for step in taken.steps if step.type == "FLAG-MUTATION" for item in step.writes]
    names = list(dict.fromkeys(scope.term(item.name) for item in flags if item.level != 88))
    return summary(taken.steps) + (f"; otherwise {subject(names)} left unchanged" if names else "")


def phrase_test(verb: str, label: str, about: str) -> Predicate:
    phrase = label.removeprefix("NOT ")
    yes, no = ("no entry of {} matches", "an entry of {} matches") if verb == "SEARCH" else _PHRASES[phrase]
    test = atom(phrase.replace(" ", "_").replace("-", "_"), yes.format(about), no.format(about))
    return test if phrase == label else negate(test)


def own_trigger(head: str, arm: str, path: Path, repeats: bool = False) -> Trigger:
    """For a loop, `arm` ends the repeating, and has no part in whether the loop is reached."""
    reached = f"({path.exact.text})" if path.exact.joiner == "||" else path.exact.text
    condition = (reached or "TRUE") if repeats else " && ".join(filter(None, [reached, arm]))
    return Trigger(head, arm or path.arm.text or "TRUE", None, condition)


def under(test: Predicate, outcome: Outcome, paths: Paths) -> Outcome:
    """The outcome of a branch as seen from outside it."""
    escapes = {
        scope: test if inner is ALWAYS else paths.shorten(join("&&", [test, inner]))
        for scope, inner in outcome.escapes.items()
    }
    return Outcome(outcome.steps, escapes)


def merged(branches: list[Outcome], complete: bool, paths: Paths) -> Escapes:
    """`complete` says that one of the branches is always taken."""
    escapes: Escapes = {}
    for branch in branches:
        beside(escapes, branch.escapes, paths)
    last = [branch.steps[-1].leaves if branch.steps else "" for branch in branches]
    if complete and all(scope in _FINAL for scope in last) and escapes.keys() <= {*_FINAL}:
        return {"PROGRAM" if set(escapes) == {"PROGRAM"} else "PARAGRAPH": ALWAYS}
    return escapes


def beside(escapes: Escapes, more: Escapes, paths: Paths) -> None:
    for scope, test in more.items():
        either = [escapes[scope], test] if scope in escapes else [test]
        escapes[scope] = (
            ALWAYS if any(each is ALWAYS for each in either) else paths.shorten(join("||", either))
        )


def follow(escapes: Escapes, later: Escapes, paths: Paths) -> None:
    """A later jump happens only if no earlier one, to somewhere else, did."""
    guarded = {}
    for scope, test in later.items():
        guards = [negate(earlier) for other, earlier in escapes.items() if other != scope]
        guarded[scope] = join("&&", guards + [test] * (test is not ALWAYS)) if guards else test
    beside(escapes, guarded, paths)
