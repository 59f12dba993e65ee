"""Spellings that are taken as one, except where a change trades one for the other.

`x == false` is `not x` until it becomes `x != true`, which an absent `x` passes. So one of the two is given a mark.
"""

import re
from collections import Counter
from collections.abc import Iterator, Sequence, Set
from functools import cached_property

from ruleward.checks.meaning.facts import checks
from ruleward.checks.meaning.idioms import is_fixed
from ruleward.checks.meaning.vocabulary import DEPENDENCIES
from ruleward.model.digest import digest
from ruleward.readers.code.tree import NOTHING, NULL, Span, Tree
from ruleward.readers.code.words import folded, words_of

_TEST_AT = {"if": 0, "cond": 0, "not": 0, "loop": 2}
_STEPS_FROM = {"block": 0, "if": 1, "loop": 3}
_SIGNS = frozenset({"==", "!=", "<", "<=", ">", ">="})
_SPREAD = frozenset({"name", "attr", "call", "index"})  # entries of an object whose keys are not in sight
_CASTS = ("(double)", "(float)", "(decimal)")
_CAST_TO_FRACTION = re.compile("|".join(map(re.escape, _CASTS)))
_FRACTION = re.compile(r"\d\.\d|\b\d+[dfm]\b", re.IGNORECASE)
NOT_IN_TREES = [text.encode() for text in ("await ", *_CASTS)]  # so only the text shows that they changed


class Spelling:
    """How a unit is written, before anything in it is rewritten."""

    def __init__(self, unit: Tree) -> None:
        self.parts = list(unit.walk())
        self.tests = [test for part in self.parts for test in _tests(part)]

    @cached_property
    def tested(self) -> set[str]:
        return {test.form for test in self.tests}

    @cached_property
    def flags(self) -> set[tuple[str, str]]:
        """What is compared with `true` or `false`, and with which."""
        return {(flag[0].form, flag[1].value) for part in self.parts if (flag := _flag(part))}

    @cached_property
    def members(self) -> set[str]:
        """With those that are read by a key or a getter."""
        names = (part.value for part in self.parts if part.op in ("attr", "str"))
        return {
            folded(spelt) for name in names for spelt in (name, re.sub("^([gG]et|is)(?=[A-Z])", "", name))
        }

    @cached_property
    def measured(self) -> set[str]:
        sizes = (part for part in self.parts if part.last == "length" or part.last.endswith("Empty"))
        return {kid.form for part in sizes for kid in part.kids}

    @cached_property
    def uses(self) -> Counter[str]:
        return Counter(part.value for part in self.parts if part.op == "name")

    @cached_property
    def awaited(self) -> set[str]:
        return {part.kids[0].form for part in self.parts if part.op == "call" and part.is_awaited}

    @cached_property
    def merges(self) -> dict[frozenset[str], list[Tree]]:
        """The objects that others are spread into, by their entries."""
        found: dict[frozenset[str], list[Tree]] = {}
        for part in self.parts:
            if part.op == "map" and any(kid.op in _SPREAD for kid in part.kids):
                found.setdefault(frozenset(map(_entry, part.kids)), []).append(part)
        return found

    @cached_property
    def places(self) -> dict[tuple[str, str], dict[int, Tree]]:
        """For what is looped over and a variable: the loops, by which part of each item it takes."""
        found: dict[tuple[str, str], dict[int, Tree]] = {}
        keys = {part.kids[1].form for part in self.parts if part.op == "index"}
        for loop in (part for part in self.parts if part.op == "loop"):
            variable, over = loop.kids[:2]
            for at, kid in enumerate(variable.kids) if variable.op == "list" else [(-1, variable)]:
                if kid.op == "name" and kid.value != "_" and kid.form not in keys:
                    found.setdefault((over.form, kid.value), {})[at] = loop
        return found

    @cached_property
    def divisions(self) -> list[Tree]:
        return [part for part in self.parts if (part.op, part.value) == ("bin", "/")]

    @cached_property
    def calls(self) -> dict[str, list[Tree]]:
        found: dict[str, list[Tree]] = {}
        for part in self.parts:
            if part.op == "call":
                found.setdefault(part.kids[0].form, []).append(part)
        return found


def nuances(here: Spelling, there: Spelling, variables: Set[str], edited: Set[str]) -> dict[Tree, Tree]:
    """What stands for some parts of this side. Both sides have the `variables`; the change edits the `edited`."""
    tested = {*here.tests, *(side for test in here.tests if test.value in _SIGNS for side in test.kids)}
    found = dict(_absences(here, there)) | dict(_shadowed(here, there, variables))
    found.update([*_overriding(here, there), *_unpacked(here, there), *_widened(here, there)])
    found.update(_optionals(here, there))
    for form, calls in here.calls.items():
        others = there.calls.get(form, ())
        if others and calls[0].last not in edited:  # else its callers only follow suit
            found.update(_given_more([call for call in calls if call in tested], others))
    return found | dict(_unawaited(here, there, edited))


def _absences(here: Spelling, there: Spelling) -> Iterator[tuple[Tree, Tree]]:
    """What is absent is not `false`, and in JavaScript an empty list is not absent."""
    for part in here.parts:
        if (flag := _flag(part)) and flag[1].value == "false":
            form = flag[0].form
            is_traded = (form, "true") in there.flags and (form, "true") not in here.flags
            is_bare = "?." in flag[0].quote and form in there.tested
            if (is_traded or is_bare) and (form, "false") not in there.flags:
                yield flag[1], Tree("str", "false", at=flag[1].at)
        elif (part.op, part.value) == ("attr", "length"):
            form = part.kids[0].form
            if form in there.tested and form not in there.measured:
                yield part, Tree("attr", "own length", part.kids, part.at)


def _optionals(here: Spelling, there: Spelling) -> Iterator[tuple[Tree, Tree]]:
    """What the other side asks whether it `isPresent` is an `Optional`, which is empty when it is absent."""
    for calls in (calls for calls in here.calls.values() if calls[0].last == "isEmpty"):
        held = calls[0].kids[0].kids
        if held and Tree("attr", "isPresent", held).form in there.calls:
            yield from ((call, Tree("bin", "==", [*call.kids[0].kids, NULL], call.at)) for call in calls)


def _shadowed(here: Spelling, there: Spelling, variables: Set[str]) -> Iterator[tuple[Tree, Tree]]:
    """`order.total` gives way to a variable `total`, which is not read from it."""
    for part in here.parts:
        name = part.value if part.op == "attr" else ""
        if name in variables and there.uses[name] > here.uses[name] and folded(name) not in there.members:
            yield part, Tree("attr", f"own {name}", part.kids, part.at)


def _overriding(here: Spelling, there: Spelling) -> Iterator[tuple[Tree, Tree]]:
    """Entries are in no order, except that of two with one key the later wins: `{...defaults, ...given}`."""
    for entries in here.merges.keys() & there.merges.keys():
        others = set(map(_precedence, there.merges[entries]))
        if others != set(map(_precedence, here.merges[entries])):
            for merge in here.merges[entries]:
                note = Tree("other", f"nuance:order:{_precedence(merge)}", at=merge.at)
                yield merge, merge.with_kids([*merge.kids, note])


def _precedence(merge: Tree) -> str:
    """What each spread may override."""
    spreads = (at for at, kid in enumerate(merge.kids) if kid.op in _SPREAD)
    return digest(*(str(sorted(map(_entry, merge.kids[: at + 1]))) for at in spreads))


def _entry(entry: Tree) -> str:
    return entry.value if entry.op == "kw" else entry.form


def _unpacked(here: Spelling, there: Spelling) -> Iterator[tuple[Tree, Tree]]:
    """A variable that took the keys takes the elements: `in` for `of`, or Go's `_, x` for `x`."""
    for key, loops in here.places.items():
        if key in there.places and loops.keys().isdisjoint(there.places[key]):
            for at, loop in loops.items():
                head = Span(loop.line, loop.quote.removesuffix(loop.kids[3].quote).partition(" {")[0].strip())
                body = Tree("block", "", [Tree("other", f"nuance:formula:{at}", at=head), loop.kids[3]])
                yield loop, loop.with_kids([*loop.kids[:3], body])


def _widened(here: Spelling, there: Spelling) -> Iterator[tuple[Tree, Tree]]:
    """Without its `(double)`, a division of whole numbers drops the fraction."""
    whole = {
        part.form
        for part in there.divisions
        if not (_CAST_TO_FRACTION.search(part.quote) or _FRACTION.search(part.quote))
    }
    whole -= {part.form for part in here.divisions if not _CAST_TO_FRACTION.search(part.quote)}
    for part in (part for part in here.divisions if part.form in whole):
        yield part, part.with_kids([Tree("other", "fraction", part.kids[:1]), *part.kids[1:]])


def _given_more(calls: list[Tree], others: Sequence[Tree]) -> Iterator[tuple[Tree, Tree]]:
    """A call that is tested gains an argument, other than a context that is handed on."""
    longest = max(others, key=lambda other: len(other.kids))
    known = {kid.form for kid in longest.kids}
    for call in (call for call in calls if len(call.kids) > len(longest.kids)):
        fresh = [kid for kid in call.kids[1:] if kid.form not in known]
        if all(DEPENDENCIES.isdisjoint(words_of(kid.last)[-1:]) and not is_fixed(kid) for kid in fresh):
            yield call, call.with_kids([*call.kids, Tree("bool", "more")])


def _unawaited(here: Spelling, there: Spelling, edited: Set[str]) -> Iterator[tuple[Tree, Tree]]:
    """A check that is not waited for stops nothing, and a promise is always true."""
    dropped = there.awaited - here.awaited
    calls = {call for form in dropped for call in here.calls.get(form, ()) if call.last not in edited}
    if not calls:
        return
    steps = [step for part in here.parts for step in part.kids[_STEPS_FROM.get(part.op, len(part.kids)) :]]
    yield from ((step, NOTHING) for step in steps if step in calls and checks(step.last))
    promised = {step.kids[0].form for step in steps if step.op == "assign" and step.kids[1] in calls}
    for part in [*here.tests, *(kid for test in here.tests if test.op == "call" for kid in test.kids[1:])]:
        if part in calls or part.form in promised:
            yield part, Tree("other", "no await", [part.placed(part.at)], part.at)


def _tests(part: Tree) -> Sequence[Tree]:
    """Those of its kids that are asked whether they hold. The last of `a or b` may be a default instead."""
    if part.op == "bin":
        return part.kids if part.value == "and" else part.kids[:-1] if part.value == "or" else ()
    tests = part.kids[_TEST_AT[part.op] :][:1] if part.op in _TEST_AT else ()
    return [test.kids[-1] if (test.op, test.value) == ("bin", "or") else test for test in tests]


def _flag(part: Tree) -> tuple[Tree, Tree] | None:
    if part.op != "bin" or part.value not in ("==", "!=") or len(part.kids) != 2:
        return None
    subject, value = sorted(part.kids, key=lambda kid: kid.op == "bool")
    return (subject, value) if value.op == "bool" else None
