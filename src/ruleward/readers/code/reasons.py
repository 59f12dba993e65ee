"""Reason codes: the names by which code says why it refused."""

from collections.abc import Iterator

from ruleward.readers.code.tree import Tree
from ruleward.readers.code.words import is_shouted, words_of

_SLOTS = frozenset({"reason", "code"})
_HOLDERS = frozenset({"reason", "reasons", "error", "errors", "rejection", "denial", "failure", "violation"})
_REFUSALS = frozenset(
    "reject rejected rejection deny denied denial refuse refused refusal decline declined fail failed failure "
    "error exception err abort throw violation invalid".split()
)
# A currency's, a country's or a coupon's code is no reason.
_OTHER_CODES = frozenset({"currency", "country", "language", "postal", "zip", "coupon", "promo", "product"})


def reason_codes(tree: Tree) -> Iterator[Tree]:
    """The literals and constants in a tree that are given as a reason."""
    seen: set[int] = set()
    for part in tree.walk():
        for code in _given(part):
            if id(code) not in seen:
                seen.add(id(code))
                yield code


def code_of(tree: Tree) -> str:
    return code_of(tree.kids[0]) if tree.op == "attr" and tree.value in ("value", "name") else tree.value


def names_a_reason(name: str) -> bool:
    words = words_of(name)
    return bool(words) and words[-1] in _SLOTS and _OTHER_CODES.isdisjoint(words)


def holds_reasons(name: str) -> bool:
    return not _HOLDERS.isdisjoint(words_of(name))


def refuses(name: str) -> bool:
    return not _REFUSALS.isdisjoint(words_of(name))


def is_code(tree: Tree) -> bool:
    if tree.op == "str":
        return len(tree.value) > 1 and tree.value.replace("-", "_").replace(".", "_").isidentifier()
    return tree.op in ("name", "attr") and code_of(tree)[:1].isupper()


def _given(tree: Tree) -> Iterator[Tree]:
    if tree.op in ("kw", "assign") and names_a_reason(tree.value if tree.op == "kw" else tree.kids[0].last):
        yield from filter(is_code, tree.kids[-1:])
    elif tree.op == "call" and refuses(tree.last):
        yield from _codes_in(tree)
    elif tree.op == "throw" and tree.kids and tree.kids[0].op == "call":  # it refuses, whatever its name
        yield from (code for code in _codes_in(tree.kids[0]) if code.op == "str")
    elif tree.op == "attr" and tree.value[:1].isupper() and tree.kids[0].last[:1].isupper():
        yield from [tree] if holds_reasons(tree.kids[0].last) else ()
    elif tree.op == "throw" and tree.kids and tree.kids[0].op in ("name", "attr"):
        yield from filter(is_code, tree.kids) if tree.kids[0].last.startswith("Err") else ()


def _codes_in(call: Tree) -> Iterator[Tree]:
    return (kid for kid in call.kids[1:] if is_code(kid) and _looks_like_code(kid))


def _looks_like_code(tree: Tree) -> bool:
    if tree.op == "str":
        return is_shouted(tree.value) or ("_" in tree.value and tree.value.islower())
    return is_shouted(code_of(tree)) or tree.value.startswith("Err")
