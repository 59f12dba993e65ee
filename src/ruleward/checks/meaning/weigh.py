"""What kind of change an edit is, and whether it is about the business or about the machinery."""

from ruleward.checks.meaning import vocabulary as words
from ruleward.checks.meaning.alike import differences, leaves
from ruleward.checks.meaning.edits import Edit
from ruleward.checks.meaning.facts import Fact, Weight, is_presence
from ruleward.checks.meaning.idioms import is_fixed
from ruleward.checks.meaning.sides import Piece
from ruleward.checks.meaning.vocabulary import terms
from ruleward.model.code import Kind, Standing
from ruleward.readers.code.tree import Tree
from ruleward.readers.code.words import folded, is_shouted

_STRONG = words.MONEY | words.PERMISSION | words.TENANCY | words.STATUS | words.AUDIT


def kind_of(edit: Edit) -> Kind:
    fact = edit.after or edit.before
    assert fact
    if fact.sort == "value" and edit.before and edit.before.sort == "formula":
        return "formula"
    if fact.kind != "guard" or fact.sort == "call":
        return fact.kind
    about = terms(" ".join(name for side in edit if side for name in _names(side.tree)))
    if edit.before and edit.after and edit.before.tree is not edit.after.tree:
        was, now = leaves(edit.before.tree), leaves(edit.after.tree)
        if was == now:
            return "operator"
        if all(leaf.startswith("num:") for leaf in (was - now) + (now - was)):
            return "threshold"
    if about & words.PERMISSION:
        return "permission"
    return "status" if about & {"status", "state"} else "guard"


def standing_of(edit: Edit, piece: Piece) -> Standing | None:
    """None for an edit that changes no decision, even in code that a rule claims."""
    sides = [fact for fact in edit if fact]
    replaced = len(sides) == 2 and sides[0].tree is not sides[1].tree
    weight = max(fact.weight for fact in sides)
    about = terms(" ".join(f"{fact.slot} {_gist(fact)}" for fact in sides))
    if sides[0].sort == "value" and sides[-1].sort == "value":
        weight = _value_weight(sides, replaced, piece)
    elif weight == Weight.CHANGED and replaced:
        weight = Weight.SURE
    if weight < 0 or (weight < Weight.SURE and about & words.TECHNICAL and not about & words.BUSINESS):
        return None
    if weight < Weight.SURE or (piece.alone and not _stands_alone(sides[0], about)):
        return "logic"
    standing = standing_in(about, piece, sides[-1].in_sql)
    is_plumbing = sides[-1].sort in ("exit", "call") or _looks_up(sides[-1])
    return "decision" if standing == "business" and is_plumbing else standing


def standing_in(about: frozenset[str], piece: Piece, in_sql: bool = False) -> Standing:
    """By its own words, then by those of the function and the file that it stands in."""
    if folded(piece.unit.bare) in words.BOILERPLATE and piece.unit.kind == "function":
        return "logic"
    business, technical = about & words.BUSINESS, about & words.TECHNICAL
    if business and (len(technical) <= len(business) or about & _STRONG):
        return "business"
    if in_sql:
        return "business"
    around = terms(piece.unit.bare)
    folders = {word.removesuffix("s") for word in terms(piece.file.path.rpartition("/")[0])}
    if technical or piece.layer == "view" or folders & words.TOOLING:
        return "logic"
    return "logic" if around & words.TECHNICAL and not around & words.BUSINESS else "decision"


def _value_weight(sides: list[Fact], replaced: bool, piece: Piece) -> int:
    """Most values are plumbing or wording. Numbers, flags and constants that are replaced are not."""
    fact = sides[-1]
    last = terms(fact.slot.replace("/", ".").rpartition(".")[2])
    strings = all(side.tree.op == "str" for side in sides)
    if last & words.WORDING and not last & _STRONG - words.MONEY and fact.tree.op != "num":
        return -1
    if not replaced:
        sure = fact.weight == Weight.SURE
        return (
            Weight.SURE
            if sure
            else Weight.CLAIMED
            if is_fixed(fact.tree) and "/" not in fact.slot and not strings
            else -1
        )
    changed = differences(sides[0].tree, fact.tree)
    if fact.in_sql or fact.slot == "loop":
        return (
            Weight.SURE if fact.in_sql or any(one.op == other.op == "num" for one, other in changed) else -1
        )
    if strings:
        defined = piece.unit.kind in ("constant", "field") and "/" not in fact.slot
        coded = all(is_shouted(side.tree.value) for side in sides)
        telling = fact.kind != "constant" or last & words.BUSINESS or coded or fact.slot == "return"
        return Weight.SURE if defined or telling else -1 if "/" in fact.slot else Weight.CLAIMED
    if all(is_fixed(side.tree) or side.tree.op == "list" for side in sides):
        return Weight.SURE
    if any(side.tree.op == "call" for side in sides) and not any(is_fixed(side.tree) for side in sides):
        return -1
    return _source_weight(changed, fact)


def _source_weight(changed: list[tuple[Tree, Tree]], fact: Fact) -> int:
    """A value now comes from somewhere else."""
    about = terms(" ".join(part.last or part.quote for pair in changed for part in pair))
    fixed = any(part.op in ("num", "bool") for pair in changed for part in pair)
    if fixed or all(terms(part.last) & _STRONG for pair in changed for part in pair):
        return (
            Weight.SURE
            if (about | terms(fact.slot)) & words.BUSINESS or "/" not in fact.slot
            else Weight.CLAIMED
        )
    return Weight.CLAIMED if "/" not in fact.slot else -1


def _stands_alone(fact: Fact, about: frozenset[str]) -> bool:
    """Whether a fact counts in a function or a field that is added or removed whole."""
    return (
        fact.sort != "call"
        and not (fact.sort == "exit" or _looks_up(fact))
        and bool(about & words.BUSINESS or fact.sort != "mark")
    )


def _looks_up(fact: Fact) -> bool:
    """A test of whether something is there, or a filter by a key."""
    if fact.sort == "test":
        return is_presence(fact.tree)
    tree = fact.tree
    by_key = tree.op == "kw" or (tree.op == "bin" and tree.value == "==")
    keyed = any(terms(part.value) & {"id", "pk", "uuid", "key"} for part in (tree, *tree.kids))
    return fact.sort == "filter" and by_key and keyed and not any(map(is_fixed, tree.kids))


def _names(tree: Tree) -> list[str]:
    return [part.quote if part.op == "local" else part.value for part in tree.walk() if part.op != "bin"]


def _gist(fact: Fact) -> str:
    """The words of the fact itself, as it is written."""
    quote = fact.tree.quote if fact.tree.at is not None and fact.sort != "value" else ""
    return (
        " ".join([quote, *_names(fact.tree)[:200]])
        if fact.sort != "call"
        else fact.source.quote.partition("(")[0]
    )
