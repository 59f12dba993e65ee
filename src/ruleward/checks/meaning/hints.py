"""Edits that are plumbing as a rule, and still change a decision often enough to be scored."""

from collections.abc import Sequence

from ruleward.checks.meaning import vocabulary as words
from ruleward.checks.meaning.alike import differences
from ruleward.checks.meaning.edits import Edit
from ruleward.checks.meaning.sides import Piece
from ruleward.checks.meaning.values import last_of
from ruleward.checks.meaning.weigh import is_wording
from ruleward.readers.code.tree import Tree
from ruleward.readers.code.words import folded, words_of

_LARGEST = 25  # nodes; the parts of a larger value are facts of their own
_LARGEST_WHOLE = 200


class Hints:
    """Of edits inside one another, it takes the smallest that is replaced and the largest that comes or goes."""

    def __init__(self, piece: Piece, edits: Sequence[Edit]) -> None:
        self._piece = piece
        self._edited = {id(fact.tree) for edit in edits for fact in edit if fact}
        lone = (edit.either for edit in edits if not edit.is_replacement)
        wholes = (fact.source if fact.sort == "call" else fact.tree for fact in lone)
        self._inside = {id(part) for tree in wholes if tree.size < _LARGEST_WHOLE for part in _parts(tree)}

    def __contains__(self, edit: Edit) -> bool:
        if self._piece.alone or not _may_decide(edit, self._piece):
            return False
        if edit.is_replacement:
            return self._edited.isdisjoint(id(part) for fact in edit if fact for part in _parts(fact.tree))
        return id(edit.either.tree) not in self._inside


def _may_decide(edit: Edit, piece: Piece) -> bool:
    """Wording, renames and dependencies do not, however much of the business there is in their names."""
    fact = edit.either
    if fact.sort != "value":
        return not (fact.sort == "call" and edit.is_replacement)  # its arguments are facts of their own
    if fact.tree.size > _LARGEST or is_wording(fact, piece):
        return False
    slot = words_of(last_of(fact.slot))
    pairs = differences(edit.before.tree, fact.tree) if edit.before and edit.is_replacement else []
    changed = [tree for pair in pairs for tree in pair] or [fact.tree]
    names = [slot, *(_name(tree) for tree in changed if tree.op != "call")]
    if all(map(_is_message_or_key, changed)) or any(words.DEPENDENCIES.intersection(n[-1:]) for n in names):
        return False
    if pairs:
        return not all(_is_respelt(*pair) for pair in pairs)
    # A mere yes or no has its conditions compared. What has no place in the source only counts where it changes.
    if fact.tree.at is None or (fact.slot == "return" and fact.tree.op in ("bool", "null")):
        return False
    return fact.tree.op == "call" or _name(fact.tree) != slot or not slot  # `total: order.total` hands it on


def _is_message_or_key(tree: Tree) -> bool:
    return tree.op == "text" or (tree.op == "str" and any(sign in tree.value for sign in "./ "))


def _is_respelt(was: Tree, now: Tree) -> bool:
    """`fetch_total()` for `get_total()`, or `where` for `filter`."""
    if {folded(was.last), folded(now.last)} <= words.FILTERS:
        return True
    before, after = _name(was), _name(now)
    is_same_verb = before[:1] != after[:1] and words.OBTAINING.issuperset([*before[:1], *after[:1]])
    return is_same_verb and before[1:] == after[1:]


def _name(tree: Tree) -> tuple[str, ...]:
    return words_of(tree.quote if tree.op == "local" else tree.last)


def _parts(tree: Tree) -> list[Tree]:
    return [part for kid in tree.kids for part in kid.walk()]
