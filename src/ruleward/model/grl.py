"""Rule files of the Grule engine, and the bindings that their calls are resolved against."""

from typing import Literal, NamedTuple

from ruleward.model.findings import Evidence, Finding

INTEGERS = frozenset(f"{sign}int{bits}" for sign in ("", "u") for bits in ("", 8, 16, 32, 64))
SCALARS = INTEGERS | {"float32", "float64", "string", "bool"}


class Argument(NamedTuple):
    type: str  # of a literal: "string", "int64", "float64" or "bool"; else ""
    text: str = ""  # a literal as written
    chain: int = -1  # the index in the rule's chains of the chain that is the whole argument, if one is


class Step(NamedTuple):
    name: str  # "" for `[...]`; as written for a literal
    offset: int  # in the rule's text
    args: tuple[Argument, ...] | None = None  # None unless it is a call


class Chain(NamedTuple):
    """A name, literal or function call with the fields, methods and indexes that follow it."""

    steps: tuple[Step, ...]
    literal: str = ""  # the type of the first step, when that is a literal
    stored_in: str = ""  # the variable that is assigned this value


class GrlRule(NamedTuple):
    name: str
    description: str
    line: int
    column: int
    text: str  # from `rule` to the closing brace
    condition: str
    action: str
    meaning: str  # a digest of all but its layout, comments and description
    chains: tuple[Chain, ...] = ()  # an argument comes before the call that takes it
    variables: tuple[str, ...] = ()  # the bare names that it assigns

    def heading(self, path: str) -> Evidence:
        return Evidence(path, self.line, self.text[:200].partition("\n")[0].strip(), self.name)


class Fault(NamedTuple):
    """Why Grule will not load a file."""

    cause: str
    fix: str
    line: int
    column: int
    quote: str
    mark: str = ""
    rule: str = ""


class GrlFile(NamedTuple):
    rules: tuple[GrlRule, ...]  # broken ones too, so that a typo does not retire a rule's id
    fault: Fault | None = None


class Method(NamedTuple):
    name: str
    least: int = 0
    most: int | None = None
    params: tuple[str, ...] = ()  # Go types; the last starts with "..." if it repeats
    returns: str = ""  # "" when it is not known, or there is no result; "(A, B)" for several
    path: bool = False
    deprecated: str | None = None  # the replacement; "" when there is none
    pointer: bool = False  # it has a pointer receiver


class Surface(NamedTuple):
    """What a rule can reach on a fact or on a value of some type."""

    name: str
    methods: tuple[Method, ...] = ()
    fields: tuple[tuple[str, str], ...] | None = None  # names and types; None when they are not known
    open: bool = False  # it may have members that are not listed
    underlying: str = ""  # for a named string, number, list or map


class Bindings(NamedTuple):
    facts: tuple[Surface, ...] = ()
    types: tuple[Surface, ...] = ()


class RuleSet(NamedTuple):
    """Files that load into one knowledge base, so that their rules' names must differ."""

    name: str
    folder: str  # for a static set, the config file that lists it
    kind: Literal["folder", "static"] = "folder"


class Diagnostic(NamedTuple):
    """A finding, with what `grl check` shows beyond one."""

    finding: Finding
    column: int
    rule: str = ""
    call: str = ""  # as in `findings.Add`
    suggestion: str = ""  # what to write in its place


class SetResult(NamedTuple):
    set: RuleSet
    paths: tuple[str, ...]
    rules: int
    diagnostics: tuple[Diagnostic, ...]
    bindings: str  # the file that calls were resolved against; "" when there is none


def rule_id(name: str) -> str:
    return f"grl:{name}"


def item_type(collection: str) -> str:
    """The type of the items of a Go slice, array or map; "" for any other type."""
    if collection.startswith(("[", "map[")):
        depth = 0
        for index, char in enumerate(collection):
            depth += (char == "[") - (char == "]")
            if char == "]" and not depth:
                return collection[index + 1 :]
    return ""
