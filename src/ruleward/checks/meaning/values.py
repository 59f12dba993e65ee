"""The decisions in values and calls: constants, defaults, formulas, bounds and filters."""

from collections.abc import Iterator

from ruleward.checks.meaning import vocabulary as words
from ruleward.checks.meaning.chains import of_chain
from ruleward.checks.meaning.facts import Fact, Weight, is_filter, is_http, verb_of
from ruleward.checks.meaning.filters import is_clause, is_criteria, of_filter, of_join
from ruleward.checks.meaning.idioms import ARITHMETIC, is_boolean, is_fixed, result_of
from ruleward.checks.meaning.steps import of_middleware, of_receiver, of_step
from ruleward.checks.meaning.vocabulary import terms
from ruleward.model.code import Kind
from ruleward.readers.code.reasons import names_a_reason, reason_codes
from ruleward.readers.code.tree import LITERALS, Span, Tree
from ruleward.readers.code.words import folded, words_of

Found = tuple[list[Fact], list[Tree]]  # facts, and the expressions that are still to be followed

_ROLES = frozenset({"role", "permission", "privilege", "authority"})
_PURE = frozenset({"min", "max", "abs", "round", "floor", "ceil"})
_SHORT = 80  # characters of a call that are worth showing around one argument

# Filters that do something other than keep what matches.
_FILTER_MODES = {
    "exclude": "not",
    "wherenot": "not",
    "wherenotin": "not",
    "wherenotnull": "not",
    "orwhere": "or",
    "not": "not",
    "or": "or",
}


def of_other(tree: Tree) -> Iterator[Fact]:
    """A position that is picked by number, a lambda that is not waited for, a nuance, and code too deep to read."""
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
    elif tree.op == "other" and tree.value.startswith("nuance:"):
        kind: Kind = "order" if tree.value.startswith("nuance:order") else "formula"
        yield Fact("value", kind, "nuance/", Tree("bool", tree.value, at=tree.at), tree, Weight.CHANGED)
    elif (tree.op, tree.value) == ("other", "unawaited"):
        yield Fact("formula", "guard", "", Tree("other", tree.value), tree, Weight.SURE)


def of_call(tree: Tree, is_statement: bool) -> tuple[list[Fact], list[tuple[str, Tree]]]:
    """The facts of the call itself, and its arguments with their slots."""
    name, given = tree.last, tree.kids[1:]
    if is_filter(tree):
        plain = [] if any(kid.op == "text" for kid in given) else [kid for kid in given if kid.op != "lambda"]
        rest = [("" if kid.op == "lambda" else f"{name}/", kid) for kid in given if kid not in plain]
        rest += [("", part) for kid in plain if not is_filter(kid) for part in inside(kid)]
        if len(plain) > 1 and plain[0].op == "str":  # `where("age", ">", 18)`
            plain = [Tree("list", "", plain, tree.at)]
        mode = _FILTER_MODES.get(folded(name), "")
        if mode and any(kid.op == "text" for kid in given):  # the SQL in it is compared without the call
            plain = [Tree("bool", mode, at=Span(given[0].line, f"{name}({given[0].quote})"))]
        return [fact for kid in plain for fact in of_filter(kid, mode)], rest
    if folded(name) in words.FINDERS and (maps := list(filter(is_criteria, given))):
        changes = [(f"{name}/", kid) for kid in maps[1:2] if "update" in terms(name)]
        return list(of_filter(maps[0], "")), [*(("", part) for part in inside(maps[0])), *changes]
    if _is_bound(tree):
        limit = Tree("call", "", [Tree("name", name), *given[:1]])
        return [Fact("mark", "threshold", "", limit, shown(tree, limit), Weight.SURE)], []
    if _is_formula(tree):
        is_pure = folded(name) in _PURE and all(folded(owner.last) == "math" for owner in tree.kids[0].kids)
        is_discarded = is_statement and is_pure
        return [] if is_discarded else [_formula(tree, "", tree)], [("", part) for part in inside(tree)]
    if verb_of(tree) == "sort":  # how things are listed decides nothing, but a ranking in several steps does
        given = [kid for kid in given if result_of(kid) is None]
    slots = [(f"{name}/" + ("" if kid.op in ("kw", "map") else str(at)), kid) for at, kid in enumerate(given)]
    guards = list(of_middleware(tree))
    found = [*of_step(tree, is_statement), *of_join(tree), *guards]
    return found, [item for item in slots if not guards or (item[1].kids and item[1].op != "attr")]


def of_value(value: Tree, slot: str, source: Tree, place: str) -> Found:
    """The facts of a value that goes to a slot. `place` says whether it belongs to a constant or a field."""
    found, rest = _of_value(_plain(value), slot, source, place)
    is_set = source.op == "assign" and source.kids[1] is value
    return [*found, *(of_receiver(source.kids[0], source) if is_set else ())], rest


def _of_value(value: Tree, slot: str, source: Tree, place: str) -> Found:
    last = last_of(slot)
    if value.op in ("kw", "pair"):
        return _entry(value, slot, value if value.quote else source, place)
    if slot.startswith("filter.") or (folded(last) in words.FILTER_SLOTS and value.op in ("map", "list")):
        keyed = Tree("kw", last, [value], source.at) if slot.startswith("filter.") else value
        return list(of_filter(keyed, "")), inside(keyed)
    if value.op in ("map", "list") and value.kids:
        return _collection(value, slot, source, place)
    if _is_formula(value):
        return [_formula(value, slot, source)], inside(value)
    if is_boolean(value) or value.op in ("lambda", "markup", "inline", "cond", "text"):
        return [], [value]
    if value.op == "bin" and value.value in ("or", "??"):
        found, rest = of_value(value.kids[0], slot, source, place)
        return [*_fallback(value, slot), *found], [*rest, *value.kids[1:]]
    if value.op == "bin" and value.value == "and":
        return [], [value]
    rest = [] if is_fixed(value) else list(value.kids) if value.op in ("bin", "map") else [value]
    is_flag = value.op == "bool" and not place and words.FLAGS.intersection(words_of(last)[-1:])
    is_sure = is_flag or _is_telling(value, last if "/" in slot else slot) or _is_role(value, slot)
    weight = Weight.SURE if is_sure else Weight.CHANGED
    own = [Fact("value", _kind(value, slot, place), slot, value, source, weight)] if slot else []
    return [*own, *of_chain(value, slot)], rest


def last_of(slot: str) -> str:
    """The name nearest to the value: `days` in `expire/options.days`."""
    return slot.replace("/", ".").rpartition(".")[2]


def inside(whole: Tree) -> list[Tree]:
    """Of a formula or a test, which is compared whole, only the bodies, filters and queries are followed.

    So is a pattern that is asked, as the object of a call is otherwise taken for a dependency.
    """
    if whole.op == "attr" and _is_pattern(whole.kids[0]):
        return [whole.kids[0]]
    followed = ("lambda", "inline", "cond", "sql")
    return [
        part
        for kid in whole.kids
        for part in ([kid] if kid.op in followed or is_filter(kid) else inside(kid))
    ]


def slot_of(target: Tree) -> str:
    if target.op == "attr" and folded(target.kids[0].last) in words.FILTER_SLOTS:
        return f"filter.{target.value}"
    return target.last or "_"


def shown(call: Tree, argument: Tree) -> Tree:
    """A bare `true` says nothing without the call that it is handed to."""
    if 0 < len(call.quote) <= _SHORT or not argument.quote:
        return call
    named = Span(argument.line, f"{call.last}(... {argument.quote} ...)")
    return argument.placed(named) if argument.op in (*LITERALS, "name", "local", "attr") else argument


def _is_pattern(tree: Tree) -> bool:
    return tree.op == "call" and folded(tree.last) in words.PATTERNS and all(map(is_fixed, tree.kids[1:]))


def _plain(value: Tree) -> Tree:
    """`PAID.toString()` is that member, and Java's `asList("a", "b")` a list."""
    if value.op != "call":
        return value
    callee, *given = value.kids
    if callee.op == "attr" and not given and folded(callee.value) in ("tostring", "name"):
        return callee.kids[0] if is_fixed(callee.kids[0]) else value
    return Tree("list", "", given, value.at) if callee.value == "asList" and len(given) > 1 else value


def _entry(entry: Tree, slot: str, source: Tree, place: str) -> Found:
    key = entry if entry.op == "kw" else entry.kids[0]
    key = key.kids[0] if key.op == "attr" and key.value in ("value", "name") and is_fixed(key) else key
    name = (key.quote if key.op == "text" else key.last or key.value).replace("/", "-")
    inner = f"{slot}{'' if slot.endswith('/') or not slot else '.'}{name}"
    found, rest = of_value(entry.kids[-1], inner, source, place)
    if name.lower() in words.OPERATOR_KEYS:
        sign = Tree("bool", name)
        found.append(Fact("value", "operator", f"{slot}/operator", sign, source, Weight.CHANGED))
    return found, rest


def _fallback(value: Tree, slot: str) -> Iterator[Fact]:
    """`a or b`. Falling back on nothing, or on a text, only keeps the program from failing."""
    fallback, name = value.kids[-1], value.kids[-2].last
    is_amount = (fallback.op == "num" and fallback.value != "0") or (
        fallback.op == "str" and fallback.value.isupper()
    )
    weight = Weight.SURE if is_amount or _is_telling(fallback, f"{name} {slot}") else Weight.CHANGED
    yield Fact("value", "default", f"{name}?", fallback, value, weight)
    if is_amount or fallback.op in ("attr", "name", "local"):  # `||` replaces a zero too, and `??` does not
        yield Fact("value", "default", f"{name}/or", Tree("bool", value.value), value, Weight.CHANGED)


def _collection(value: Tree, slot: str, source: Tree, place: str) -> Found:
    found: list[Fact] = []
    rest: list[Tree] = []
    about = terms(slot.rpartition("/")[2])
    for kid in value.kids:
        if is_clause(kid):
            found += of_filter(kid, "")
            continue
        is_row = kid.op == "list" and kid.kids and is_fixed(kid.kids[0])
        if is_row and len(kid.kids) == 2 and terms(slot) & {"choice", "selection"} and _is_label(kid.kids[1]):
            kid = kid.with_kids(kid.kids[:1])  # a value and its label, in Django, Odoo or Tryton
        if value.op == "list" and (is_fixed(kid) or is_row or (about & words.PERMISSION and kid.size < 4)):
            listed = (
                (place and "/" not in slot) or ("." not in slot and "/" not in slot) or about & words.TELLING
            )
            is_choice = folded(slot.partition("/")[0]) in words.CHOICES
            is_sure = (listed or is_choice) and slot not in ("return", "value", "_", "")
            is_sure = is_sure or (kid.op == "attr" and _kind(kid, "", "") in ("permission", "status"))
            weight = Weight.SURE if is_sure else Weight.CHANGED
            found.append(Fact("value", _kind(kid, slot, place), f"{slot}[]", kid, source, weight))
        else:
            more, deeper = of_value(kid, slot, kid if kid.quote else source, place)
            found += _in_row(more, kid, slot) if (value.op, kid.op) == ("list", "map") else more
            rest += deeper
    return found, rest


def _in_row(found: list[Fact], row: Tree, slot: str) -> Iterator[Fact]:
    """A member that joins the list in one row is new there, though other rows have it."""
    values = (entry.kids[-1] for entry in row.kids if entry.op == "kw")
    name = next((value.value for value in values if value.op in ("str", "name", "attr")), "")
    own = f"{slot}#{''.join(words_of(name))}"
    for fact in found:
        is_member = fact.slot.endswith("[]") and fact.slot.startswith(f"{slot}.")
        yield fact._replace(slot=own + fact.slot[len(slot) :]) if is_member else fact


def _is_label(tree: Tree) -> bool:
    return tree.op in ("str", "text") or (tree.op == "call" and folded(tree.last) in words.TRANSLATORS)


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
    is_default = slot == "default/0" or ("default" in terms(slot.rpartition("/")[2]) and not place)
    return "default" if place == "field" or is_default else "constant"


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


def _is_role(value: Tree, slot: str) -> bool:
    """`Role.CLERK`, handed to what is named for roles."""
    callee = slot.partition("/")[0] if "/" in slot else ""
    return bool(terms(callee) & _ROLES and is_fixed(value) and terms(value.quote) & _ROLES)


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
        # In C#, `Changed += OnChanged` subscribes to an event.
        return (
            tree.op == "bin"
            and tree.value in ARITHMETIC
            and all(verb_of(kid) != "on" or kid.last[0] != "O" for kid in tree.kids)
        )
    name = folded(tree.last).removesuffix("async")
    if name == "sum" and any(part.op == "lambda" for part in tree.walk()):  # as a loop that adds up would be
        return False
    if name in ("min", "max") and (inner or _is_bound(tree)):
        return False
    return (name in words.MATHS or name == "average") and (len(tree.kids) > 1 or tree.kids[0].op == "attr")


def _formula(tree: Tree, slot: str, source: Tree) -> Fact:
    source = source if 0 < len(source.quote) <= 2 * _SHORT or not tree.quote else tree
    is_kept = any(
        kid.op == "attr" and kid.value == slot for kid in tree.kids
    )  # `voucher.used -= 1` is no index
    counts = tree.value in ("+", "-") and any(kid.form == "num:1()" for kid in tree.kids) and not is_kept
    is_telling = terms(f"{source.quote} {slot}") & words.BUSINESS or any(
        part.op == "num" and "." in part.value for part in tree.walk()
    )
    is_sure = is_telling and not counts and not (tree.value == "+" and folded(slot) in words.TEXTS | {"msg"})
    return Fact("formula", "formula", slot, _offset(tree), source, Weight.SURE if is_sure else Weight.CHANGED)


def _offset(tree: Tree) -> Tree:
    """In `start.plusDays(n)` the date is an operand, where another call's object may be a mere dependency."""
    if len(tree.kids) != 2 or tree.kids[0].op != "attr" or verb_of(tree) not in ("add", "plus", "minus"):
        return tree
    return tree.with_kids([Tree("name", tree.last), *tree.kids[0].kids, tree.kids[1]])
