"""How things are listed decides nothing, until the first, the last or the best few of them are picked."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import NamedTuple

from ruleward.checks.meaning.facts import Fact, Weight
from ruleward.checks.meaning.idioms import result_of
from ruleward.model.words import table
from ruleward.readers.code.tree import NOTHING, Span, Tree
from ruleward.readers.code.words import folded, words_of

_LIBRARIES = table("_ lodash sort slices collections arrays heapq lo")  # they take the list as an argument
_SORTS = ("sort", "tosorted", "orderby", "addorderby", "thenby")  # how their names begin
_SORTING_METHODS = table("order orderdescending")
_OPTIONS = ("orderby", "order", "sort")
_COMPARATORS = ("comparing", "thencomparing", "reverse", "naturalorder")
_REVERSALS = table("reverse reversed toreversed reverseorder")
_TAKES = table("top head shift pop next find slice islice sublist get at elementat")
_SKIPS = table("skip offset slice")  # given one number
_EXTREMES = dict.fromkeys(table("minby minfunc nsmallest earliest"), False)
_EXTREMES |= dict.fromkeys(table("maxby maxfunc nlargest latest"), True)
_COMPARES = table("compare compareto localecompare cmp")
_MOST_KEYS = 8
_TELLING = 100  # characters of a quote, which may be clipped
_ITEM, _OTHER = Tree("local", "#item"), Tree("local", "#other")
_SKIPPED = Tree("str", "past the first")


class _Key(NamedTuple):
    tree: Tree
    descends: bool
    sort: Tree  # the call that it is given to


class Picks:
    """One fact for each pick from what the unit has sorted, in the same expression or in an earlier step."""

    def __init__(self, tree: Tree) -> None:
        self.facts: list[Fact] = []
        self.covered: set[Tree] = set()  # the parts of the sorts' arguments, which need no facts of their own
        self._sorted: dict[str, list[_Key]] = {}
        self._order(tree)

    def _order(self, tree: Tree) -> list[_Key]:
        """What a value is sorted by."""
        if not tree.kids:
            return self._held(tree)
        orders = [self._order(kid) for kid in tree.kids]
        if tree.op == "call":
            return self._call(tree, orders)
        if tree.op == "attr":
            return orders[0] or self._held(tree)
        if tree.op == "index" or (tree.op, tree.value) == ("other", "slice_expression"):
            if tree.kids[-1].op != "local" or tree.op == "other":
                self._pick(_turned(orders[0], _is_from_end(tree.kids[-1])), tree)
        elif tree.op == "assign" and tree.kids[0].op == "list":  # `[best] = ranked`
            self._pick(orders[1], tree)
        elif tree.op == "assign":
            self._hold(tree.kids[0], orders[1])
        elif tree.op == "loop" and orders[1] and _stops(tree.kids[3]):
            self._pick(orders[1], tree.kids[1])
        return orders[0] if tree.op == "list" and len(orders) == 1 else []  # `[...ranked]`

    def _call(self, tree: Tree, orders: list[list[_Key]]) -> list[_Key]:
        name, given, keys = folded(tree.last).removesuffix("async"), list(tree.kids[1:]), orders[0]
        subject = owner = _owner(tree)
        if given and (owner is NOTHING or (owner.op == "name" and folded(owner.value) in _LIBRARIES)):
            at = name in ("nsmallest", "nlargest") and len(given) > 1
            subject, keys = given.pop(at), orders[1 + at]
        if name in ("min", "max"):  # it is a formula, which leaves only its lambdas to be compared
            lambdas = [part for kid in given for part in kid.walk() if part.op == "lambda"]
            return self._pick([key for part in lambdas for key in _keys(part, tree)], tree)
        if name in _EXTREMES:
            return self._pick(_turned(_sort_keys(given, tree), _EXTREMES[name]), tree)
        if name in _REVERSALS:
            self._sorted.update({subject.quote: _turned(keys)} if keys and name == "reverse" else {})
            return _turned(keys)
        if _sorts(tree):
            own = _turned(_sort_keys(given, tree), "desc" in name)
            leads = name.startswith("orderby") and [kid.op for kid in given] == ["lambda"]  # unlike ThenBy
            keys = ([*own, *keys] if leads else [*keys, *own])[-_MOST_KEYS:]
            self._hold(subject, [] if name.endswith("sorted") else keys)  # it may sort in place
            return self._pick(keys, tree) if folded(owner.last) == "limit" else keys
        options = {folded(kid.value): kid for kid in _options(tree) if kid.op == "kw"}
        keys = keys or [key for by in _OPTIONS if by in options for key in _keys(options[by], tree)]
        if keys and name in _SKIPS and [kid.op for kid in given] == ["num"] and given[0].value[0] not in "-0":
            keys = [*keys, _Key(_SKIPPED, False, tree)]
        said = {*words_of(tree.last), *options}
        if name in _TAKES or said & {"first", "last", "one", "take", "limit"}:
            is_last = "last" in said or (_is_from_end(given[0]) if given else name == "pop")
            return self._pick(_turned(keys, is_last), tree)
        return keys

    def _held(self, variable: Tree) -> list[_Key]:
        return self._sorted.get(variable.quote, []) if self._sorted else []

    def _hold(self, variable: Tree, keys: list[_Key]) -> None:
        """A variable may be sorted in one way in each branch, so all count."""
        if keys and variable.op in ("name", "local", "attr"):
            self._sorted[variable.quote] = list(dict.fromkeys([*self._held(variable), *keys]))[-_MOST_KEYS:]

    def _pick(self, keys: Sequence[_Key], pick: Tree) -> list[_Key]:
        """Gives the order of what is picked, which is of no more account."""
        if keys:
            parts = [Tree("kw", "descending" if key.descends else "ascending", [key.tree]) for key in keys]
            source = _shown(dict.fromkeys(key.sort for key in keys), pick)
            self.facts.append(
                Fact("value", "order", "pick/", Tree("list", "", parts), source, Weight.CHANGED)
            )
            given = (kid for key in keys for kid in _orders(key.sort) if kid not in self.covered)
            self.covered.update(part for kid in given for part in kid.walk())
        return []


def are_opposite_ends(one: Tree, other: Tree) -> bool:
    """`.first` and `.last`, each of what was just sorted. Whether they pick the same is a fact of its own."""
    follow_sorts = all(
        it.op == "attr" and it.kids[0].op == "call" and _sorts(it.kids[0]) for it in (one, other)
    )
    return follow_sorts and {*words_of(one.last)} ^ {*words_of(other.last)} == {"first", "last"}


def _owner(call: Tree) -> Tree:
    return call.kids[0].kids[0] if call.kids[0].op == "attr" else NOTHING


def _sorts(call: Tree) -> bool:
    name, owner = folded(call.last), _owner(call)
    is_method = owner is not NOTHING and (name in _SORTING_METHODS or owner.form == "name:sort()")
    return call.value != "new" and (is_method or name.startswith(_SORTS))


def _orders(sort: Tree) -> Iterator[Tree]:
    """The arguments that give the order, as against the list that is sorted or a query's other options."""
    for kid in _options(sort):
        is_named = kid.op == "kw" and folded(kid.value) in ("key", "reverse", *_OPTIONS)
        if is_named or kid.op == "lambda" or folded(kid.last).startswith(_COMPARATORS):
            yield kid


def _options(call: Tree) -> list[Tree]:
    return [part for kid in call.kids[1:] for part in (kid.kids if kid.op == "map" else [kid])]


def _stops(step: Tree) -> bool:
    if step.op in ("block", "if", "try"):
        return any(map(_stops, step.kids))
    return step.op == "return" or (step.op, step.value) == ("jump", "break")


def _is_from_end(place: Tree) -> bool:
    """`-1`, `-3:`, `^1` or `size - 1`."""
    start = place.kids[0] if place.value == "slice" and place.kids else place
    return start.value.startswith("-") or start.last == "^"


def _shown(sorts: Iterable[Tree], pick: Tree) -> Tree:
    earlier = [sort for sort in sorts if sort.quote[:_TELLING] not in pick.quote]
    text = "; ".join(tree.quote for tree in [*earlier, pick])
    return pick.placed(Span(earlier[0].line, text)) if earlier else pick


def _turned(keys: list[_Key], turns: bool = True) -> list[_Key]:
    return [key._replace(descends=key.descends != turns) for key in keys]


def _sort_keys(given: Sequence[Tree], sort: Tree) -> list[_Key]:
    flags = [kid for kid in given if (kid.op, kid.value) == ("kw", "reverse") and kid.kids[0].op == "bool"]
    keys = [key for kid in given if kid not in flags for key in _keys(kid, sort)]
    return _turned(keys or [_Key(_ITEM, False, sort)], any(kid.kids[0].value == "true" for kid in flags))


def _keys(given: Tree, sort: Tree) -> list[_Key]:
    """Of a key, a comparator, or the name of a column."""
    if (given.op, given.value) == ("kw", "key"):
        return _keys(given.kids[0], sort)
    if given.op == "call" and folded(given.last).startswith(_COMPARATORS):
        keys = _keys(_owner(given), sort) if _owner(given).op in ("call", "local") else []
        keys += (key for kid in given.kids[1:] for key in _keys(kid, sort))
        return _turned(keys or [_Key(_ITEM, False, sort)], folded(given.last) in _REVERSALS)
    if given.last in ("attrgetter", "itemgetter") and [kid.op for kid in given.kids[1:]] == ["str"]:
        return [_Key(Tree("attr", given.kids[1].value, [_ITEM], given.at), False, sort)]
    if given.op != "lambda":
        return [_Key(_plain(given, {}), False, sort)]
    names, body = given.parameter_names, result_of(given) or given.kids[-1]
    compared = _compared(body) if len(names) == 2 else []
    for descends, order in enumerate((names, names[::-1]) if len(compared) == 2 else ()):
        one, other = (_plain(side, {name: _ITEM}) for side, name in zip(compared, order, strict=True))
        if one.form == other.form and _ITEM in one.walk():
            return [_Key(one, bool(descends), sort)]
    return [_Key(_plain(body, dict(zip(names, (_ITEM, _OTHER), strict=False))), False, sort)]


def _compared(result: Tree) -> Sequence[Tree]:
    """The two sides of `a - b`, `a < b`, `compare(a, b)` or `a.compareTo(b)`."""
    if result.op == "call" and folded(result.last) in _COMPARES:
        return [_owner(result), *result.kids[1:]][-2:]
    return result.kids if result.op == "bin" and result.value in ("-", "<") else []


def _plain(tree: Tree, parameters: Mapping[str, Tree]) -> Tree:
    """With parameters known by their place, and no part that is left to be compared by itself."""
    if tree.op == "local":
        return parameters.get(tree.quote, tree)
    if tree.op == "text":  # "price desc" is no message
        return Tree("str", tree.quote.strip("'\"`").lower(), at=tree.at)
    kids = [_plain(kid, parameters) for kid in tree.kids if kid.op != "param"]
    return Tree("other" if tree.op in ("lambda", "inline", "cond") else tree.op, tree.value, kids, tree.at)
