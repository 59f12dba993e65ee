"""The decisions in an expression, each with how sure it is to be one."""

from collections.abc import Iterator, Sequence
from enum import IntEnum
from typing import Literal, NamedTuple

from ruleward.checks.meaning import vocabulary as words
from ruleward.checks.meaning.idioms import ARITHMETIC, QUANTIFIERS, asks, is_boolean, is_fixed, result_of
from ruleward.checks.meaning.vocabulary import terms
from ruleward.model.code import Kind
from ruleward.readers.code.reasons import names_a_reason, reason_codes, refuses
from ruleward.readers.code.tree import Tree
from ruleward.readers.code.words import folded, words_of

Sort = Literal["test", "filter", "formula", "value", "mark", "call", "exit"]
Ending = Literal["", "answer", "exit", "error"]  # what a test leads to
Found = tuple[list["Fact"], list[Tree]]  # facts, and the expressions that are still to be followed

_SHORT = 80  # characters of a call that are worth showing around one argument
_SQL_KINDS: dict[str, tuple[Sort, Kind]] = {
    "filter": ("filter", "filter"),
    "join": ("value", "filter"),
    "order": ("value", "order"),
    "guard": ("filter", "guard"),
    "permission": ("filter", "permission"),
    "formula": ("formula", "formula"),
    "status": ("filter", "status"),
    "default": ("value", "default"),
    "threshold": ("value", "threshold"),
    "constant": ("value", "constant"),
}
# Filters that do something other than keep what matches.
_FILTER_MODES = {
    "exclude": "not",
    "wherenot": "not",
    "wherenotin": "not",
    "wherenotnull": "not",
    "orwhere": "or",
}
_ACTS = words.EFFECTS | words.CHECKS
_TELLING = words.MONEY | words.PERMISSION | words.TENANCY | words.STATUS


class Weight(IntEnum):
    CLAIMED = 0  # counts only in code that a rule claims
    CHANGED = 1  # counts where it takes the place of another like it
    SURE = 2  # counts where it is added or removed too


class Fact(NamedTuple):
    sort: Sort  # facts of one sort can take each other's place
    kind: Kind
    slot: str  # where a value goes: a variable, a field, "return", "callee/argument"
    tree: Tree  # what is compared
    source: Tree  # what is shown
    weight: Weight
    in_sql: bool = False
    refuses: bool = False  # a test that leads to an error


def test(tree: Tree, whole: Tree, ends: Ending, filtering: bool) -> Fact:
    """Asking whether something is there is plumbing, unless the answer ends the work."""
    subject = tree.kids[0] if tree.op == "bin" else tree
    idle = is_presence(tree) and (not ends or (ends == "answer" and subject.op == "local"))
    kind: Kind = "filter" if filtering else "guard"
    weight = Weight.CLAIMED if idle else Weight.SURE
    return Fact("test", kind, "", tree, whole if whole.quote else tree, weight, refuses=ends == "error")


def is_presence(tree: Tree) -> bool:
    if tree.op == "bin":
        typed = tree.value == "instanceof" or any(kid.last == "typeof" for kid in tree.kids)
        return typed or (tree.value == "==" and tree.kids[1].op == "null")
    return not asks(tree) and not (tree.op == "call" and any(map(is_fixed, tree.kids[1:])))


def protects(tree: Tree, whole: Tree) -> bool:
    """Whether a test only makes sure that the rest of its condition can be read: `a.b && a.b.c > 5`."""
    subject = tree.kids[0] if tree.op == "bin" else tree
    reads = (part.kids[0] for part in whole.walk() if part.op == "attr")
    return is_presence(tree) and whole.value == "and" and any(owner.form == subject.form for owner in reads)


def is_http(tree: Tree, slot: str = "") -> bool:
    """Whether a status is that of a response, rather than of anything in the business."""
    parts = list(tree.walk())
    about = terms(" ".join([slot, *(part.value for part in parts)]))
    is_code = any(part.op == "num" and len(part.value) == 3 and part.value.isdigit() for part in parts)
    return "status" in about and (is_code or bool(about & {"http", "code"}))


def searched(tree: Tree) -> tuple[Tree, Fact] | None:
    """`any(x.late for x in xs)` tests what the `if` in a loop over them would. Gives that, and its quantifier."""
    if tree.op != "call" or folded(tree.last) not in QUANTIFIERS or any(map(is_filter, tree.walk())):
        return None
    given = tree.kids[-1]
    result = result_of(given.kids[-1] if given.op == "call" and given.last == "map" else given)
    quantifier = Tree("bool", QUANTIFIERS[folded(tree.last)])
    fact = Fact("value", "operator", "quantifier/", quantifier, tree, Weight.CHANGED)
    return None if result is None else (result, fact)


def bound(tree: Tree) -> Fact:
    return Fact("value", "threshold", "loop", tree, tree, Weight.CHANGED)


def refusal(value: Tree, source: Tree) -> Fact:
    """An error is its type, its reason codes and its numbers, but not its message."""
    root = value
    while root.op == "call" and root.kids[0].op == "attr" and root.kids[0].kids[0].op == "call":
        root = root.kids[0].kids[0]
    given = [kid.kids[0] if kid.op == "kw" else kid for kid in root.kids[1:]]
    codes = [
        *reason_codes(value),
        *filter(is_fixed, [root]),
        *(kid for kid in given if kid.op != "str" and is_fixed(kid)),
    ]
    # `errors.New` and `fmt.Errorf` make no error in particular.
    name = "error" if folded(root.last) in ("new", "errorf", "wrap", "wrapf") or is_fixed(root) else root.last
    parts = [Tree("name", name), *sorted({code.form: code for code in codes}.values(), key=repr)]
    is_idle = value.op in ("local", "null") or terms(root.last) & {"unreachable", "implemented"}
    weight = Weight.CLAIMED if is_idle else Weight.SURE
    return Fact("exit", "reason-code", "", Tree("list", "", parts), source, weight)


def ending(branches: Sequence[Tree]) -> Ending:
    """How the branches of an `if` end."""
    last = []
    for branch in branches:
        while branch.op == "block" and branch.kids:
            branch = branch.kids[-1]
        last.append(branch.kids[0] if branch.op == "return" and branch.kids else branch)
        last.append(branch)
    if any(tree.op == "throw" or (tree.op == "call" and refuses(tree.last)) for tree in last):
        return "error"
    return "exit" if any(tree.op in ("return", "jump") for tree in last) else ""


def acts(tree: Tree) -> bool:
    return tree.op == "call" and tree.value != "new" and _verb(tree) in _ACTS


def is_filter(tree: Tree) -> bool:
    if tree.op != "call":
        return False
    callee = tree.kids[0]
    through_manager = callee.op == "attr" and callee.value == "get" and callee.kids[0].last == "objects"
    return folded(tree.last) in words.FILTERS or through_manager


def selects(tree: Tree) -> bool:
    return is_filter(tree) or folded(tree.last).removesuffix("async") in words.SEARCHES


def slot_of(target: Tree) -> str:
    if target.op == "attr" and folded(target.kids[0].last) in words.FILTER_SLOTS:
        return f"filter.{target.value}"
    return target.last or "_"


def shown(call: Tree, argument: Tree) -> Tree:
    return call if 0 < len(call.quote) <= _SHORT or not argument.quote else argument


def of_head(tree: Tree) -> Iterator[Fact]:
    """The facts in a parameter or a decorator."""
    if tree.op == "param":
        for kid in tree.kids:
            yield from of_head(kid) if kid.op == "mark" else _default(kid, tree)
        return
    call = tree.kids[0]
    name, about = folded(call.last), terms(call.last)
    if about & words.PERMISSION or name in ("useguards", "userpassestest") or _depends_on_permission(call):
        yield Fact("mark", "permission", "", call, tree, Weight.SURE)
    elif name in words.BOUNDS or name in words.CONSTRAINTS or about & (words.AUDIT | words.TENANCY):
        bare = call.with_kids(
            [kid for kid in call.kids if not (kid.op == "kw" and terms(kid.value) & words.WORDING)]
        )
        yield Fact("mark", "threshold" if name in words.BOUNDS else "guard", "", bare, tree, Weight.SURE)
    elif name in ("default", "defaultvalue", "columndefault"):
        yield Fact("value", "default", "default", call.kids[-1], tree, Weight.SURE)
    else:
        yield from _settings(call, tree)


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


def of_other(tree: Tree) -> Iterator[Fact]:
    """A position that is picked by number; and code that nests too deep to be read, which is compared as text."""
    if tree.op == "index" and (tree.kids[1].op == "num" or tree.kids[1].value == "slice"):
        yield Fact(
            "value",
            "constant",
            f"{tree.kids[0].last}/at",
            Tree("list", "", tree.kids[1:]),
            tree,
            Weight.CHANGED,
        )
    elif tree.op == "other" and tree.value.startswith("deep:"):
        yield Fact("formula", "formula", "", tree, tree, Weight.SURE)


def of_call(tree: Tree, is_statement: bool) -> tuple[list[Fact], list[tuple[str, Tree]]]:
    """The facts of the call itself, and its arguments with their slots."""
    name, given = tree.last, tree.kids[1:]
    if is_filter(tree):
        plain = [] if any(kid.op == "text" for kid in given) else [kid for kid in given if kid.op != "lambda"]
        rest = [("" if kid.op == "lambda" else f"{name}/", kid) for kid in given if kid not in plain]
        rest += [("", part) for kid in plain if not is_filter(kid) for part in inside(kid)]
        if len(plain) > 1 and plain[0].op == "str":  # `where("age", ">", 18)`
            plain = [Tree("list", "", plain, tree.at)]
        return [fact for kid in plain for fact in _filters(kid, _FILTER_MODES.get(folded(name), ""))], rest
    if _is_bound(tree):
        limit = Tree("call", "", [Tree("name", name), *given[:1]])
        return [Fact("mark", "threshold", "", limit, shown(tree, limit), Weight.SURE)], []
    if _is_formula(tree):
        return [_formula(tree, "", tree)], [("", part) for part in inside(tree)]
    slots = [(f"{name}/" + ("" if kid.op in ("kw", "map") else str(at)), kid) for at, kid in enumerate(given)]
    return [*_step(tree, is_statement), *_middleware(tree)], slots


def of_value(value: Tree, slot: str, source: Tree, place: str) -> Found:
    """The facts of a value that goes to a slot. `place` says whether it belongs to a constant or a field."""
    last = last_of(slot)
    if value.op in ("kw", "pair"):
        key = value.value if value.op == "kw" else value.kids[0].last or value.kids[0].value
        inner = f"{slot}{'' if slot.endswith('/') or not slot else '.'}{key}"
        return of_value(value.kids[-1], inner, value if value.quote else source, place)
    if slot.startswith("filter.") or (folded(last) in words.FILTER_SLOTS and value.op in ("map", "list")):
        keyed = Tree("kw", last, [value], source.at) if slot.startswith("filter.") else value
        return list(_filters(keyed, "")), inside(keyed)
    if value.op in ("map", "list") and value.kids:
        return _collection(value, slot, source, place)
    if _is_formula(value):
        return [_formula(value, slot, source)], inside(value)
    if is_boolean(value) or value.op in ("lambda", "markup", "inline", "cond", "text"):
        return [], [value]
    if value.op == "bin" and value.value in ("or", "??"):
        fallback, name = value.kids[-1], value.kids[-2].last
        weight = Weight.SURE if _is_telling(fallback, f"{name} {slot}") else Weight.CHANGED
        return [Fact("value", "default", f"{name}?", fallback, value, weight)], list(value.kids)
    if value.op == "bin" and value.value == "and":
        return [], [value]
    rest = [] if is_fixed(value) else list(value.kids) if value.op in ("bin", "map") else [value]
    weight = Weight.SURE if _is_telling(value, last if "/" in slot else slot) else Weight.CHANGED
    return [Fact("value", _kind(value, slot, place), slot, value, source, weight)] if slot else [], rest


def last_of(slot: str) -> str:
    """The name nearest to the value: `days` in `expire/options.days`."""
    return slot.replace("/", ".").rpartition(".")[2]


def _collection(value: Tree, slot: str, source: Tree, place: str) -> Found:
    found: list[Fact] = []
    rest: list[Tree] = []
    about = terms(slot.rpartition("/")[2])
    for kid in value.kids:
        is_row = kid.op == "list" and kid.kids and is_fixed(kid.kids[0])
        if value.op == "list" and (is_fixed(kid) or is_row or (about & words.PERMISSION and kid.size < 4)):
            listed = (place and "/" not in slot) or ("." not in slot and "/" not in slot) or about & _TELLING
            weight = Weight.SURE if listed and slot not in ("return", "value", "_", "") else Weight.CHANGED
            found.append(Fact("value", _kind(kid, slot, place), f"{slot}[]", kid, source, weight))
        else:
            more, deeper = of_value(kid, slot, kid if kid.quote else source, place)
            found += more
            rest += deeper
    return found, rest


def _kind(value: Tree, slot: str, place: str) -> Kind:
    last = last_of(slot)
    about = terms(f"{last} {value.kids[0].last if value.op == 'attr' else ''}")
    if names_a_reason(last) or is_http(value, slot) or next(reason_codes(value), None):
        return "reason-code"
    if value.op != "num" and (about | terms(slot)) & {"status", "state", "transition"}:
        return "status"
    if value.op != "num" and (about | terms(slot)) & words.PERMISSION:
        return "permission"
    if folded(last) in words.BOUNDS:
        return "threshold"
    return (
        "default"
        if place == "field" or ("default" in terms(slot.rpartition("/")[2]) and not place)
        else "constant"
    )


def _is_telling(value: Tree, slot: str) -> bool:
    """Whether setting this is a decision in itself, such as a status, a rate or a bound."""
    about = terms(slot)
    if (
        not is_fixed(value)
        or value.op == "null"
        or value.form in ("num:0()", "str:()")
        or about & words.WORDING
    ):
        return False
    if is_http(value, slot):
        return False
    if value.op == "num":
        return bool(about & words.BUSINESS) or folded(slot) in words.BOUNDS - {"size", "length", "maxlength"}
    return bool(about & {"status", "role", "permission", "reason"}) or (
        value.op != "str" and "state" in about
    )


def _default(value: Tree, parameter: Tree) -> Iterator[Fact]:
    if _depends_on_permission(value):
        yield Fact("mark", "permission", "", value, parameter, Weight.SURE)
    elif value.op == "call":
        yield from _settings(value, parameter)
    else:
        yield Fact("value", "default", f"{parameter.value}=", value, parameter, Weight.CHANGED)


def _depends_on_permission(call: Tree) -> bool:
    """FastAPI's `Depends(require_admin)`."""
    asked = [part for part in call.walk() if part.op == "call" and part.last in ("Depends", "Security")]
    return any(terms(part.quote) & words.PERMISSION for part in asked)


def _settings(call: Tree, source: Tree) -> Iterator[Fact]:
    """The named arguments and queries of a decorator that is no rule in itself."""
    for part in call.walk():
        if part.op == "sql":
            yield from of_sql(part)
        elif part.op == "kw" and is_fixed(part.kids[0]) and part.kids[0].op != "str":
            yield from of_value(part, f"{call.last}/", source, "")[0]


def _filters(tree: Tree, path: str) -> Iterator[Fact]:
    """Each condition of an ORM's filter, with the keys above it."""
    nested = (
        tree.op == "kw"
        and tree.kids[0].op in ("map", "list")
        and any(k.op in ("kw", "map") for k in tree.kids[0].kids)
    )
    if nested:
        yield from _filters(tree.kids[0], f"{path}.{tree.value}")
    elif tree.op == "map" or (tree.op == "list" and all(kid.op in ("map", "list") for kid in tree.kids)):
        yield from (fact for kid in tree.kids for fact in _filters(kid, path))
    elif is_filter(tree) or (tree.op == "bin" and tree.value in ("&", "and")):
        given = tree.kids[1:] if tree.op == "call" else tree.kids
        yield from (fact for kid in given for fact in _filters(kid, path))
    else:
        weight = Weight.CLAIMED if tree.op in ("local", "name") else Weight.SURE
        yield Fact("filter", "filter", "", Tree("kw", path, [tree]) if path else tree, tree, weight)


def _conjuncts(term: Tree) -> Sequence[Tree]:
    return term.kids if (term.op, term.value) == ("bin", "and") else [term]


def _step(tree: Tree, is_statement: bool) -> Iterator[Fact]:
    about, verb = terms(tree.last), _verb(tree)
    owner = terms(tree.kids[0].kids[0].last) if tree.kids[0].op == "attr" else frozenset()
    bare = Tree("call", "", [Tree("name", tree.last), *filter(is_fixed, tree.kids[1:])])
    named = Tree("call", "", [Tree("name", tree.last)])
    if verb in ("find", "count", "exists") and "By" in tree.last and about & (_TELLING | {"and"}):
        yield Fact(
            "value", "filter", f"{verb}By/", Tree("bool", tree.last.partition("By")[2]), tree, Weight.CHANGED
        )
    elif folded(tree.last) in words.UNFILTERS:
        yield Fact("filter", "filter", "", named, tree, Weight.SURE)
    elif about & words.PERMISSION and (verb in words.CHECKS or verb in ("has", "permit")):
        yield Fact("mark", "permission", "", bare, tree, Weight.SURE)
    elif is_statement and verb in words.CHECKS:
        yield Fact("call", "guard", "", named, tree, Weight.SURE)
    elif (is_statement and (about | owner) & words.AUDIT) or (
        verb in words.RECKONING and about & words.MONEY
    ):
        yield Fact("call", "formula" if verb in words.RECKONING else "guard", "", named, tree, Weight.SURE)
    elif is_statement or acts(tree):
        yield Fact("call", "guard", "", tree if acts(tree) else named, tree, Weight.CLAIMED)


def _middleware(route: Tree) -> Iterator[Fact]:
    """`router.post("/pay", requireAuth, pay)`."""
    for kid in route.kids[1:-1] if folded(route.last) in words.ROUTES else ():
        if kid.op in ("name", "attr") and terms(kid.last) & words.PERMISSION and not is_fixed(kid):
            yield Fact("mark", "permission", "", kid, kid, Weight.SURE)


def _verb(call: Tree) -> str:
    return next(iter(words_of(call.last)), "")


def _is_bound(tree: Tree) -> bool:
    """A link in a schema's chain, such as `.min(1)` or `.positive()`, or a validator."""
    name, chained = folded(tree.last), tree.kids[0].op == "attr" and tree.kids[0].kids[0].op == "call"
    if name not in words.BOUNDS or name in ("range", "len", "size"):
        return False
    if len(tree.kids) == 1:
        return chained and name not in words.MATHS
    return tree.kids[1].op == "num" and (
        name not in words.MATHS or (chained and not _is_formula(tree.kids[0].kids[0], True))
    )


def _is_formula(tree: Tree, inner: bool = False) -> bool:
    if tree.op != "call":
        return tree.op == "bin" and tree.value in ARITHMETIC
    name = folded(tree.last)
    if name == "sum" and any(part.op == "lambda" for part in tree.walk()):  # as a loop that adds up would be
        return False
    if name in ("min", "max") and (inner or _is_bound(tree)):
        return False
    return name in words.MATHS and (len(tree.kids) > 1 or tree.kids[0].op == "attr")


def _formula(tree: Tree, slot: str, source: Tree) -> Fact:
    source = source if 0 < len(source.quote) <= 2 * _SHORT or not tree.quote else tree
    counts = tree.value in ("+", "-") and any(kid.form == "num:1()" for kid in tree.kids)
    is_telling = terms(f"{source.quote} {slot}") & words.BUSINESS or any(
        part.op == "num" and "." in part.value for part in tree.walk()
    )
    return Fact(
        "formula", "formula", slot, tree, source, Weight.SURE if is_telling and not counts else Weight.CHANGED
    )


def inside(whole: Tree) -> list[Tree]:
    """Of a formula or a test, which is compared whole, only the bodies, filters and queries are followed."""
    followed = ("lambda", "inline", "cond", "sql")
    return [
        part
        for kid in whole.kids
        for part in ([kid] if kid.op in followed or is_filter(kid) else inside(kid))
    ]
