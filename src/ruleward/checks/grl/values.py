"""What a rule can do with a value of each type, as Grule's reflection sees it."""

from typing import NamedTuple

from ruleward.checks.grl import builtins
from ruleward.model.grl import SCALARS, Bindings, Method, Surface, item_type

_LISTS = frozenset({"list", "slice", "array"})
_SPELLINGS = {"interface{}": "any", "byte": "uint8", "rune": "int32"}


class Members(NamedTuple):
    """A `Surface`, indexed by name."""

    methods: dict[str, Method]
    fields: dict[str, str] | None
    open: bool


class Types:
    """The bindings and Grule's own types, for look-up. What it does not know, it answers with None or ""."""

    def __init__(self, bindings: Bindings) -> None:
        self.facts = {fact.name: _members(fact) for fact in bindings.facts}
        self._named = {surface.name: surface for surface in (*builtins.TYPES, *bindings.types)}
        self._members: dict[str, Members | None] = {}
        added = self.facts.get(builtins.FUNCTIONS, Members({}, None, False))  # by a fork of the engine
        self.functions = added._replace(methods=_members(builtins.BUILT_IN).methods | added.methods)

    def members(self, type_: str) -> Members | None:
        if type_ not in self._members:
            surface = self._surface(type_)
            self._members[type_] = _members(surface) if surface else None
        return self._members[type_]

    def underlying(self, type_: str) -> str:
        named = self._named.get(type_)
        type_ = named.underlying if named and named.underlying else type_
        return _SPELLINGS.get(type_, type_)

    def is_collection(self, type_: str) -> bool:
        return self._surface(type_) in (builtins.LIST, builtins.MAP)

    def item(self, type_: str) -> str:
        """The type of `value[...]`."""
        return item_type(self.underlying(type_))

    def refuses(self, param: str, given: str) -> bool:
        """Whether Grule, which never converts an argument, is sure to refuse this one."""
        param, given = _SPELLINGS.get(param, param), _SPELLINGS.get(given, given)
        if self.underlying(given) not in SCALARS:
            return False
        if param == builtins.TEXT:
            return self.underlying(given) != "string"
        # A type with no known shape may be an interface that the argument implements.
        concrete = (members := self.members(param)) is not None and members.fields is not None
        return param != given and (concrete or param == "time.Time" or param.startswith("*"))

    def _surface(self, type_: str) -> Surface | None:
        # The kind of a value comes first: a named string, number, list or map loses its own methods.
        kind = self.underlying(type_)
        if kind in SCALARS:
            return builtins.STRING if kind == "string" else Surface(kind, fields=())
        if kind == "map" or kind.startswith("map["):
            return builtins.MAP
        if kind in _LISTS or kind.startswith("["):
            return builtins.LIST
        named = self._named.get(kind.removeprefix("*"))
        return None if named is None or named.underlying else named


def _members(surface: Surface) -> Members:
    fields = None if surface.fields is None else dict(surface.fields)
    return Members({method.name: method for method in surface.methods}, fields, surface.open)
