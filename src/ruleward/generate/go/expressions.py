"""The static type of an expression, across files and packages."""

from typing import NamedTuple

from ruleward.generate.go.members import full_signature, members_of, shape_of
from ruleward.generate.go.packages import Context, Package, Program
from ruleward.model.go import UNKNOWN, Move, Origin
from ruleward.model.grl import item_type

_DEEPEST = 20


class Meaning(NamedTuple):
    """A value, a string constant, something to call, or a package; by default, not known."""

    type: str = UNKNOWN
    text: str | None = None
    results: tuple[str, ...] = ()
    package: Package | None = None


def evaluate(program: Program, context: Context, origin: Origin, depth: int = 0) -> Meaning:
    meaning = Meaning()
    for move, detail in origin if depth < _DEEPEST else ():
        if move == "type":
            meaning = Meaning(program.qualify(context, detail))
        elif move == "text":
            meaning = Meaning("string", detail)
        elif move == "name":
            meanings = (_global(program, package, detail, depth) for package in program.in_scope(context))
            meaning = next(filter(None, meanings), None) or Meaning(package=program.imported(context, detail))
        elif move == "member" and meaning.package:
            meaning = _global(program, meaning.package, detail, depth) or _foreign(meaning.package, detail)
        else:
            meaning = _apply(program, meaning, move, detail)
    return meaning


def _apply(program: Program, meaning: Meaning, move: Move, detail: str) -> Meaning:
    if move == "call":
        return Meaning(meaning.results[int(detail)]) if int(detail) < len(meaning.results) else Meaning()
    if meaning.type == UNKNOWN:
        return Meaning()
    if move == "address":
        return Meaning("*" + meaning.type)
    if move == "deref":
        return Meaning(meaning.type.removeprefix("*"))
    if move == "item":
        return Meaning(item_type(shape_of(program, meaning.type).underlying) or UNKNOWN)
    members = members_of(program, meaning.type)
    if detail in members.methods:
        return Meaning(results=members.methods[detail].results)
    return Meaning(members.fields.get(detail, UNKNOWN))


def _global(program: Program, package: Package, name: str, depth: int) -> Meaning | None:
    if variables := package.variables.get(name):
        return evaluate(program, *variables[0], depth + 1) if len(variables) == 1 else Meaning()
    meanings = {
        Meaning(results=full_signature(program, context, function).results)
        for context, function in package.methods.get("", ())
        if function.signature.name == name
    }
    # Calling a type converts to it.
    meanings |= {Meaning(results=(program.qualify(at, name),)) for at, _ in package.types.get(name, ())}
    return None if not meanings else meanings.pop() if len(meanings) == 1 else Meaning()


def _foreign(package: Package, name: str) -> Meaning:
    """Of the code that is not here to read, only Grule's own constructor matters."""
    return Meaning(results=(f"{package.label}.IDataContext",)) if name == "NewDataContext" else Meaning()
