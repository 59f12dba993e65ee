"""The decisions that are spread over a chain of calls: a field's constraints and who may call.

Each is one fact for the whole chain, which counts where it changes. So a new field is no change.
"""

from collections.abc import Iterator

from ruleward.checks.meaning import vocabulary as words
from ruleward.checks.meaning.facts import Fact, Weight
from ruleward.checks.meaning.idioms import result_of
from ruleward.model.code import Kind
from ruleward.readers.code.tree import Tree, call
from ruleward.readers.code.words import folded, words_of

_SCHEMAS = frozenset({"z", "zod", "yup", "joi"})
_LINKS = words.CONSTRAINTS | {"optional", "nullish", "int", "integer", "nonempty", "notnull", "url", "uuid"}
_LINKS |= {"default"}
_RULE_SETS = frozenset({"rulefor", "ruleforeach"})
_WORDING = ("With", "Override")
_SETTINGS = frozenset({"unique", "required", "blank", "readonly", "allowblank", "default"})


def of_chain(tree: Tree, slot: str) -> Iterator[Fact]:
    links, root = _links(tree)
    if not links:
        return
    names = [folded(link.last) for link in links]
    if folded(root.last) in _SCHEMAS:
        yield _fact("guard", f"{slot}/rules", _flags(_LINKS & {*names}), tree)
    elif words_of(root.last)[-1:] == ("procedure",) and root.op == "name" and slot:  # tRPC
        yield _fact("permission", f"{slot}/access", _flags({folded(root.last)}), root)
    elif words_of(tree.last)[1:][-1:] == ("field",) and tree.last[0].isupper() and slot:
        given = {folded(kid.value) for kid in tree.kids[1:] if kid.op == "kw" and kid.kids[0].op != "null"}
        yield _fact("guard", f"{slot}/rules", _flags(given & _SETTINGS), tree)


def of_rules(step: Tree) -> list[Fact]:
    """`RuleFor(x => x.Phone).NotEmpty()` is there only to refuse, so each link counts where it comes or goes too."""
    links, root = _links(step)
    field = _checked_field(links[-1], root)
    names = (link.last for link in links[:-1] if not link.last.startswith(_WORDING) and not _is_limit(link))
    rules = (call(name, Tree("name", field)) for name in names) if field else ()
    return [Fact("mark", "guard", "", rule, step, Weight.SURE) for rule in rules]


def _checked_field(first: Tree, root: Tree) -> str:
    """Of `RuleFor(x => x.Phone)`, or `validator.String("phone", phone)`."""
    if folded(root.last) in _RULE_SETS and (field := result_of(first.kids[-1])):
        return field.last or "_"
    names = [kid.value for kid in first.kids[1:2] if kid.op == "str"]
    return names[0] if names and folded(root.last) == "validator" else ""


def _links(tree: Tree) -> tuple[list[Tree], Tree]:
    """The calls from the last to the first, and the name that the chain starts from."""
    links = []
    while tree.op in ("call", "attr"):
        links += [tree] if tree.op == "call" else []
        tree = tree.kids[0]
    return links, tree


def _is_limit(link: Tree) -> bool:
    """That is a fact of its own."""
    return folded(link.last) in words.BOUNDS and any(kid.op == "num" for kid in link.kids[1:2])


def _flags(names: frozenset[str] | set[str]) -> list[Tree]:
    return [Tree("bool", name) for name in sorted(names)]


def _fact(kind: Kind, slot: str, parts: list[Tree], source: Tree) -> Fact:
    return Fact("value", kind, slot, Tree("list", "", parts), source, Weight.CHANGED)
