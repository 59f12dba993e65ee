"""One spelling for what libraries offer under several names, as linters and upgrades trade them."""

from collections.abc import Callable
from functools import cache

from ruleward.checks.meaning.idioms import is_fixed, negated, result_of, simplified
from ruleward.checks.meaning.vocabulary import ROUTES, TRANSLATORS
from ruleward.readers.code.tree import FALSE, NULL, TRUE, Span, Tree, call
from ruleward.readers.code.words import folded, is_shouted, words_of

_ZERO, _ONE, _MINUS_ONE = "num:0()", "num:1()", "num:-1()"
_LARGEST = 400  # nodes of a value that is written twice
_HTTP_WORDS = frozenset({"http", "status", "code", "codes", "sc"})
_CONVERSIONS = frozenset("booleanvalue tolist toarray asenumerable asqueryable asnotracking".split())
_WRAPPERS = frozenset(
    {
        ("optional", "ofnullable"),
        ("completablefuture", "completedfuture"),
        ("task", "fromresult"),
        ("promise", "resolve"),
    }
)
_AWAITED = frozenset("aexists aget acount afirst alast acreate asave aupdate adelete".split())  # Django's
_RESULTS = {"400": "BadRequest", "401": "Unauthorized", "404": "NotFound", "409": "Conflict"}  # ASP.NET's
_SETS = frozenset({"set", "frozenset", "hashset"})
_CLOCKS = ("clock", "clockprovider", "clockservice", "timeprovider", "timeservice")  # how their names end
_COARSE_TIMES = frozenset({"LocalDate", "LocalTime", "YearMonth", "Year"})
_TIMES = frozenset("now instant datetime zoneddatetime currenttime currentdatetime".split())
_QUERIES = frozenset({"filter", "filterby", "exclude", "where", "all"})


def respelt(tree: Tree) -> Tree:
    """The tree is simplified already, and its kids are respelt."""
    if tree.op == "not":
        inner = respelt(tree.kids[0])
        return tree if inner is tree.kids[0] else negated(inner).placed(tree.at)
    found = _RULES[tree.op](tree) if tree.op in _RULES else None
    return found.placed(tree.at) if found else tree


def http_status(tree: Tree) -> str:
    """The number that `HttpStatus.NOT_FOUND` or `status.HTTP_404_NOT_FOUND` stands for, if it is one."""
    holder = words_of(tree.kids[0].last) if tree.op == "attr" else ()
    named = words_of(tree.value) if tree.op in ("attr", "name") else ()
    is_http = "http" in (*holder, *named) or holder == ("status", "codes")
    return status_named(tree.value) if is_http else ""


def status_named(name: str) -> str:
    return _statuses().get("".join(word for word in words_of(name) if word not in _HTTP_WORDS), "")


@cache
def _statuses() -> dict[str, str]:
    from http import HTTPStatus

    named = {folded(name): str(status.value) for name, status in HTTPStatus.__members__.items()}
    return named | {"forbid": named["forbidden"]}  # as ASP.NET has it


def _call(tree: Tree) -> Tree | None:
    callee, *given = tree.kids
    name, owner = folded(callee.last), callee.kids[0] if callee.op == "attr" else NULL
    if _is_message(callee, given):
        return Tree("text", "settled")
    if name in _AWAITED and callee.op == "attr":
        return respelt(simplified(tree.with_kids([Tree("attr", name[1:], callee.kids, callee.at), *given])))
    if name in ("isnil", "isundefined") and len(given) == 1:
        return _bin("==", given[0], NULL)
    if name == "is" and owner.last == "errors" and len(given) == 2:
        return _bin("==", *given)
    if (
        callee.op == "name"
        and name in ("list", "tuple")
        and len(given) == 1
        and given[0].op in ("local", "attr")
    ):
        return given[0]
    if len(given) == 1 and (name.startswith("unmodifiable") or (folded(owner.last), name) in _WRAPPERS):
        return given[0]
    if owner is not NULL and (plain := _without_method(name, owner, given)):
        return plain
    if name == "pow" and len(given) == 2:
        return _bin("**", *given)
    if name == "parseint" and [kid.form for kid in given[1:]] == ["num:10()"]:
        return tree.with_kids(tree.kids[:2])
    if name == "exists" and not given and owner.op == "call" and folded(owner.last) in _QUERIES:
        return owner
    if name == "orelsethrow" and len(given) == 1 and (error := result_of(given[0])):
        return _or_throw(owner, Tree("throw", "", [error], error.at))
    return _present(tree, name, owner) or _unpacked(tree, name, owner)


def _present(tree: Tree, name: str, owner: Tree) -> Tree | None:
    """The time, from the system or from a clock that stands in for it."""
    given = tree.kids[1:]
    zone = [part for kid in given for part in kid.walk()] if name == "now" else []
    in_utc = any(folded(part.last) == "utc" for part in zone)
    in_utc = in_utc and not any(part.op in ("cond", "bin", "num") for part in zone)
    if name == "now" and owner.last in _COARSE_TIMES:
        return call(f"utc{owner.last}") if in_utc else call(f"current{owner.last}", *given)
    if in_utc or (name == "utcnow" and not given):
        return call("utcnow")
    is_now = _reads_a_clock(name, owner) or (name, tree.value) == ("date", "new")
    return call("now") if is_now and not given else None


def _unpacked(tree: Tree, name: str, owner: Tree) -> Tree | None:
    """A call that is known by what it is handed."""
    callee, *given = tree.kids
    if name == "super" and callee.op == "name" and [kid.value for kid in given[1:]] == ["this"]:
        return tree.with_kids([callee])  # as Python 2 needed it
    if name == "statuscode" and [kid.op for kid in given] == ["num"] and given[0].value in _RESULTS:
        return call(_RESULTS[given[0].value])
    if name == "assign" and owner.last == "Object" and given and given[0].op == "map":
        entries = [entry for kid in given for entry in (kid.kids if kid.op == "map" else [kid])]
        return simplified(Tree("map", "", entries))
    if name in ROUTES and any(kid.op == "list" for kid in given[1:-1]):  # its middleware, in a list
        steps = [
            step.placed(Span(kid.line, step.quote))
            for kid in given
            for step in (kid.kids if kid.op == "list" else [kid])
        ]
        return tree.with_kids([callee, *steps])
    return None


def _reads_a_clock(name: str, owner: Tree) -> bool:
    return name in _TIMES and folded(owner.last).endswith(_CLOCKS)


def _or_throw(value: Tree, failure: Tree) -> Tree | None:
    return Tree("cond", "", [_bin("==", value, NULL), failure, value]) if value.size < _LARGEST else None


def _without_method(name: str, owner: Tree, given: list[Tree]) -> Tree | None:
    if name in ("is", "isnot") and [kid.op for kid in given] in (["bool"], ["null"]):  # SQLAlchemy's
        # `IS NOT TRUE` holds for NULL too, which `!= TRUE` does not.
        is_plain = name == "is" or given[0].op == "null"
        return _bin("==" if name == "is" else "!=", owner, *given) if is_plain else None
    if name == "equalsignorecase" and len(given) == 1 and is_fixed(owner) and not is_fixed(given[0]):
        return Tree("call", "", [Tree("attr", "equalsIgnoreCase", given), owner])
    if name == "orelsethrow" and not given:
        return Tree("call", "", [Tree("attr", "get", [owner])])
    if name == "touniversaltime" and owner.last == "Now":
        return call("utcnow")
    if name == "configureawait" or (
        name == "collect" and [kid.quote.endswith("toList()") for kid in given] == [True]
    ):
        return owner
    return owner if name.removesuffix("async") in _CONVERSIONS and not given else None


def _is_message(callee: Tree, given: list[Tree]) -> bool:
    """A message is one still when it is translated or filled in."""
    is_text = [tree.op == "text" and not tree.kids for tree in (*callee.kids[:1], *given[:1])]
    name = folded(callee.last)
    is_translated = name in TRANSLATORS and bool(given) and is_text[-1]
    is_filled = name in ("format", "sprintf", "formatted") and any(is_text)
    worked_out = (part.op in ("bin", "cond", "lambda") for kid in given for part in kid.walk())
    return (is_translated or is_filled) and not any(worked_out)


def _attribute(tree: Tree) -> Tree | None:
    owner, name = tree.kids[0], folded(tree.value)
    if owner.op == "map" and is_shouted(owner.quote):  # a constant that has been put in
        entries = (kid.kids[0] for kid in owner.kids if (kid.op, kid.value) == ("kw", tree.value))
        return next((entry for entry in entries if entry.op not in ("bool", "null")), None)
    if folded(owner.last) == "localizer" and tree.quote.endswith("]"):
        return Tree("text", "settled")
    if owner.last == "Boolean" and name in ("true", "false"):
        return TRUE if name == "true" else FALSE
    if owner.last == "BigDecimal" and tree.value.startswith("ROUND_"):
        return Tree("attr", tree.value.removeprefix("ROUND_"), [Tree("name", "RoundingMode")])
    if _reads_a_clock(name, owner) or (name == "time" and owner.form == call("now").form):
        return call("now")
    return call("utcnow") if tree.value in ("UtcNow", "utcNow") else None


def _operation(tree: Tree) -> Tree | None:
    if tree.value in ("and", "or"):
        return _without_repeats(tree)
    if len(tree.kids) != 2:
        return None
    left, right = tree.kids
    if tree.value == "??" and right.op == "throw":
        return _or_throw(left, right)
    if tree.value == "in" and right.op == "call" and len(right.kids) == 2 and folded(right.last) in _SETS:
        return _bin("in", left, right.kids[1])
    if (
        tree.value == "in"
        and right.op == "call"
        and right.last in ("keys", "keySet")
        and right.size == right.kids[0].size + 1
    ):
        return _bin("in", left, *right.kids[0].kids) if right.kids[0].kids else None
    for at, (found, limit) in enumerate(((left, right), (right, left))):
        if tree.value not in ("<", "==") or found.op != "call" or found.kids[0].op != "attr":
            continue
        name, owner = folded(found.last), found.kids[0].kids[0]
        if name == "signum" and limit.form == _ZERO:
            return _bin(tree.value, *((limit, owner) if at else (owner, limit)))
        if name == "indexof" and len(found.kids) == 2:
            held, test = _bin("in", found.kids[1], owner), (tree.value, at, limit.form)
            if test == ("<", 1, _MINUS_ONE):
                return held
            if test in (("<", 0, _ZERO), ("==", at, _MINUS_ONE)):
                return negated(held)
    return None


def _without_repeats(tree: Tree) -> Tree | None:
    """`x == null or not x` says no more than `not x`, nor `x != null and x == PAID` than `x == PAID`."""
    kids = {kid.form: kid for kid in tree.kids}
    for kid in tree.kids:
        test = kid if tree.value == "or" else negated(kid)
        if (test.op, test.value) == ("bin", "==") and test.kids[1].op == "null":
            others = (negated(other) if tree.value == "or" else other for other in tree.kids)
            if any(_needs(other, test.kids[0]) for other in others):
                kids.pop(kid.form, None)
    kept = list(kids.values())
    return None if len(kept) == len(tree.kids) else kept[0] if len(kept) == 1 else tree.with_kids(kept)


def _needs(test: Tree, subject: Tree) -> bool:
    """Whether it can only hold where the subject is there."""
    if (test.op, test.value) == ("bin", "or"):
        return all(_needs(kid, subject) for kid in test.kids)
    if (test.op, test.value) == ("bin", "==") and test.kids[0].form == subject.form:
        value = test.kids[1]
        return value.op in ("num", "str") or (is_fixed(value) and is_shouted(value.value))
    return test.form == subject.form


def _plural(tree: Tree) -> Tree | None:
    """A choice between two messages by whether a count is one is wording."""
    test, *messages = tree.kids
    counts = test.op == "bin" and test.value in ("==", "<") and any(kid.form == _ONE for kid in test.kids)
    is_wording = all(
        (kid.op == "text" and not kid.kids) or kid.form in ("str:()", "str:s()") for kid in messages
    )
    return Tree("text", "settled") if counts and is_wording else None


def _bin(sign: str, *operands: Tree) -> Tree:
    return simplified(Tree("bin", sign, operands))


_RULES: dict[str, Callable[[Tree], Tree | None]] = {
    "call": _call,
    "attr": _attribute,
    "bin": _operation,
    "cond": _plural,
}
