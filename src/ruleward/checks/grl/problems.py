"""The wording of each thing that can be wrong at a call site."""

from collections.abc import Collection
from typing import NamedTuple

from ruleward.checks.grl.builtins import TEXT
from ruleward.checks.grl.values import Members, Types
from ruleward.model.grl import INTEGERS, Argument, Method
from ruleward.readers.common.nearest import nearest


class Problem(NamedTuple):
    category: str
    message: str
    fix: str
    suggestion: str = ""
    why: str = ""  # where the category's own reason does not fit


def no_method(owner: str, name: str, members: Members) -> Problem:
    if name in (members.fields or ()):
        fix = f"{name} is a field: read it without parentheses."
        return Problem("unknown-method", f"{owner} has no method {name}", fix)
    usable = [method.name for method in members.methods.values() if method.deprecated is None]
    meant = nearest(name, usable) or nearest(name, members.methods)
    return _missing(f"{owner} has no method {name}", meant, _choices("Call", usable, owner, "method"))


def no_field(owner: str, name: str, members: Members) -> Problem:
    message, fields = f"{owner} has no field {name}", members.fields or {}
    if name in members.methods:
        return _missing(message, f"{name}()", "")
    return _missing(message, nearest(name, fields), _choices("Use", fields, owner, "field"))


def dot_on_map(owner: str, name: str) -> Problem:
    message = f"{owner} is a map, so it has no field {name}"
    return Problem("unknown-method", message, f'Index it: `["{name}"]`.', f'["{name}"]')


def no_function(name: str, types: Types) -> Problem:
    owners = sorted(fact for fact, members in types.facts.items() if name in members.methods)
    meant = f"{owners[0]}.{name}" if owners else nearest(name, types.functions.methods)
    fix = "Call it on the fact that has it: only Grule's built-in functions stand alone."
    return _missing(f"there is no built-in function {name}", meant, fix)


def no_rule(name: str, rules: Collection[str]) -> Problem:
    message = f"Retract names {name}, which is no rule of this set, so it does nothing"
    return _missing(message, nearest(name, rules), "Name a rule of this set, or remove the call.")


def needs_pointer(call: str, type_: str) -> Problem:
    message = f"{call} has a pointer receiver, which Grule cannot call on a {type_} value"
    return Problem(
        "unknown-method", message, f"In Go, make it a *{type_}, or give the method a value receiver."
    )


def wrong_count(call: str, method: Method, given: int) -> Problem:
    if method.most is None:
        count = f"at least {method.least}"
    else:
        count = str(method.least) if method.least == method.most else f"{method.least} to {method.most}"
    types = f" ({', '.join(method.params)})" if method.params else ""
    message = f"{call} takes {count} argument(s), called with {given}"
    return Problem("wrong-arity", message, f"Pass {count} argument(s){types}.")


def wrong_type(call: str, position: int, param: str, given: str, argument: Argument) -> Problem:
    wanted = "string" if param == TEXT else param
    literal = argument.text if len(argument.text) <= 40 else ""
    message = f"{call}'s argument {position} must be {wanted}, not {given}" + (
        f" ({literal})" if literal else ""
    )
    if (wanted, given) == ("float64", "int64") and literal.lstrip("-").isdecimal():
        decimal = f"{int(literal, 8) if literal.lstrip('-').startswith('0') else literal}.0"
        return Problem("wrong-arity", message, f"Write {decimal}: Grule never converts an argument.", decimal)
    if wanted == "string" and given in INTEGERS | {"float64", "bool"}:
        fix = 'Pass a string, such as `"" + value`: Grule never converts an argument.'
    elif argument.type and wanted not in ("int64", "float64", "string", "bool"):
        fix = f"No literal is a {wanted}: pass a value of that type, or make the parameter {given} in Go."
    else:
        fix = f"Pass a value of type {wanted}: Grule never converts an argument."
    return Problem("wrong-arity", message, fix)


def unquoted_path(call: str, written: str) -> Problem:
    message = f'{call}\'s first argument must be a quoted path, e.g. "status"'
    return Problem("unquoted-path", message, f'Write "{written}", in quotes.', f'"{written}"')


def unholdable(subject: str, verb: str, type_: str, variable: str) -> Problem:
    message = f"{subject} {verb} {type_}, which a rule variable cannot hold"
    return Problem("unholdable-value", message, f"Drop `{variable}`, and use {subject} where it is needed.")


def several_results(call: str, results: str) -> Problem:
    message = f"{call} returns {results}, and Grule aborts on more than one result"
    fix = "Call a method that returns one value or none; add one in Go if there is none."
    return Problem("unholdable-value", message, fix, why="A rule cannot take several results from a call.")


def nil_literal() -> Problem:
    message = "nil loads, but fails whenever it is evaluated"
    fix = "Test with IsNil(x); to pass or assign nil, add a method in Go that does it."
    return Problem("unholdable-value", message, fix, why="Grule has no value for the nil literal.")


def deprecated(call: str, replacement: str) -> Problem:
    if not replacement:
        return Problem(
            "deprecated-call", f"{call} is deprecated", "Remove the call before the host drops it."
        )
    message = f"{call} is deprecated; use {replacement}"
    return Problem("deprecated-call", message, f"Call {replacement} in its place.", replacement)


def _missing(message: str, meant: str | None, otherwise: str) -> Problem:
    if meant:
        return Problem("unknown-method", f"{message} (did you mean {meant}?)", f"Write {meant}.", meant)
    return Problem("unknown-method", message, otherwise)


def _choices(verb: str, names: Collection[str], owner: str, noun: str) -> str:
    if not names:
        return f"Remove it: a rule can reach no {noun} on {owner}."
    listed = ", ".join(sorted(names)[:12]) + (", ..." if len(names) > 12 else "")
    return f"{verb} one that it has ({listed}), or update the bindings if the host has this {noun}."
