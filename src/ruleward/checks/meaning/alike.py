"""Whether two expressions differ only in plumbing, and how close they are otherwise."""

from collections import Counter
from collections.abc import Container, Sequence

from ruleward.checks.meaning.idioms import is_boolean, is_fixed, simplified
from ruleward.checks.meaning.synonyms import http_status
from ruleward.checks.meaning.vocabulary import DEPENDENCIES, OBTAINING
from ruleward.readers.code.tree import LITERALS, UNNAMED, Tree
from ruleward.readers.code.words import folded, is_shouted, words_of

_CHAINS = frozenset({"name", "local", "attr"})
_UNORDERED = frozenset({"+", "*", "==", "and", "or"})
_BODIES = frozenset(
    {"lambda", "inline", "cond", "text", "markup"}
)  # the facts inside are compared by themselves


def alike(old: Tree, new: Tree, moved: bool = False) -> bool:
    """`moved` says that they stand in different functions, whose variables have nothing in common."""
    if old.form == new.form or (old.op in _BODIES and new.op in _BODIES):
        return True
    if _stands_for(old, new, moved) or _stands_for(new, old, moved):
        return True
    if old.op in _CHAINS and new.op in _CHAINS:
        return _same_chain(old, new, moved)
    if old.op == new.op == "call":
        return _same_call(old, new, moved)
    if (old.op, folded(old.value), len(old.kids)) != (new.op, folded(new.value), len(new.kids)):
        return False
    if old.op in LITERALS:
        return False
    if old.op == "map" or (old.op == "bin" and old.value in _UNORDERED):
        return _all_matched(old.kids, new.kids, moved)
    return all(alike(one, other, moved) for one, other in zip(old.kids, new.kids, strict=True))


def adds_up(step: Tree, term: Tree) -> bool:
    """`total += term` in a loop, for a `total` that the other side does without."""
    rest = [kid for kid in step.kids if (kid.op, kid.value) != ("local", UNNAMED)]
    if (step.op, step.value) != ("bin", "+") or not 0 < len(rest) == len(step.kids) - 1:
        return False
    return alike(rest[0] if len(rest) == 1 else step.with_kids(rest), term)


def closeness(old: Tree, new: Tree) -> float:
    """The share of names and literals that two trees have in common."""
    before, after = leaves(old), leaves(new)
    return 2 * (before & after).total() / max(1, before.total() + after.total())


def leaves(tree: Tree) -> Counter[str]:
    parts = (part for part in tree.walk() if part.op in _CHAINS or part.op in LITERALS or part.op == "kw")
    return Counter(part.form if part.op in LITERALS else folded(part.value) for part in parts)


def callees(tree: Tree) -> set[str]:
    return {part.last for part in tree.walk() if part.op == "call"}


def differences(old: Tree, new: Tree) -> list[tuple[Tree, Tree]]:
    """The smallest parts in which two trees differ."""
    if alike(old, new):
        return []
    if (old.op, old.value, len(old.kids)) != (new.op, new.value, len(new.kids)) or not old.kids:
        return [(old, new)]
    before, after = list(old.kids), list(new.kids)
    if old.op == "bin" and old.value in _UNORDERED:
        before = [kid for kid in old.kids if all(kid.form != other.form for other in new.kids)]
        after = [kid for kid in new.kids if all(kid.form != other.form for other in old.kids)]
    if len(before) != len(after):
        return [(old, new)]
    return [found for one, other in zip(before, after, strict=True) for found in differences(one, other)]


def _stands_for(one: Tree, other: Tree, moved: bool) -> bool:
    if one.op == "str" and other.op == "call" and other.last == "nameof":
        return one.value == other.kids[-1].last
    if one.op == "str":  # "paid" and Status.PAID
        return other.op in ("name", "attr") and _spells(one.value, other)
    if one.op == "num":
        return one.value == http_status(other)
    if one.op == "kw" and other.op != "kw":  # `filter_by(paid=True)` and `where(Order.paid == True)`
        return other.op in ("bin", "attr", "not") and alike(_as_test(one), other, moved)
    if one.op == "call" and len(one.kids) == 1:  # a getter and its field
        spelt = words_of(one.last)
        return other.op in _CHAINS and words_of(other.last) in (spelt, spelt[1:])
    if one.op != "local" or is_fixed(other):
        return False
    if other.op == "local":
        return moved or (UNNAMED in (one.value, other.value) and words_of(one.quote) == words_of(other.quote))
    # A value that is now handed in, or fetched in another way.
    loose = moved or one.value == UNNAMED
    return loose and (
        other.op in ("call", "index", "inline", "cond") or (other.op in _CHAINS and _share_a_word(one, other))
    )


def _spells(text: str, constant: Tree) -> bool:
    member = constant.kids[0] if constant.op == "attr" and constant.value in ("value", "name") else constant
    spelt, named = words_of(text), words_of(member.last)
    is_named_so = named[-len(spelt) :] == spelt or "".join(named) == "".join(spelt)
    in_enum = any(holder.op != "call" and holder.last[:1].isupper() for holder in constant.kids)
    return bool(spelt) and is_named_so and (is_fixed(constant) or is_shouted(constant.value) or in_enum)


def _as_test(named: Tree) -> Tree:
    return simplified(Tree("bin", "==", [Tree("name", named.value), named.kids[0]]))


def _share_a_word(local: Tree, chain: Tree) -> bool:
    return not set(words_of(local.quote)).isdisjoint(words_of(chain.last))


def _same_chain(old: Tree, new: Tree, moved: bool) -> bool:
    """One may be reached through more steps than the other: `order.customer.age` and `customer.age`."""
    if folded(old.value) != folded(new.value):
        return http_status(old) == http_status(new) != ""
    if not old.kids or not new.kids:
        return is_fixed(old) == is_fixed(new) or "local" not in (old.op, new.op)
    one, other = old.kids[0], new.kids[0]
    if is_fixed(old) and is_fixed(new):  # in `Status.PAID.value`, it is the member that counts
        return old.value not in ("value", "name") or alike(one, other, moved)
    if is_fixed(old) != is_fixed(new) and _joined(one) == _joined(other):  # `Order.Status` for `OrderStatus`
        return True
    if one.op == other.op and one.op in ("call", "index") and one.kids[0].last == other.kids[0].last:
        return alike(one, other, moved)
    is_fetched = _is_source(one) or _is_source(other)
    return alike(one, other, moved) or (is_fetched and not _are_rivals(one, other))


def _joined(chain: Tree) -> str:
    return _joined(chain.kids[0]) + chain.value if chain.op == "attr" else chain.value * (chain.op == "name")


def _are_rivals(one: Tree, other: Tree) -> bool:
    """`order.billing()` and `order.shipping()`: one object is asked for two things. Or two variables."""
    if one.op == other.op == "local":
        return None not in (one.at, other.at)  # one that was made up, as for `Item::due`, may be either
    if not (one.op == other.op == "call" and len(one.kids) == len(other.kids) == 1):
        return False
    owners = [[kid.form for kid in call.kids[0].kids] for call in (one, other)]
    before, after = ({*words_of(call.last)} - OBTAINING - {"async"} for call in (one, other))
    return owners[0] == owners[1] and before != after and DEPENDENCIES.isdisjoint(before | after)


def _is_source(owner: Tree) -> bool:
    """Whether it only says where an object came from."""
    return owner.op in ("call", "index") or (
        owner.op == "local" and owner.value == UNNAMED and len(owner.quote) < 3
    )


def _same_call(old: Tree, new: Tree, moved: bool) -> bool:
    """A dependency may be swapped for another, and a context handed on."""
    if _callee(old) != _callee(new):
        return False
    owners = [tree.kids[0].kids[0] for tree in (old, new) if tree.kids[0].op == "attr"]
    is_data = len(owners) == 2 and any(
        part.op in ("local", "bin") for owner in owners for part in owner.walk()
    )
    # `Order.total.is_(None)`: a column is no dependency.
    is_data |= len(owners) == 2 and all(_is_column(owner) for owner in owners)
    # Nor is the value in `"paid".equalsIgnoreCase(code)`.
    is_data |= len(owners) == 2 and all(owner.op in LITERALS for owner in owners)
    is_data |= len(owners) == 2 and _are_rivals(*owners)
    if is_data and not alike(owners[0], owners[1], moved):
        return False
    fewer, more = sorted((given_to(old), given_to(new)), key=len)
    names = [[folded(kid.value) for kid in tree.kids if kid.op == "kw"] for tree in (old, new)]
    if names[0] != names[1] and len(names[0]) == len(names[1]):  # `days=3` is not `hours=3`
        return False
    if len(names[0]) != len(names[1]) and len(fewer) == len(more):
        return _same_with_names(old, new, moved)
    if folded(old.last) in ("min", "max") and len(fewer) == len(more):
        return _all_matched(fewer, more, moved)
    for argument in more:
        if fewer and alike(fewer[0], argument, moved):
            fewer = fewer[1:]
        elif is_fixed(argument) or is_boolean(argument):
            return False
    return not fewer


def _callee(call: Tree) -> str:
    """A record's `enabled()` is a bean's `isEnabled()`."""
    is_getter = len(call.kids) == 1 and words_of(call.last)[:1] == ("is",)
    return folded(call.last)[2 * is_getter :].removesuffix("async").removesuffix("context")


def _same_with_names(old: Tree, new: Tree, moved: bool) -> bool:
    """Arguments that gain names are taken to stay in order, unless each is named for its value."""
    was, now = ({kid.value: kid for kid in call.kids[1:] if kid.op == "kw"} for call in (old, new))
    if not all(alike(was[name], now[name], moved) for name in was.keys() & now.keys()):
        return False
    named = [kid for own, other in ((was, now), (now, was)) for name, kid in own.items() if name not in other]
    names = {words_of(kid.value) for kid in named}
    if any(_name(kid.kids[0]) in names - {words_of(kid.value)} for kid in named):  # `payer=payee`
        return False
    pairs = zip(_as_written(old, now), _as_written(new, was), strict=False)
    strays = [(one, other) for one, other in pairs if not alike(_value(one), _value(other), moved)]
    before, after = ([_value(pair[side]) for pair in strays] for side in (0, 1))
    return all(any(map(_is_named_for_its_value, pair)) for pair in strays) and _all_matched(
        before, after, moved
    )


def _as_written(call: Tree, without: Container[str]) -> list[Tree]:
    given = [kid for kid in call.kids[1:] if kid.op != "kw" or kid.value not in without]
    return sorted(given, key=lambda kid: kid.start if kid.op == "kw" else (0, 0))


def _is_named_for_its_value(argument: Tree) -> bool:
    return argument.op == "kw" and {*words_of(argument.value)} <= {*words_of(argument.kids[0].quote)}


def _name(tree: Tree) -> tuple[str, ...]:
    return words_of(tree.quote if tree.op == "local" else tree.last)


def _is_column(tree: Tree) -> bool:
    parts = [part for part in tree.walk() if part.op in _CHAINS]
    return len(parts) > 1 and parts[-1].op == "name" and parts[-1].value[:1].isupper()


def given_to(call: Tree) -> list[Tree]:
    return [_value(kid) for kid in call.kids[1:]]


def _value(argument: Tree) -> Tree:
    return argument.kids[0] if argument.op == "kw" else argument


def _all_matched(old: Sequence[Tree], new: Sequence[Tree], moved: bool) -> bool:
    forms = Counter(kid.form for kid in old) & Counter(kid.form for kid in new)
    before, after = ([kid for kid in kids if kid.form not in forms] for kids in (old, new))
    if len(before) != len(after) or len(before) > 12:
        return False
    for kid in before:
        if (match := next((other for other in after if alike(kid, other, moved)), None)) is None:
            return False
        after.remove(match)
    return True
