"""One spelling for each thing that code can say in several ways.

Afterwards the only comparisons are `<`, `==`, `in` and `instanceof`, and operands whose order is free are sorted.
"""

from collections.abc import Sequence

from ruleward.readers.code.reader import computed
from ruleward.readers.code.tree import FAILED, FALSE, LITERALS, NULL, TRUE, Span, Tree, call, number
from ruleward.readers.code.words import folded, is_shouted, words_of

_OPERATORS = {
    name: sign
    for sign, names in {
        "==": "equals equal eq isequal isequalto",
        ">": "greaterthan gt isgreaterthan isafter after",
        ">=": "greaterthanorequal greaterthanorequalto gte isgreaterthanorequalto",
        "<": "lessthan lt islessthan isbefore before",
        "<=": "lessthanorequal lessthanorequalto lte islessthanorequalto",
        "+": "add plus",
        "-": "subtract minus sub",
        "*": "multiply multipliedby times mul",
        "/": "divide dividedby div",
        "??": "orelse getvalueordefault",
    }.items()
    for name in names.split()
}
_COLUMN_TESTS = frozenset("eq neq gt gte lt lte is in like ilike".split())
_MEMBERSHIP = frozenset({"contains", "includes", "has", "containskey"})
_LOOKUPS = frozenset({"get", "getordefault", "getvalueordefault"})
_NUMBERS = frozenset(
    "decimal bigdecimal valueof newfromint newfromfloat requirefromstring float float64".split()
)
_COLLECTIONS = frozenset("of aslist set frozenset tuple list freeze hashset arraylist".split())
_GUAVA = frozenset({"newarraylist", "newhashset"})
_SIZES = frozenset({"length", "size", "count"})
_EMPTY = frozenset({"isempty", "isnullorempty", "isblank", "isnullorwhitespace"})
_PRESENT = frozenset({"isnotempty", "isnotblank", "hastext", "any", "bool", "boolean"})
_NAMED_NUMBERS = {"zero": "0", "one": "1", "ten": "10"}
_COMPARISONS = frozenset({"<", "==", "in", "instanceof"})
ARITHMETIC = frozenset({"+", "-", "*", "/", "//", "%", "**"})
QUANTIFIERS = {
    "any": "any",
    "some": "any",
    "anymatch": "any",
    "all": "all",
    "every": "all",
    "allmatch": "all",
}
_FLAGS = frozenset(
    "active valid paid unpaid vip admin staff superuser eligible overdue frozen exempt late".split()
)
_ASKS = frozenset("is has can should must needs allow allows allowed enabled was are invalid".split())


def simplified(tree: Tree, is_statement: bool = False) -> Tree:
    """The usual spelling of a tree whose kids have theirs already."""
    if tree.op == "call":
        return _call(tree, is_statement)
    if tree.op == "bin":
        return _operation(tree)
    if tree.op == "attr":
        return _attribute(tree)
    if tree.op == "not":
        return negated(tree.kids[0]).placed(tree.at)
    if tree.op == "cond":
        return _conditional(tree)
    if tree.op == "index" and tree.kids[1].op == "str":
        return Tree("attr", tree.kids[1].value, tree.kids[:1], tree.at)
    return tree.with_kids(_sorted(tree.kids)) if tree.op == "map" else tree


def negated(tree: Tree) -> Tree:
    if tree.op == "not":
        return tree.kids[0]
    if tree.op == "bool":
        return FALSE if tree.value == "true" else TRUE
    if tree.op == "bin" and tree.value in ("and", "or") and is_boolean(tree):
        flipped = "or" if tree.value == "and" else "and"
        return Tree("bin", flipped, _sorted([negated(kid) for kid in tree.kids]), tree.at)
    return Tree("not", "", [tree], tree.at)


def is_boolean(tree: Tree) -> bool:
    """Whether it is plainly a test, where `a or b` might be a value with a default, and `a and a.b` a lookup."""
    if tree.op == "bin" and tree.value in ("and", "or"):
        if tree.kids[-1].op in ("num", "str", "text", "markup", "list", "map", "null"):
            return False
        looks_up = tree.kids[0].form in tree.kids[-1].form
        return any(is_boolean(kid) or asks(kid) for kid in tree.kids) or (
            tree.value == "and" and not looks_up
        )
    if tree.op == "call":
        has_test = (
            tree.kids[0].op == "name" or tree.kids[-1].op == "lambda"
        )  # an ORM's `.All(&rows)` has none
        return folded(tree.last) in QUANTIFIERS and len(tree.kids) == 2 and has_test
    return tree.op == "not" or tree.form == FAILED.form or (tree.op == "bin" and tree.value in _COMPARISONS)


def asks(tree: Tree) -> bool:
    """Whether by its name it is a yes or a no: `isVip`, `approved`, `active`."""
    words = words_of(tree.last)
    return not _ASKS.isdisjoint(words) or any(
        word.endswith(("ed", "able")) or word in _FLAGS for word in words[-1:]
    )


def result_of(function: Tree) -> Tree | None:
    """What a lambda returns, if that is all it does."""
    body = function.kids[-1].kids if function.op == "lambda" else ()
    return body[0].kids[0] if len(body) == 1 and body[0].op == "return" and body[0].kids else None


def is_fixed(tree: Tree) -> bool:
    """A literal, or what by its name is a constant or a member of an enum."""
    if tree.op in LITERALS:
        return True
    if tree.op == "attr" and tree.value in ("value", "name"):
        return is_fixed(tree.kids[0])
    if tree.op not in ("name", "attr") or not tree.value[:1].isupper():
        return False
    owner = tree.kids[0] if tree.kids else None
    if is_shouted(tree.value):
        return tree.value not in ("ID", "URL") and (owner is None or owner.op != "local")
    return owner.op == "name" if owner else words_of(tree.value)[0] in ("status", "state", "role", "err")


def _sorted(trees: Sequence[Tree]) -> list[Tree]:
    return sorted(trees, key=lambda tree: tree.form)


def _attribute(tree: Tree) -> Tree:
    owner, name = tree.kids[0], folded(tree.value)
    if owner.op == "name" and owner.value == "this":
        return Tree("name", tree.value, at=tree.at)
    if name in _NAMED_NUMBERS and folded(owner.last) in _NUMBERS:
        return number(_NAMED_NUMBERS[name], tree.at)
    if name == "hasvalue":
        return negated(_bin("==", [owner, NULL], tree))
    return call("len", owner, at=tree.at) if tree.value in ("length", "Length", "Count") else tree


def _call(tree: Tree, is_statement: bool) -> Tree:
    callee, *given = tree.kids
    if callee.op == "call" and callee.last == "len" and len(callee.kids) == 2:  # `x.length()`, `x.Count(...)`
        return callee if not given else call("count", callee.kids[1], *given, at=tree.at)
    name, owner = folded(callee.last), callee.kids[0] if callee.op == "attr" else None
    if is_statement:
        if name.startswith("set") and callee.last[3:4].isupper() and len(given) == 1:
            return Tree(
                "assign", "", [Tree(callee.op, callee.last[3:], callee.kids, callee.at), given[0]], tree.at
            )
    elif found := _method(tree, name, owner, given) or _function(tree, name, given):
        return found
    named = [kid for kid in given if kid.op == "kw"]
    return tree.with_kids([callee, *(kid for kid in given if kid.op != "kw"), *_sorted(named)])


def _method(tree: Tree, name: str, owner: Tree | None, given: list[Tree]) -> Tree | None:
    callee = tree.kids[0]
    if not given and words_of(callee.last)[:1] == ("get",) and callee.last[3:4].isupper():
        return Tree(callee.op, callee.last[3].lower() + callee.last[4:], callee.kids, tree.at)
    if owner is None:
        return None
    if name in ("filter", "where") and owner.op == "call" and folded(owner.last) == name:
        return _one_filter(owner, tree)
    if not given:
        if name == "split" and owner.op == "str":
            return Tree("list", "", [Tree("str", word) for word in owner.value.split()], tree.at)
        if name in _SIZES:
            return call("len", owner, at=tree.at)
        if name == "value" and owner.op == "attr" and is_shouted(owner.value):  # of a member of a Java enum
            return callee.placed(tree.at)
        if name == "ispresent":
            return negated(_bin("==", [owner, NULL], tree))
        return _function(tree, name, [owner]) if name in _EMPTY or name == "any" else None
    if name == "get" and [kid.op for kid in given[1:]] == ["null"]:
        return tree.with_kids(tree.kids[:2])
    if name in _LOOKUPS and len(given) == 2 and (is_fixed(given[1]) or name != "get"):
        return _bin("??", [simplified(Tree("index", "", [owner, given[0]], tree.at)), given[1]], tree)
    if name in _COLUMN_TESTS and len(given) == 2 and given[0].op == "str" and _is_chain(owner):
        test = Tree(
            "list", "", [given[0], Tree("str", name), given[1]], Span(given[0].line, _link(name, given))
        )
        return tree.with_kids([Tree("attr", "where", [owner], callee.at), test])
    return _operator(tree, name, [owner, *given] if len(given) == 1 else given)


def _is_chain(owner: Tree) -> bool:
    """As in PostgREST's `from("orders").select().eq("paid", true)`."""
    return owner.op == "call" or "query" in words_of(owner.quote)[-1:]


def _link(name: str, given: list[Tree]) -> str:
    return f".{name}({', '.join(kid.quote for kid in given)})"


def _one_filter(first: Tree, second: Tree) -> Tree | None:
    """Two filters in a row keep what one would with both tests."""
    tests = [result_of(call.kids[-1]) for call in (first, second)]
    if tests[0] is None or tests[1] is None:
        return None
    both = _operation(Tree("bin", "and", [tests[0], tests[1]], tests[1].at))
    body = Tree("block", "", [Tree("return", "", [both], both.at)])
    return first.with_kids([first.kids[0], first.kids[-1].with_kids([body])])


def _operator(tree: Tree, name: str, operands: list[Tree]) -> Tree | None:
    if len(operands) != 2 or any(operand.op in ("kw", "lambda") for operand in operands):
        return None
    if name in _MEMBERSHIP:
        return _bin("in", operands[::-1], tree)
    # `z.number().gt(0)` states a bound, and compares nothing yet.
    builds = operands[0].op == "call" and name in ("gt", "gte", "lt", "lte", "eq")
    is_static = len(tree.kids) == 3
    if name not in _OPERATORS or builds or (is_static and _OPERATORS[name] in ("+", "-", "*", "/", "??")):
        return None
    return _bin(_OPERATORS[name], operands, tree)


def _function(tree: Tree, name: str, given: list[Tree]) -> Tree | None:
    if name == "isinstance" and len(given) == 2:
        return Tree("bin", "instanceof", given, tree.at)
    if name == "cast" and len(given) == 2:
        return given[1]
    if name in _COLLECTIONS and given and (name in ("of", "aslist") or given[0].op in ("list", "map")):
        whole = len(given) == 1 and given[0].op in ("list", "map")
        return given[0].placed(tree.at) if whole else _collection(tree, given)
    if name in _GUAVA and given and all(map(is_fixed, given)):
        return Tree("list", "", given, tree.at)
    if len(given) != 1:
        return None
    if name in _NUMBERS:
        numeric = given[0].op == "str" and given[0].value.lstrip("-").replace(".", "").isdigit()
        return number(given[0].value, tree.at) if numeric else given[0]
    if name in ("isnull", "nonnull"):
        return _bin("==" if name == "isnull" else "!=", [given[0], NULL], tree)
    if name in _EMPTY:
        return negated(given[0]).placed(tree.at)
    return given[0] if name in _PRESENT and given[0].op not in ("lambda", "call") else None


def _collection(tree: Tree, given: list[Tree]) -> Tree | None:
    kind = words_of(tree.kids[0].kids[0].last)[-1:] if tree.kids[0].kids else ()
    if kind == ("map",):
        entries = [Tree("pair", "", pair, pair[1].at) for pair in zip(given[::2], given[1::2], strict=False)]
        return Tree("map", "", _sorted(entries), tree.at)
    return (
        Tree("list", "", given, tree.at) if kind in (("list",), ("set",), ("arrays",), ("stream",)) else None
    )


def _bin(sign: str, operands: Sequence[Tree], like: Tree) -> Tree:
    return _operation(Tree("bin", sign, operands, like.at))


def _operation(tree: Tree) -> Tree:
    sign, kids = tree.value, tree.kids
    if sign in ("+", "*", "and", "or"):
        flat = [
            part for kid in kids for part in (kid.kids if (kid.op, kid.value) == ("bin", sign) else [kid])
        ]
        factors = [kid for kid in flat if kid.op == "num" and sign == "*"]
        if 1 < len(factors) < len(flat):
            product = computed(
                Tree("bin", sign, factors, Span(tree.line, " * ".join(f.quote for f in factors))), {}
            )
            flat = [*(kid for kid in flat if kid.op != "num"), product]
        tree = tree.with_kids(flat)
        return computed(tree.with_kids(_sorted(flat)), {}) if sign in "+*" or is_boolean(tree) else tree
    if sign == "-":
        return computed(tree, {}) if all(kid.op == "num" for kid in kids) else tree
    if sign == "in" and kids[1].op == "list" and kids[1].kids:
        tests = [_bin("==", [kids[0], member], tree) for member in kids[1].kids]
        return tests[0] if len(tests) == 1 else Tree("bin", "or", _sorted(tests), tree.at)
    return _comparison(tree) if sign in ("<", "<=", ">", ">=", "==", "!=") and len(kids) == 2 else tree


def _comparison(tree: Tree) -> Tree:
    sign, (left, right) = tree.value, tree.kids
    if left.op == "call" and folded(left.last) in ("compareto", "cmp") and right.form == "num:0()":
        left, right = [*left.kids[0].kids, *left.kids[1:], left, right][:2]
    if sign in (">", "<="):
        left, right = right, left
    test = _equality(tree, left, right) if sign in ("==", "!=") else _less(tree, left, right)
    return negated(test).placed(tree.at) if sign in ("<=", ">=", "!=") else test


def _less(tree: Tree, left: Tree, right: Tree) -> Tree:
    if is_size(right) and left.form == "num:0()":
        return right.kids[1].placed(tree.at)
    if is_size(left) and right.form == "num:1()":
        return negated(left.kids[1]).placed(tree.at)
    return Tree("bin", "<", [left, right], tree.at)


def _equality(tree: Tree, left: Tree, right: Tree) -> Tree:
    for one, other in ((left, right), (right, left)):
        if other.op == "bool" or (other.op == "name" and other.value in ("TRUE", "FALSE")):
            return (one if other.value.lower() == "true" else negated(one)).placed(tree.at)
        if other.form == "str:()" or (other.form == "num:0()" and is_size(one)):
            return negated(one.kids[1] if other.op == "num" else one).placed(tree.at)
    # What is fixed goes last, so that a test keeps its shape when either side is renamed.
    return Tree("bin", "==", sorted([left, right], key=lambda kid: (is_fixed(kid), kid.form)), tree.at)


def is_size(tree: Tree) -> bool:
    return tree.op == "call" and tree.last == "len" and len(tree.kids) == 2


def _conditional(tree: Tree) -> Tree:
    test, yes, no = tree.kids
    if test.op == "not":
        test, yes, no = test.kids[0], no, yes
    if test.form == yes.form:
        return Tree("bin", "or", [yes, no], tree.at)
    for held in (no, *no.kids[: no.op == "attr" and no.value == "Value"]):  # C#'s `Nullable`
        if (test.op, test.value, [kid.form for kid in test.kids]) == ("bin", "==", [held.form, NULL.form]):
            return Tree("bin", "??", [held, yes], tree.at)
    return tree
