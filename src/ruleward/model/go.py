"""What a Go file says about the facts that it gives to Grule.

A type is its Go spelling, as in `map[string]*shop.Order`, with `?` for a part that is not followed.
"""

from typing import Literal, NamedTuple

from ruleward.model.grl import Method

UNKNOWN = "?"

# How an expression gets its value, from a start ("type", "name" or "text") through each operation on it.
# Empty when that is not known.
Move = Literal["type", "name", "text", "member", "call", "item", "address", "deref"]
Origin = tuple[tuple[Move, str], ...]


class GoMethod(NamedTuple):
    receiver: str  # the bare name of the type; "" for a function
    signature: Method
    results: tuple[str, ...]


class GoField(NamedTuple):
    name: str
    type: str
    embedded: bool = False


class GoType(NamedTuple):
    name: str
    kind: Literal["struct", "interface", "alias", "defined"]
    fields: tuple[GoField, ...] = ()  # of an interface, those that it embeds
    target: str = ""  # what an alias or a defined type stands for


class Registration(NamedTuple):
    """A call like `context.Add(name, value)`, on something that may be a data context."""

    receiver: str  # as written
    context: Origin
    name: Origin
    value: Origin  # empty for JSON
    line: int


class GoFile(NamedTuple):
    package: str
    imports: tuple[tuple[str, str], ...]  # the alias, or "", and the path
    types: tuple[GoType, ...]
    methods: tuple[GoMethod, ...]
    variables: tuple[tuple[str, Origin], ...]  # of the package; constants too
    registrations: tuple[Registration, ...]
    damaged: bool  # it has syntax errors, so declarations may be missing
