"""The decisions that are declared rather than run: in parameters, decorators and SQL."""

from collections.abc import Iterator, Sequence

from ruleward.checks.meaning import vocabulary as words
from ruleward.checks.meaning.facts import Fact, Sort, Weight
from ruleward.checks.meaning.idioms import is_fixed
from ruleward.checks.meaning.values import of_value
from ruleward.checks.meaning.vocabulary import terms
from ruleward.model.code import Kind
from ruleward.readers.code.tree import Tree
from ruleward.readers.code.words import folded, words_of

_RULES = words.BOUNDS | words.CONSTRAINTS
_TELLS_OF_RULES = (words.BUSINESS - words.PERMISSION) | words.CHECKS | words.RESTRICTING
_TELLS_OF_RULES |= {"valid", "validator", "phone", "skip"}
_SQL_KINDS: dict[str, tuple[Sort, Kind]] = {
    "filter": ("filter", "filter"),
    "join": ("value", "filter"),
    "order": ("value", "order"),
    "guard": ("filter", "guard"),
    "permission": ("filter", "permission"),
    "formula": ("formula", "formula"),
    "status": ("filter", "status"),
    "reason-code": ("value", "reason-code"),
    "nullability": ("value", "guard"),
    "default": ("value", "default"),
    "threshold": ("value", "threshold"),
    "constant": ("value", "constant"),
}


def of_head(tree: Tree, on_field: bool = False) -> Iterator[Fact]:
    """The facts in a parameter or a decorator."""
    if tree.op == "param":
        for kid in tree.kids:
            yield from of_head(kid) if kid.op == "mark" else _default(kid, tree)
        return
    call = _unwrapped(tree.kids[0])
    name, about = folded(call.last), terms(call.last)
    if on_field and name == "notnull":  # on a parameter or a method it is a type
        yield Fact("mark", "guard", "", Tree("name", name), tree, Weight.SURE)
    elif _names_permission(call) or _depends_on_permission(call):
        yield Fact("mark", "permission", "", call, tree, Weight.SURE)
    elif name in _RULES or (on_field and "required" in about) or about & (words.AUDIT | words.TENANCY):
        kind: Kind = "threshold" if name in words.BOUNDS else "guard"
        yield Fact("mark", kind, "", _without_wording(call), tree, Weight.SURE)
    elif name in ("default", "defaultvalue", "columndefault"):
        yield Fact("value", "default", "default", call.kids[-1], tree, Weight.SURE)
    else:
        yield from _settings(call, tree)
        if (about & _TELLS_OF_RULES and "constructor" not in about) or (
            on_field and words_of(call.last)[:1] == ("is",)
        ):
            yield Fact("mark", "guard", "", _without_wording(call), tree, Weight.HINT)


def of_sql(tree: Tree) -> Iterator[Fact]:
    (label, term), (sort, kind) = tree.kids, _SQL_KINDS[tree.value]
    for part in _conjuncts(term) if sort == "filter" else [term]:
        joins = label.value == "on" and part.value == "==" and not any(map(is_fixed, part.kids))
        added = (sort != "value" or " SET DEFAULT " in tree.quote) and (
            not joins or bool(terms(tree.quote) & words.TENANCY)
        )
        counted = sort == "formula" and not terms(tree.quote) & words.BUSINESS
        weight = Weight.SURE if added and not counted else Weight.CHANGED
        kind = "status" if kind == "constant" and terms(label.value) & {"status", "state"} else kind
        yield Fact(sort, kind, label.value if sort == "value" else "", part, tree, weight, in_sql=True)


def _unwrapped(call: Tree) -> Tree:
    """Django's `method_decorator(login_required)` is the decorator in it."""
    return (
        call.kids[1] if call.last == "method_decorator" and len(call.kids) > 1 and call.kids[1].last else call
    )


def _without_wording(tree: Tree) -> Tree:
    kids = (
        _without_wording(kid)
        for kid in tree.kids
        if not (kid.op == "kw" and terms(kid.value) & words.WORDING)
    )
    return tree.with_kids([kid for kid in kids if kid.op != "map" or kid.kids or tree.op != "call"])


def _default(value: Tree, parameter: Tree) -> Iterator[Fact]:
    if _depends_on_permission(value):
        yield Fact("mark", "permission", "", value, parameter, Weight.SURE)
    elif value.op == "call":
        yield from _settings(value, parameter)
    else:
        yield Fact("value", "default", f"{parameter.value}=", value, parameter, Weight.CHANGED)


def _names_permission(call: Tree) -> bool:
    """Not so `@AdminPresentation`, nor JPA's `@Access(AccessType.FIELD)`."""
    about = terms(call.last)
    if about & {"presentation", "display"} or any(part.value == "AccessType" for part in call.walk()):
        return False
    return bool(about & words.PERMISSION) or folded(call.last) in ("useguards", "userpassestest", "public")


def _depends_on_permission(call: Tree) -> bool:
    """FastAPI's `Depends(require_admin)`."""
    asked = [part for part in call.walk() if part.op == "call" and part.last in ("Depends", "Security")]
    return any(terms(part.quote) & words.PERMISSION for part in asked)


def _settings(call: Tree, source: Tree) -> Iterator[Fact]:
    """The named arguments and queries of a decorator that is no rule in itself."""
    for part in call.walk():
        if part.op == "sql":
            yield from of_sql(part)
        elif part.op == "kw" and is_fixed(part.kids[0]):
            is_named = part.kids[0].op == "str" and "default" not in terms(part.value)
            yield from () if is_named else of_value(part, f"{call.last}/", source, "")[0]


def _conjuncts(term: Tree) -> Sequence[Tree]:
    return term.kids if (term.op, term.value) == ("bin", "and") else [term]
