"""Bindings, derived from the Go program that hosts the rules."""

import re
from collections import defaultdict
from collections.abc import Iterable, Sequence
from functools import reduce
from typing import NamedTuple

from ruleward.checks.grl.builtins import FUNCTIONS
from ruleward.generate.go.facts import Fact, named_fact, registered_facts
from ruleward.generate.go.members import members_of, shape_of
from ruleward.generate.go.packages import Program
from ruleward.model.go import UNKNOWN, GoMethod
from ruleward.model.grl import Bindings, Method, Surface


class Derived(NamedTuple):
    bindings: Bindings
    notes: tuple[str, ...]  # what was left out or left open


def derive_bindings(sources: Sequence[str], named: Sequence[str] = ()) -> Derived:
    """`sources` are the Go files to search; `named` are facts as `Name=Type`, which win over those found."""
    program = Program(sources)
    registered = list(registered_facts(program, sources))
    given = [named_fact(program, sources, option) for option in named]
    notes = [
        f"{fact.place}: a fact's name is computed; give it as --fact Name=GoType"
        for fact in registered
        if fact.name is None and not fact.in_test and not given
    ]
    facts = []
    for name, places in sorted(_by_name(given, registered).items()):
        surfaces = [_fact_surface(program, name, fact.type) for fact in places]
        facts.append(reduce(_either, surfaces))
        if place := next((fact.place for fact, s in zip(places, surfaces, strict=True) if s.open), None):
            notes.append(
                f"{place}: {name} is left open, as not all of its members can be known from the source"
            )
    return Derived(Bindings(tuple(facts), _types_reached(program, facts)), tuple(notes))


def keep_marks(derived: Bindings, committed: Bindings) -> Bindings:
    """Go cannot say `path`, and need not say `deprecated`, so what people wrote there stays."""

    def marked(surfaces: Iterable[Surface], earlier: Iterable[Surface]) -> tuple[Surface, ...]:
        old = {(surface.name, method.name): method for surface in earlier for method in surface.methods}
        return tuple(
            surface._replace(
                methods=tuple(_marked(m, old.get((surface.name, m.name))) for m in surface.methods)
            )
            for surface in surfaces
        )

    return Bindings(marked(derived.facts, committed.facts), marked(derived.types, committed.types))


def differences(committed: Bindings, derived: Bindings) -> list[str]:
    old, new = _entries(committed), _entries(derived)
    return [
        f"{'added' if name not in old else 'removed' if name not in new else 'changed'} {name}"
        for name in sorted(old.keys() | new.keys())
        if old.get(name) != new.get(name)
    ]


def _by_name(given: list[Fact], registered: list[Fact]) -> dict[str, list[Fact]]:
    """A test's stand-in for a fact counts only where the program itself does not add that name."""
    chosen: dict[str, list[Fact]] = {}
    for facts in (registered, [fact for fact in registered if not fact.in_test], given):
        named = defaultdict(list)
        for fact in facts:
            if fact.name and fact.name != FUNCTIONS:
                named[fact.name].append(fact)
        chosen |= named
    return chosen


def _fact_surface(program: Program, name: str, type_: str) -> Surface:
    surface = _type_surface(program, type_)
    if surface is None or surface.underlying:
        return Surface(name, open=True)
    methods = tuple(
        method._replace(pointer=False, deprecated=_on(name, method.deprecated))
        for method in surface.methods
        if type_.startswith("*") or not method.pointer
    )
    # A fact is seen by its dynamic type, which can have more methods than an interface lists.
    return Surface(name, methods, surface.fields, surface.open or surface.fields is None)


def _type_surface(program: Program, type_: str) -> Surface | None:
    name, shape = type_.removeprefix("*"), shape_of(program, type_.removeprefix("*"))
    if name.startswith("*") or program.declaration(name) is None:
        return None
    if shape.declared is None:
        return Surface(name, underlying=shape.underlying) if shape.underlying else None
    members = members_of(program, name)
    methods = tuple(_method(method) for key, method in sorted(members.methods.items()) if key[:1].isupper())
    fields = tuple(sorted(field for field in members.fields.items() if field[0] != "_"))
    return Surface(name, methods, fields if shape.declared[1].kind == "struct" else None, members.open)


def _method(method: GoMethod) -> Method:
    returns = f"({', '.join(method.results)})" if len(method.results) > 1 else "".join(method.results)
    return method.signature._replace(returns="" if returns == UNKNOWN else returns)


def _on(fact: str, replacement: str | None) -> str | None:
    return f"{fact}.{replacement}" if replacement and "." not in replacement else replacement


def _either(one: Surface, other: Surface) -> Surface:
    """One name is added with two types: a call is wrong only if it is wrong for both."""
    mine, theirs = ({method.name: method for method in surface.methods} for surface in (one, other))
    methods = []
    for name in sorted(mine.keys() | theirs.keys()):
        first, second = mine.get(name), theirs.get(name)
        if first and second:
            methods.append(first if first == second else _widened(first, second))
        elif not (other if first else one).open:
            methods.append(first or theirs[name])
    fields = None
    if one.fields is not None and other.fields is not None:
        left, right = dict(one.fields), dict(other.fields)
        agreed = {name: type_ if left.get(name, type_) == type_ else UNKNOWN for name, type_ in right.items()}
        fields = tuple(sorted((left | agreed).items()))
    return Surface(one.name, tuple(methods), fields, one.open or other.open)


def _widened(first: Method, second: Method) -> Method:
    most = None if first.most is None or second.most is None else max(first.most, second.most)
    return Method(first.name, min(first.least, second.least), most)


def _types_reached(program: Program, facts: list[Surface]) -> tuple[Surface, ...]:
    """Not through unexported fields: a rule can only compare those, and they lead to the whole program."""
    types: dict[str, Surface | None] = {}
    waiting = list(facts)
    for surface in waiting:
        spellings = [
            surface.underlying,
            *(type_ for name, type_ in surface.fields or () if name[:1].isupper()),
        ]
        spellings += [type_ for method in surface.methods for type_ in (*method.params, method.returns)]
        for name in re.findall(r"\w+\.\w+", " ".join(spellings)):
            if name not in types:
                types[name] = reached = _type_surface(program, name)
                waiting += [reached] if reached else []
    return tuple(surface for _, surface in sorted(types.items()) if surface)


def _marked(method: Method, old: Method | None) -> Method:
    if old is None:
        return method
    deprecated = method.deprecated if method.deprecated or old.deprecated is None else old.deprecated
    return method._replace(path=old.path, deprecated=deprecated)


def _entries(bindings: Bindings) -> dict[str, object]:
    entries: dict[str, object] = {}
    for surface in (*bindings.facts, *bindings.types):
        entries[surface.name] = (surface.open, surface.underlying, surface.fields is None)
        entries |= {f"{surface.name}.{method.name}()": method for method in surface.methods}
        entries |= {f"{surface.name}.{name}": type_ for name, type_ in surface.fields or ()}
    return entries
