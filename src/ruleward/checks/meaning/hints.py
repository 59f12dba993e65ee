"""Edits that are plumbing as a rule, and still change a decision often enough to be scored."""

from collections.abc import Sequence

from ruleward.checks.meaning import vocabulary as words
from ruleward.checks.meaning.alike import differences
from ruleward.checks.meaning.edits import Edit
from ruleward.checks.meaning.facts import Fact, is_filter
from ruleward.checks.meaning.idioms import is_boolean, is_fixed
from ruleward.checks.meaning.picks import are_opposite_ends
from ruleward.checks.meaning.sides import Piece
from ruleward.checks.meaning.values import last_of
from ruleward.checks.meaning.vocabulary import terms
from ruleward.checks.meaning.weigh import is_wording
from ruleward.readers.code.tree import Tree
from ruleward.readers.code.words import folded, words_of

_LARGEST = 25  # nodes; the parts of a larger value are facts of their own
_LARGEST_WHOLE = 200
_CATALOGUES = words.TEXTS | {"resource", "string"}  # of messages


class Hints:
    """Of edits inside one another, it takes the smallest that is replaced and the largest that comes or goes."""

    def __init__(self, piece: Piece, edits: Sequence[Edit]) -> None:
        self._piece = piece
        self._edited = {id(fact.tree) for edit in edits for fact in edit if fact}
        self._replaced = {id(fact.tree) for edit in edits if edit.is_replacement for fact in edit if fact}
        lone = (edit.either for edit in edits if not edit.is_replacement)
        wholes = (fact.source if fact.sort == "call" else fact.tree for fact in lone)
        self._inside = {id(part) for tree in wholes if tree.size < _LARGEST_WHOLE for part in _parts(tree)}

    def __contains__(self, edit: Edit) -> bool:
        if self._piece.alone or not _may_decide(edit, self._piece):
            return False
        if edit.before and edit.is_replacement:
            # A call that joins a chain brings arguments, which may say nothing by themselves.
            inner = self._replaced if _is_extended(edit.before.tree, edit.either.tree) else self._edited
            return inner.isdisjoint(id(part) for fact in edit if fact for part in _parts(fact.tree))
        return id(edit.either.tree) not in self._inside


def _may_decide(edit: Edit, piece: Piece) -> bool:
    """Wording, renames and dependencies do not, however much of the business there is in their names."""
    fact = edit.either
    if fact.sort != "value":
        return not (fact.sort == "call" and edit.is_replacement)  # its arguments are facts of their own
    if fact.tree.size > _LARGEST_WHOLE or is_wording(fact, piece):
        return False
    pairs = differences(edit.before.tree, fact.tree) if edit.before and edit.is_replacement else []
    changed = [tree for pair in pairs for tree in pair] or [fact.tree]
    if max(tree.size for tree in changed) > _LARGEST or _is_dependency(fact, changed):
        return False
    if any(map(_is_message, changed)) or all(map(_is_key, changed)):
        return False
    return not all(_is_respelt(*pair) for pair in pairs) if pairs else _is_more_than_a_shape(fact)


def _is_dependency(fact: Fact, changed: Sequence[Tree]) -> bool:
    """Not so `Role.STORE_MANAGER`."""
    names = [_name(tree) for tree in changed if tree.op != "call" and not is_fixed(tree)]
    return any(words.DEPENDENCIES.intersection(name[-1:]) for name in [words_of(last_of(fact.slot)), *names])


def _is_extended(was: Tree, now: Tree) -> bool:
    shorter, longer = sorted((was, now), key=lambda tree: tree.size)
    return longer.op == "call" and [kid.form for kid in longer.kids[0].kids] == [shorter.form]


def _is_more_than_a_shape(fact: Fact) -> bool:
    """Of a value that comes or goes. Most do so as code is put in another shape, or a field is handed on."""
    tree, source = fact.tree, fact.source
    if tree.at is None:  # it was made up to be compared with its like
        return False
    if tree.op == "call":  # the conditions in it are compared by themselves
        return not any(part.op == "lambda" or is_boolean(part) or is_filter(part) for part in tree.walk())
    is_passing = fact.slot in ("return", "value") or (source.op == "assign" and source.kids[0].op == "local")
    if tree.op in ("bool", "null") or (is_passing and tree.op == "local"):
        return not is_passing
    is_criterion = "/" in fact.slot and not words.FILTERING.isdisjoint(words_of(fact.slot)[:1])
    return _name(tree) != words_of(last_of(fact.slot)) or not _name(tree) or is_criterion


def _is_message(tree: Tree) -> bool:
    holders = [word for kid in tree.kids[: tree.op == "attr"] for word in terms(kid.last)]
    is_translated = tree.op == "call" and folded(tree.last) in words.TRANSLATORS
    return tree.op == "text" or is_translated or not _CATALOGUES.isdisjoint(holders)


def _is_key(tree: Tree) -> bool:
    return tree.op == "str" and any(sign in tree.value for sign in "./ ")


def _is_respelt(was: Tree, now: Tree) -> bool:
    """`fetch_total()` for `get_total()`, or `where` for `filter`."""
    if {folded(was.last), folded(now.last)} <= words.FILTERS or are_opposite_ends(was, now):
        return True
    before, after = _name(was), _name(now)
    is_same_verb = before[:1] != after[:1] and words.OBTAINING.issuperset([*before[:1], *after[:1]])
    return is_same_verb and before[1:] == after[1:]


def _name(tree: Tree) -> tuple[str, ...]:
    return words_of(tree.quote if tree.op == "local" else tree.last)


def _parts(tree: Tree) -> list[Tree]:
    return [part for kid in tree.kids for part in kid.walk()]
