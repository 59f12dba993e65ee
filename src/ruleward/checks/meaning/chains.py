"""The decisions that are spread over a chain of calls: a field's constraints and who may call.

Each is one fact for the whole chain, which counts where it changes. So a new field is no change.
"""

from collections.abc import Iterator

from ruleward.checks.meaning import vocabulary as words
from ruleward.checks.meaning.facts import Fact, Weight
from ruleward.checks.meaning.idioms import result_of
from ruleward.model.code import Kind
from ruleward.readers.code.tree import Tree
from ruleward.readers.code.words import folded, words_of

_SCHEMAS = frozenset({"z", "zod", "yup", "joi", "rulefor"})
_LINKS = words.CONSTRAINTS | {"optional", "nullish", "int", "integer", "nonempty", "notnull", "url", "uuid"}
_LINKS |= {"default"}
_SETTINGS = frozenset({"unique", "required", "blank", "readonly", "allowblank", "default"})


def of_chain(tree: Tree, slot: str) -> Iterator[Fact]:
    links, root = _links(tree)
    if not links:
        return
    names = [folded(link.last) for link in links]
    if folded(root.last) in _SCHEMAS:
        field = next(filter(None, map(result_of, links[-1].kids[1:])), None)  # `RuleFor(x => x.Phone)`
        yield _fact("guard", f"{field.last if field else slot}/rules", _flags(_LINKS & {*names}), tree)
    elif words_of(root.last)[-1:] == ("procedure",) and root.op == "name" and slot:  # tRPC
        yield _fact("permission", f"{slot}/access", _flags({folded(root.last)}), root)
    elif words_of(tree.last)[1:][-1:] == ("field",) and tree.last[0].isupper() and slot:
        given = {folded(kid.value) for kid in tree.kids[1:] if kid.op == "kw" and kid.kids[0].op != "null"}
        yield _fact("guard", f"{slot}/rules", _flags(given & _SETTINGS), tree)


def _links(tree: Tree) -> tuple[list[Tree], Tree]:
    """The calls from the last to the first, and the name that the chain starts from."""
    links = []
    while tree.op in ("call", "attr"):
        links += [tree] if tree.op == "call" else []
        tree = tree.kids[0]
    return links, tree


def _flags(names: frozenset[str] | set[str]) -> list[Tree]:
    return [Tree("bool", name) for name in sorted(names)]


def _fact(kind: Kind, slot: str, parts: list[Tree], source: Tree) -> Fact:
    return Fact("value", kind, slot, Tree("list", "", parts), source, Weight.CHANGED)
