"""What kind of change an edit is, and whether it seems to be about the business or about the machinery."""

from ruleward.checks.meaning import vocabulary as words
from ruleward.checks.meaning.alike import closeness, differences, leaves
from ruleward.checks.meaning.edits import Edit
from ruleward.checks.meaning.facts import Fact, Weight, checks, has_limit, is_http, is_presence, subject_of
from ruleward.checks.meaning.idioms import asks, is_fixed
from ruleward.checks.meaning.picks import Picks
from ruleward.checks.meaning.sides import Piece
from ruleward.checks.meaning.strings import is_expression
from ruleward.checks.meaning.synonyms import status_named
from ruleward.checks.meaning.values import last_of
from ruleward.checks.meaning.vocabulary import terms
from ruleward.model.code import Kind, Standing
from ruleward.readers.code.reasons import holds_reasons
from ruleward.readers.code.tree import TRUE, Tree
from ruleward.readers.code.words import folded, is_shouted, words_of

_STRONG = words.TELLING | words.AUDIT
_QUERYING = frozenset({"db", "query", "table"})


def kind_of(edit: Edit) -> Kind:
    fact = edit.either
    if fact.sort == "value" and edit.before and edit.before.sort == "formula":
        return "formula"
    if edit.before and edit.after and fact.sort in ("call", "value") and _is_rearranged(edit.before, fact):
        return "order"
    if edit.before and edit.after and _answers_otherwise(edit.before, fact):
        return "reason-code"
    if fact.kind == "constant" and edit.before and edit.before.tree.op == fact.tree.op == "call":
        return "permission" if terms(fact.tree.last) & words.PERMISSION else "formula"
    if fact.kind == "constant" and fact.tree.op == "call" and not any(map(is_fixed, fact.tree.kids[1:])):
        return "formula"
    if fact.kind != "guard" or fact.sort == "call":
        return fact.kind
    about = terms(" ".join(name for side in edit if side for name in _names(side.tree)))
    if edit.before and edit.after and edit.is_replacement:
        was, now = leaves(edit.before.tree), leaves(edit.after.tree)
        if was == now:
            return "operator"
        if all(leaf.startswith("num:") for leaf in (was - now) + (now - was)):
            return "threshold"
    if about & words.PERMISSION:
        return "permission"
    return "status" if about & {"status", "state"} else "guard"


def member_kind(enum: str) -> Kind:
    about = terms(enum)
    if holds_reasons(enum) or "code" in about:
        return "reason-code"
    return (
        "permission" if about & {"role", "permission"} else "status" if about & words.STATUS else "constant"
    )


def standing_of(edit: Edit, piece: Piece) -> Standing | None:
    """None for an edit that changes no decision, even in code that a rule claims."""
    sides = [fact for fact in edit if fact]
    replaced = edit.is_replacement
    weight: Weight | None = max(fact.weight for fact in sides)
    if weight == Weight.HINT:
        return None
    about = terms(" ".join(f"{fact.slot} {_gist(fact)}" for fact in sides))
    if piece.is_restated and all(map(_is_pipeline, sides)):  # it is all that is left of a loop
        return "logic"
    if sides[0].sort == "value" and sides[-1].sort == "value":
        weight = _value_weight(sides, replaced, piece)
    elif replaced and sides[0].sort == "call":  # other literals are facts of their own
        weight = Weight.SURE if _is_rearranged(*sides) else None
    elif (weight == Weight.CHANGED and replaced) or (
        len(sides) == 2 and sides[0].sort == "test" and not _is_null_check(sides[0])
    ):
        weight = Weight.SURE
    is_technical = about & words.TECHNICAL and not about & words.BUSINESS and sides[0].slot != "pick/"
    if weight is None or (weight < Weight.SURE and is_technical):
        return None
    if len(sides) == 1 and _is_by_own_key(sides[0]) and not about & _STRONG:
        return "logic"
    if weight < Weight.SURE or (piece.alone and not _stands_alone(sides[0], about)):
        return "logic"
    standing = standing_in(about, piece, sides[-1])
    return standing if standing == "logic" else _refined(standing, sides[-1], piece)


def standing_in(about: frozenset[str], piece: Piece, fact: Fact | None = None) -> Standing:
    """By its own words, then by those of the function and the file that it stands in."""
    unit, folders = piece.unit, terms(piece.file.path.rpartition("/")[0])
    is_boilerplate = folded(unit.bare) in words.BOILERPLATE and unit.kind == "function"
    if (
        is_boilerplate
        or _sets_up_tools(piece.file.path)
        or (folders & words.TESTING and piece.layer != "fixture")
    ):
        return "logic"
    business = about & words.BUSINESS
    technical = about & words.TECHNICAL - (_QUERYING if fact and fact.sort == "filter" else set())
    if business and (len(technical) <= len(business) or about & _STRONG):
        return "business"
    if fact and fact.in_sql:
        return "logic" if _picks_rows_to_migrate(fact, piece) else "business"
    if piece.layer == "view" or folders & words.TOOLING:
        return "logic"
    if fact and (fact.refuses or (fact.sort == "exit" and _has_code(fact))):
        return "decision"
    in_business = bool(terms(unit.name) & words.BUSINESS)
    if not in_business and (_is_infrastructure(piece) or (fact and _averts_a_crash(fact))):
        return "logic"
    validates = fact is not None and (fact.sort == "mark" or fact.slot.endswith(("/rules", "default/0")))
    named = terms(unit.bare) & words.TECHNICAL - ({"schema"} if validates else set())
    signs = len(technical) + bool(named and not in_business)
    # A condition is a decision more often than a number is, so it takes more to dismiss one.
    is_test = fact is None or fact.sort in ("test", "filter")
    return "logic" if signs > (1 + in_business if is_test else 0) else "decision"


def _is_pipeline(fact: Fact) -> bool:
    return (
        fact.sort == "value"
        and fact.tree.op == "call"
        and any(part.op == "lambda" for part in fact.tree.walk())
    )


def _has_code(refusal: Fact) -> bool:
    return bool(refusal.tree.kids[1:]) or is_http(refusal.tree, refusal.source.quote)


def _is_infrastructure(piece: Piece) -> bool:
    stem = piece.file.path.rpartition("/")[2].partition(".")[0]
    return any(words.INFRASTRUCTURE.intersection(words_of(name)[-1:]) for name in (stem, piece.unit.owner))


def _averts_a_crash(fact: Fact) -> bool:
    """Whether a variable is there at all, where nothing is refused if it is not."""
    subject = subject_of(fact.tree)
    return fact.sort == "test" and _is_null_check(fact) and subject.op == "local"


def _sets_up_tools(path: str) -> bool:
    """`setup.py`, `jest.config.js` or `Cart.stories.tsx`."""
    stem, *rest = path.rpartition("/")[2].split(".")
    return (
        path in ("setup.py", "noxfile.py")
        or "stories" in rest
        or (stem in words.TOOLING and "config" in rest)
    )


def _picks_rows_to_migrate(fact: Fact, piece: Piece) -> bool:
    defines = piece.layer == "sql" and bool(piece.unit.name)  # a view or a procedure lasts
    return fact.kind == "filter" and not defines and bool(terms(piece.file.path) & words.MIGRATING)


def _refined(standing: Standing, fact: Fact, piece: Piece) -> Standing:
    """Sets the routine of a controller or a schema apart from a rule that hides in one."""
    is_data = piece.layer == "fixture" or (piece.layer == "view" and fact.tree.op == "bool")
    if (is_data and fact.sort == "value") or (fact.sort == "test" and is_http(fact.tree)):
        return "logic"
    limits = has_limit(fact.tree)
    is_routine = (
        fact.sort in ("exit", "call") or (fact.sort == "mark" and not limits) or is_http(fact.tree, fact.slot)
    )
    if is_routine or _looks_up(fact):
        return "decision"
    return "business" if limits and fact.sort in ("test", "filter") else standing


def is_wording(fact: Fact, piece: Piece) -> bool:
    """Whether a value is only shown or named."""
    about, unit = terms(last_of(fact.slot)), piece.unit
    in_texts = unit.kind == "constant" and words.TEXTS & terms(" ".join(words_of(unit.bare)[-1:]))
    if (in_texts and fact.tree.op in ("str", "text")) or folded(
        fact.slot.removesuffix("[]")
    ) in words.LISTINGS:
        return True
    restricts = fact.slot.endswith("[]") and about & words.RESTRICTING
    restricts = restricts or (fact.tree.op == "bool" and about & words.ALLOWING)
    decides = (
        restricts or is_expression(fact.tree) or about & (_STRONG - words.MONEY) or fact.tree.op == "num"
    )
    return bool(about & words.WORDING) and not decides


def _value_weight(sides: list[Fact], replaced: bool, piece: Piece) -> Weight | None:
    """Most values are plumbing or wording. Numbers, flags and constants that are replaced are not."""
    was, fact = sides[0], sides[-1]
    about, is_argument = terms(last_of(fact.slot)), "/" in fact.slot
    if is_wording(fact, piece):
        return None
    if not replaced:
        is_set = _is_set(fact) or (len(sides) == 2 and fact.slot.endswith("[]") and _is_code(fact.tree))
        return Weight.SURE if fact.weight == Weight.SURE else Weight.CLAIMED if is_set else None
    changed = differences(was.tree, fact.tree)
    if fact.in_sql or all(is_fixed(side.tree) or side.tree.op == "list" for side in sides):
        is_text = was.tree.op == fact.tree.op == "str" and not fact.in_sql
        return _string_weight(was, fact, piece) if is_text else Weight.SURE
    if fact.slot == "loop":
        return Weight.SURE if closeness(was.tree, fact.tree) > 0.5 else None
    if _is_rearranged(was, fact) or _asks_otherwise(was.tree, fact.tree) or _answers_otherwise(was, fact):
        return Weight.SURE
    if any(_are_opposites(*pair) for pair in changed) and not Picks(fact.tree).facts:
        return Weight.SURE
    if any(_is_fetched(side.tree) for side in sides):
        return Weight.CLAIMED if any(is_fixed(side.tree) for side in sides) and not is_argument else None
    # The value now comes from somewhere else.
    parts = [part for pair in changed for part in pair]
    if any(part.op in ("num", "bool") for part in parts) or all(terms(part.last) & _STRONG for part in parts):
        is_business = terms(" ".join([fact.slot, *(part.last for part in parts)])) & words.BUSINESS
        return Weight.SURE if is_business or not is_argument else Weight.CLAIMED
    is_other_amount = about & words.MONEY and all(part.op == "attr" for part in parts)
    return None if is_argument else Weight.SURE if is_other_amount else Weight.CLAIMED


def _is_set(fact: Fact) -> bool:
    """Whether a value says something by coming or going."""
    tree = fact.tree
    if fact.slot == "pick/" or (fact.slot.endswith("?") and tree.op in ("local", "attr")):
        return True
    if tree.form == TRUE.form and fact.source.op == "assign" and fact.source.kids[0].op == "attr":
        return bool(terms(fact.slot) & words.BUSINESS)
    return (
        tree.op in ("num", "name", "attr") and is_fixed(tree) and "/" not in fact.slot and tree.value != "0"
    )


def _is_code(tree: Tree) -> bool:
    return is_shouted(tree.value) if tree.op == "str" else tree.op in ("name", "attr") and is_fixed(tree)


def _are_opposites(was: Tree, now: Tree) -> bool:
    """The criteria in a name such as `findByDueBefore` are a fact of their own."""
    before, after = (frozenset(words_of(tree.last)) for tree in (was, now))
    return before ^ after in words.OPPOSITES and "by" not in after


def _answers_otherwise(was: Fact, fact: Fact) -> bool:
    """`return Forbid()` for `return NotFound()`."""
    if not (fact.slot == "return" and was.tree.op == fact.tree.op == "call"):
        return False
    before, after = status_named(was.tree.last), status_named(fact.tree.last)
    return bool(before and after) and before != after and max(before, after) >= "400"


def _is_fetched(tree: Tree) -> bool:
    """A getter at the end of a chain, as in `query.where(...).getMany()`, has become a field."""
    return tree.op in ("call", "index", "other") or (
        tree.op == "attr" and tree.quote.endswith(")") and tree.kids[0].op == "call"
    )


def _is_null_check(fact: Fact) -> bool:
    return is_presence(fact.tree) and fact.tree.op == "bin"


def _is_rearranged(was: Fact, fact: Fact) -> bool:
    """The same calls and operands, one inside the other or side by side, in another order."""
    before, after = (sorted((part.op, part.value) for part in side.tree.walk()) for side in (was, fact))
    has_test = any(op in ("bin", "lambda", "cond", "kw") for op, _ in after)  # those are facts of their own
    return was.tree.op == fact.tree.op == "call" and before == after and not has_test


def _asks_otherwise(was: Tree, now: Tree) -> bool:
    """`is_admin()` for `is_staff()`, or `tax(n)` for `discount(n)`; but not `get_tax(n)` for `load_tax(n)`."""
    before, after = (terms(tree.last) & _STRONG for tree in (was, now))
    both_ask = asks(was) and asks(now) and words_of(was.last)[-1:] != words_of(now.last)[-1:]
    return both_ask or (was.op == now.op == "call" and bool(before and after) and before.isdisjoint(after))


def _string_weight(was: Fact, fact: Fact, piece: Piece) -> Weight | None:
    is_defined = piece.unit.kind in ("constant", "field") and "/" not in fact.slot
    is_code = all(is_shouted(side.tree.value) or is_expression(side.tree) for side in (was, fact))
    is_code |= all(
        "." in side.tree.value and side.tree.value.replace(".", "", 1).isdigit() for side in (was, fact)
    )
    is_answer = fact.slot == "return" and (not fact.tree.value.istitle() or terms(piece.unit.bare) & _STRONG)
    if (
        is_defined
        or is_code
        or is_answer
        or folded(fact.slot.partition("/")[0]) in words.PATTERNS
        or fact.kind != "constant"
        or terms(last_of(fact.slot)) & words.BUSINESS
    ):
        return Weight.SURE
    if checks(fact.slot.partition("/")[0]) and fact.tree.value.isidentifier():  # the field that is checked
        return Weight.CLAIMED
    return None if "/" in fact.slot or fact.slot == "return" else Weight.CLAIMED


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


def _is_by_own_key(fact: Fact) -> bool:
    """`filter(id=n).first()` comes and goes as it is traded for `get(n)`."""
    tree = fact.tree
    sides = [tree] if tree.op == "kw" else tree.kids if tree.value == "==" else []
    keys = [side for side in sides if side.size <= 2 or side is tree] if not fact.in_sql else []
    return (
        fact.kind == "filter"
        and _looks_up(fact._replace(sort="filter"))
        and any(folded(key.last) == "id" for key in keys)
    )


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
