"""The steps of a procedure: what they change, in which order, and in which branches."""

from collections import Counter
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from ruleward.readers.code.sql_query import Query, key, phrase
from ruleward.readers.code.sql_tokens import Token, split
from ruleward.readers.code.tree import NOTHING, Span, Tree
from ruleward.readers.code.words import words_of

_WRITES = frozenset({"insert", "update", "delete", "merge"})
_CALLS = frozenset({"call", "perform", "exec", "execute"})
_RAISES = frozenset({"raise", "throw", "raiserror", "signal"})
_EXITS = _RAISES | {"return", "commit", "rollback", "exit", "continue", "break", "leave"}
_TESTS = frozenset({"if", "elsif", "elseif", "while", "for", "foreach"})
_MARKERS = frozenset({"begin", "then", "else", "loop", "do", "end"})
_STARTS = _WRITES | _CALLS | _EXITS | _MARKERS | (_TESTS - {"for"}) | {"select", "set", "declare", "print"}
_JOINED = frozenset(
    {"union", "all", "except", "intersect", "for", "do", "key", "on", "or", "before", "after"}
)
_LOGGING = frozenset({"log", "notice", "debug", "info", "warning"})
_NEAREST = 8  # earlier steps that each one is compared with


class _Step(NamedTuple):
    tokens: list[Token]
    head: str
    name: str  # the same whatever the layout, and whatever the variables are called
    mentions: frozenset[str]
    sets: frozenset[str]  # variables
    target: str  # the table that it changes, or the procedure that it calls
    columns: frozenset[str]  # that it updates
    under: dict[str, bool]  # the tests around it, and whether each holds


class _Block(NamedTuple):
    test: str
    holds: bool = True
    is_bare: bool = False  # T-SQL's IF governs one statement, and has no END
    is_chained: bool = False  # an ELSIF ends with its IF


def decisions(query: Query) -> Iterator[Tree]:
    pieces = list(_pieces(query))
    variables = {*_parameters(query), *(name for piece in pieces for name in _sets(piece))}
    variables |= {token.text for token in query.tokens if token.kind == "variable"}
    # Declared, so that they may be renamed.
    yield from (Tree("assign", "let", [Tree("name", name), NOTHING]) for name in sorted(variables))
    steps = list(_steps(pieces, variables))
    yield from _effects(query, steps)
    yield from _placings(query, steps)


def _effects(query: Query, steps: Sequence[_Step]) -> Iterator[Tree]:
    """What is written and called, and which tests lead to an error."""
    for step in steps:
        if step.target:
            verb = "call" if step.head in _CALLS else step.head
            yield query.stated("guard", "step", phrase(verb, step.target), step.tokens)
    refusing = {
        test for step in steps if step.head in _RAISES for test in list(filter(None, step.under))[-1:]
    }
    for step in (step for step in steps if step.head in _TESTS):
        outcome = "raises an error" if step.name in refusing else "raises none"
        shown = Span(query.span(step.tokens).line, f"{query.span(step.tokens).text} ({outcome})")
        yield Tree("sql", "reason-code", [Tree("str", key(step.name)), Tree("bool", outcome)], shown)


def _placings(query: Query, steps: Sequence[_Step]) -> Iterator[Tree]:
    counts = Counter(step.name for step in steps)
    steps = [step for step in steps if counts[step.name] == 1]
    for at, step in enumerate(steps):
        related = [other for other in steps[max(0, at - 20 * _NEAREST) : at] if _are_related(other, step)]
        yield from (_placing(query, other, step) for other in related[-_NEAREST:])


def _placing(query: Query, first: _Step, second: _Step) -> Tree:
    """How two steps stand to each other. It counts only where both sides of a change have both of them."""
    one, other = (query.span(step.tokens) for step in (first, second))
    quotes = [" ".join(span.text.split())[:90] for span in (one, other)]
    if first.name in second.under:
        place = "inside" if second.under[first.name] else "in the else of"
        shown = Span(other.line, f"{quotes[1]} ({place} {quotes[0]})")
    else:
        place = str(first.name < second.name) if _depend(first, second) else "outside"
        shown = Span(one.line, f"{quotes[0]}; then {quotes[1]}")
    label = key(*sorted([first.name, second.name]))
    return Tree("sql", "order", [Tree("str", label), Tree("bool", place)], shown)


def _are_related(first: _Step, second: _Step) -> bool:
    pairs = (first, second), (second, first)
    governs = any(one.head in _TESTS and (it.target or it.sets or it.head in _EXITS) for one, it in pairs)
    return governs or _depend(first, second)


def _depend(first: _Step, second: _Step) -> bool:
    """Whether one changes what the other reads or changes."""
    return not first.head == second.head == "insert" and (_affects(first, second) or _affects(second, first))


def _affects(writer: _Step, reader: _Step) -> bool:
    if writer.sets & reader.mentions:
        return True
    if writer.target and (reader.head in _EXITS or reader.head in _CALLS):  # a call may read anything
        return True
    if writer.head in _CALLS:
        return bool(writer.target) and "from" in reader.mentions
    is_whole = not writer.columns or "*" in reader.mentions or reader.head in ("insert", "delete")
    return writer.target in reader.mentions and (is_whole or bool(writer.columns & reader.mentions))


def _pieces(query: Query) -> Iterator[list[Token]]:
    """Statements, tests, and the words that open and close blocks. T-SQL needs no semicolons between them."""
    for part in map(query.part, split(query.tokens, ";")):
        start = at = 0
        while at < len(part.tokens):
            if at > start and _starts(part, start, at):
                yield part.tokens[start:at]
                start = at
            at = part.closes.get(at, at) + 1
        yield part.tokens[start:]


def _starts(part: Query, start: int, at: int) -> bool:
    head, word, before = part.word(start), part.word(at), part.word(at - 1)
    if head == "end" and at == len(part.words) - 1:  # END IF
        return False
    if head in _MARKERS:
        return True
    if word not in _STARTS or part.tokens[at].kind != "word" or before == "." or head == "merge":
        return False
    if word == "do" and "conflict" in part.words[start:at]:
        return False
    if word == "set":
        return "update" not in part.words[start:at] or "set" in part.words[start:at] or head == "create"
    is_fed = head in ("insert", "with", "for", "return") and {"select", "values"}.isdisjoint(
        part.words[start:at]
    )
    is_main = head == "with" and before == ")"
    return not (before in _JOINED or is_main or (is_fed and word == "select"))


def _steps(pieces: Sequence[list[Token]], variables: set[str]) -> Iterator[_Step]:
    blocks: list[_Block] = []
    heads = ["", *(piece[0].text for piece in pieces), ""]
    for piece, before, head, after in zip(pieces, heads, heads[1:], heads[2:], strict=False):
        if head in ("else", "elsif", "elseif") and blocks:
            # After a branch that leaves, the ELSE is only what comes next.
            blocks[-1] = blocks[-1]._replace(holds=False, test="" if before in _EXITS else blocks[-1].test)
        if head not in _MARKERS and head not in ("create", "alter"):
            step = _step(piece, variables, {block.test: block.holds for block in blocks})
            yield from [step] if step.mentions.isdisjoint(_LOGGING) or head != "raise" else ()
        if head in _TESTS:
            blocks.append(
                _Block(step.name, True, after not in ("then", "loop", "do"), head.startswith("els"))
            )
        elif (head == "begin" and not after.startswith("tran")) or (head == "loop" and before not in _TESTS):
            blocks.append(_Block(""))
        elif head == "end" or head not in _MARKERS | {"begin"}:
            _close(blocks, head == "end" and piece[-1].text != "case", after)


def _close(blocks: list[_Block], is_end: bool, after: str) -> None:
    while is_end and blocks:
        is_end = blocks.pop().is_chained
    while blocks and blocks[-1].is_bare and not (after == "else" and blocks[-1].holds):
        blocks.pop()


def _step(piece: list[Token], variables: set[str], under: dict[str, bool]) -> _Step:
    words = [token.text for token in piece]
    head = next((word for word in words if word in _WRITES), "with") if words[0] == "with" else words[0]
    assigned = split(piece[words.index("set") + 1 :], ",") if head == "update" and "set" in words else ()
    columns = frozenset(name for item in assigned for name in _before_equals(item)[-1:])
    name = key(*("?" if word in variables else word for word in words))
    return _Step(piece, head, name, frozenset(words), _sets(piece), _target(piece, head), columns, under)


def _target(piece: list[Token], head: str) -> str:
    if head not in _WRITES | _CALLS:
        return ""
    words = [token.text for token in piece]
    rest = [word for word in words[words.index(head) + 1 :] if word not in ("into", "from", "only", "ignore")]
    while rest[1:2] == ["."]:
        rest = rest[2:]
    name = rest[0] if rest and rest[0].isidentifier() else ""
    if "from" in words[2:] and name in words[words.index("from") + 2 :][:1]:  # `UPDATE o ... FROM orders o`
        name = words[words.index("from") + 1]
    return name if _LOGGING.isdisjoint(words_of(name)) or "audit" in name else ""


def _sets(piece: list[Token]) -> frozenset[str]:
    """`fee := 5`, `SET @fee = 5`, `SELECT @fee = 5`, `NEW.fee = 5` and `SELECT 5 INTO fee`."""
    words = [token.text for token in piece]
    if words[0] in ("set", "select", "declare"):
        items = [_before_equals(item) for item in split(piece[1:], ",")]
        found = [item[-1 if item[1:2] == ["."] else 0] for item in items if item]
        found = [name for name in found if words[0] != "select" or name.startswith("@")]
    else:
        target = _before_equals(piece) if ":=" in words or words[0] == "new" else []
        found = target[-1:] if target[1:2] == ["."] else target[:1] if words[0] not in _STARTS else []
    for at in (at for at, word in enumerate(words[:-1]) if word == "into" and at > 1):
        rest = [word for word in words[at + 1 :] if word != "strict"]
        found += rest[: next((n for n in range(1, len(rest), 2) if rest[n] != ","), len(rest)) : 2]
    return frozenset(found)


def _before_equals(item: Sequence[Token]) -> list[str]:
    words = [token.text for token in item]
    before = words[: next((at for at, word in enumerate(words) if word in ("=", ":=")), 0)]
    return [word for word in before if word not in ("+", "-")]


def _parameters(query: Query) -> Iterator[str]:
    opening = next((at for at in range(12) if query.word(at) in ("(", "as", "begin", "on")), 0)
    for item in split(query.tokens[opening + 1 : query.closes.get(opening, 0)], ","):
        names = [token.text for token in item if token.text not in ("in", "out", "inout")]
        yield from names[: len(names) > 1]
