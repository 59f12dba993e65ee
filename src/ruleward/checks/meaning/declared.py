"""The decisions that are declared rather than run: in parameters, decorators and SQL."""

from collections.abc import Iterator, Sequence

from ruleward.checks.meaning import vocabulary as words
from ruleward.checks.meaning.facts import Fact, Sort, Weight, checks
from ruleward.checks.meaning.idioms import is_fixed
from ruleward.checks.meaning.values import inside, of_value
from ruleward.checks.meaning.vocabulary import terms
from ruleward.model.code import Kind
from ruleward.readers.code.tree import Span, Tree, flat
from ruleward.readers.code.words import folded, words_of

_RULES = words.BOUNDS | words.CONSTRAINTS
_TELLS_OF_RULES = (words.BUSINESS - words.PERMISSION) | words.CHECKS | words.RESTRICTING
_TELLS_OF_RULES |= {"valid", "validator", "validation", "phone", "skip", "mixin", "receiver"}
_VALIDATING = frozenset({"validate", "validator", "validation"})
_PERMITTING = words.PERMISSION | {"authorisation"}
# Named arguments that hold a rule, whatever the decorator.
_HOLDS_RULES = (_PERMITTING - {"owner"}) | _VALIDATING | {"condition", "constraint"}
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
    elif _depends_on_permission(call):
        yield Fact("mark", "permission", "", call, tree, Weight.SURE)
    elif _names_permission(call):
        yield Fact("mark", "permission", "", _counted(_spelt_out(call)), tree, Weight.SURE)
    elif name in _RULES or (on_field and _validates(call)) or about & (words.AUDIT | words.TENANCY):
        kind: Kind = "threshold" if name in words.BOUNDS else "guard"
        yield Fact("mark", kind, "", _counted(_without_wording(call)), tree, Weight.SURE)
    elif name in ("default", "defaultvalue", "columndefault"):
        yield Fact("value", "default", "default", call.kids[-1], tree, Weight.SURE)
    else:
        yield from _settings(call, tree)
        if (about & _TELLS_OF_RULES and "constructor" not in about) or (
            on_field and words_of(call.last)[:1] == ("is",)
        ):
            yield Fact("mark", "guard", "", _without_wording(call), tree, Weight.HINT)


def conditions_in(mark: Tree) -> list[Tree]:
    """The lambdas that a rule is given, as in `@ValidateIf(form => form.isPaid)`."""
    return [part for part in inside(_without_wording(mark)) if part.op == "lambda"]


def overriding(name: str, member: Tree) -> Fact | None:
    """A check that is switched off or on for a class, or a setting of the class."""
    about, steps = terms(name), flat(member.kids[-1]) if member.kids else [member]
    kind: Kind = "permission" if about & words.PERMISSION else "guard"
    given = [step.kids[-1] for step in steps if step.op in ("return", "assign") and step.kids]
    answers = member.op == "lambda" and len(steps) == len(given) == 1 and steps[0].op == "return"
    if answers and given[0].op in ("bool", "num"):
        is_sure = given[0].op == "bool" and (kind == "permission" or words_of(name)[:1] == ("can",))
        shown = Tree("other", at=Span(member.line, f"{name}(): {steps[0].quote}"))
        return Fact("mark", kind, "", given[0], shown, Weight.SURE if is_sure else Weight.HINT)
    if member.op == "lambda":
        is_off = not steps and checks(name) and any(kid.last == "Override" for kid in member.kids)
        return Fact("mark", kind, "", member, member, Weight.SURE) if is_off else None
    parts = [part for value in given for part in value.walk()]
    named = terms(" ".join([name, *(part.last for part in parts if part.op in ("kw", "call"))]))
    if given and (given[0].op == "bool" or named & (_HOLDS_RULES | words.RESTRICTING | {"unique"})):
        return Fact("mark", kind, "", given[0], steps[0], Weight.HINT)
    return None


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


def _validates(call: Tree) -> bool:
    """By its name, or by the message that it refuses with. A check of the type is none."""
    name = folded(call.last)
    if name in words.TYPE_TESTS or name in ("validatenested", "validatenever"):
        return False
    has_message = any(part.op == "kw" and "message" in terms(part.value) for part in call.walk())
    return has_message or bool(terms(call.last) & (_VALIDATING | {"required"}))


def _counted(call: Tree) -> Tree:
    """A call may be handed one more dependency and stay the same. Each argument of a rule is part of it."""
    count = Tree("bool", str(len(call.kids)))
    return (
        call.with_kids([call.kids[0], count, *call.kids[1:]]) if call.op == "call" and call.kids[1:] else call
    )


def _spelt_out(tree: Tree) -> Tree:
    """`"hasRole('" + CLERK + "')"` is no message, and `message="..."` is no part of a permission."""
    if tree.op == "text":
        return Tree("str", " ".join(words_of(tree.quote)), at=tree.at)
    kids = (kid for kid in tree.kids if not (kid.op == "kw" and terms(kid.value) & words.TEXTS))
    return tree if tree.op == "lambda" else tree.with_kids([*map(_spelt_out, kids)])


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
    return bool(about & _PERMITTING) or folded(call.last) in ("useguards", "userpassestest", "public")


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
        elif part.op == "kw" and (about := terms(part.value)) & _HOLDS_RULES:
            kind: Kind = "permission" if about & _PERMITTING else "guard"
            yield Fact("mark", kind, "", _without_wording(part), part, Weight.SURE)


def _conjuncts(term: Tree) -> Sequence[Tree]:
    return term.kids if (term.op, term.value) == ("bin", "and") else [term]
