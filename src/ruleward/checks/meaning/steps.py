"""The decisions in a call as such: a check, a grant, a named filter, an effect, and the object that it is made on."""

from collections.abc import Iterator

from ruleward.checks.meaning import vocabulary as words
from ruleward.checks.meaning.facts import Fact, Weight, acts, checks, verb_of
from ruleward.checks.meaning.idioms import is_fixed
from ruleward.checks.meaning.vocabulary import terms
from ruleward.model.code import Kind
from ruleward.readers.code.tree import UNNAMED, Tree
from ruleward.readers.code.words import folded, words_of

_GRANTING = frozenset({"has", "permit", "add", "grant", "revoke"})
_MATCHERS = frozenset({"anyRequest", "antMatchers", "mvcMatchers", "regexMatchers", "requestMatchers"})
_ALWAYS_CHECK = words.REFUSING | {"validate", "verify"}


def of_step(call: Tree, is_statement: bool) -> list[Fact]:
    found = [*_step(call, is_statement), *_handed_on(call), *_without_repeats(call)]
    return [*found, *of_receiver(call.kids[0], call)] if is_statement and not checks(call.last) else found


def of_receiver(member: Tree, step: Tree) -> Iterator[Fact]:
    """The object that a step sets a field of, or calls. Only a variable is sure to be more than a dependency."""
    owner = member.kids[0] if member.op == "attr" else None
    if owner is None or owner.op not in ("local", "name") or owner.value == UNNAMED:
        return
    if words.DEPENDENCIES.isdisjoint(words_of(owner.quote)[-1:]) and (owner.op == "local" or acts(step)):
        weight = Weight.CHANGED if owner.op == "local" else Weight.HINT
        kind: Kind = "formula" if step.op == "assign" else "guard"
        yield Fact("value", kind, f"receiver/{member.value}", Tree("bool", folded(owner.value)), step, weight)


def of_middleware(route: Tree) -> Iterator[Fact]:
    """`router.post("/pay", requireAuth, pay)`."""
    name, given = folded(route.last), route.kids[1:]
    has_path = bool(given) and given[0].op == "str" and given[0].value.startswith("/")
    for kid in (given if name == "use" else given[:-1]) if name in words.ROUTES else ():
        is_function = kid.op in ("name", "attr") and (has_path or name == "use" or not is_fixed(kid))
        if is_function and terms(kid.last) & words.PERMISSION:
            yield Fact("mark", "permission", "", kid, kid, Weight.SURE)


def _step(tree: Tree, is_statement: bool) -> Iterator[Fact]:
    about, verb = terms(tree.last), verb_of(tree)
    owner = terms(tree.kids[0].kids[0].last) if tree.kids[0].op == "attr" else frozenset()
    bare = Tree("call", "", [Tree("name", tree.last), *filter(is_fixed, tree.kids[1:])])
    named = Tree("call", "", [Tree("name", tree.last)])
    if verb in ("find", "count", "exists") and "By" in tree.last:
        by = (
            tree.last.partition("By")[2] if about & (words.TELLING | {"and"}) else ""
        )  # one key is like another
        yield Fact("value", "filter", f"{verb}By/", Tree("bool", by), tree, Weight.CHANGED)
    elif folded(tree.last) in words.UNFILTERS or (verb in words.FILTERING and tree.value != "new"):
        yield Fact("filter", "filter", "", named, tree, Weight.SURE)
    elif _admits(tree) or (about & words.PERMISSION and verb in words.CHECKS | _GRANTING):
        routes = tree.kids[0].kids[0].kids[1:] if _admits(tree) else ()
        yield Fact("mark", "permission", "", bare.with_kids([*bare.kids, *routes]), tree, Weight.SURE)
    elif checks(tree.last) and (is_statement or verb in _ALWAYS_CHECK):
        yield Fact("call", "guard", "", named, tree, Weight.SURE)
        held = (kid for kid in tree.kids[0].kids if kid.op == "name" and not kid.value[:1].isupper())
        yield from (Fact("value", "guard", "checker", kid, tree, Weight.CHANGED) for kid in held)
    elif (is_statement and (about | owner) & words.AUDIT) or (
        verb in words.RECKONING and about & words.MONEY
    ):
        yield Fact("call", "formula" if verb in words.RECKONING else "guard", "", named, tree, Weight.SURE)
    elif is_statement and verb in ("add", "append", "push"):
        fills_a_list = any(kid.op == "local" for kid in tree.kids[0].kids) and not is_fixed(tree.kids[-1])
        weight = Weight.CLAIMED if about & words.BUSINESS else Weight.HINT
        yield from () if fills_a_list else [Fact("call", "guard", "", tree, tree, weight)]
    elif is_statement or acts(tree):
        yield Fact("call", "guard", "", tree if acts(tree) else named, tree, Weight.CLAIMED)


def _admits(link: Tree) -> bool:
    """What follows a route in Spring Security's chain says who may take it."""
    return link.kids[0].op == "attr" and link.kids[0].kids[0].last in _MATCHERS


def _handed_on(call: Tree) -> Iterator[Fact]:
    """A check in a chain of steps, as in `result.next(Rules::refuseWhenLate)`; and a query's scope."""
    callee, *given = call.kids
    for kid in given:
        if kid.op == "attr" and verb_of(kid) in _ALWAYS_CHECK and checks(kid.value) and "::" in kid.quote:
            yield Fact("call", "guard", "", Tree("call", "", [Tree("name", kid.value)]), kid, Weight.SURE)
    is_scope = callee.op == "attr" and not given and folded(call.last) in words.SCOPES
    if is_scope and (callee.kids[0].op == "call" or callee.kids[0].last == "objects"):
        yield Fact("filter", "filter", "", Tree("name", call.last), call, Weight.SURE)


def _without_repeats(total: Tree) -> Iterator[Fact]:
    """A sum over a set counts equal amounts once."""
    operands = [*total.kids[0].kids, *total.kids[1:]] if folded(total.last) == "sum" else []
    if any(kid.op == "call" and folded(kid.last) in ("set", "distinct") for kid in operands):
        yield Fact("filter", "filter", "", Tree("name", "distinct"), total, Weight.SURE)
