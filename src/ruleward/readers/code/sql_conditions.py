"""The conditions of SQL: in filters, branches, checks and policies."""

from collections.abc import Iterator

from ruleward.readers.code.sql_query import PREDICATES, Query, key
from ruleward.readers.code.sql_tokens import Token, split
from ruleward.readers.code.tree import Span, Tree

_NO_PREDICATE = frozenset({"delete", "update", "conflict", "duplicate", "commit", "matched"})
_GUARDS = frozenset({"when", "if", "elsif", "elseif", "while", "check"})


def decisions(query: Query, at: int) -> Iterator[Tree]:
    words, word = query.words, query.words[at]
    if not (word in PREDICATES or (word in ("and", "or") and query.word(at - 1) in ("", "matched"))):
        return
    # ON names a table or a setting in these, and IF only asks whether something exists.
    upkeep = words[0] in ("drop", "comment") or "index" in words[:4] or (words[0], word) == ("set", "on")
    if not (upkeep and word != "where") and _opens_predicate(words, at):
        kind = "permission" if word == "using" else "guard" if word in _GUARDS else "filter"
        for part in _conjuncts(query.clause(at + 1)):
            yield (decision := query.decision(kind, word, part))
            yield from _reach(query, at, decision) if word in ("on", "where") and "left" in words else ()


def _reach(query: Query, at: int, decision: Tree) -> Iterator[Tree]:
    """In the ON of an outer join, a test drops only the match. Anywhere else it drops the row."""
    term = decision.kids[1]
    if term.value != "==" or any(kid.op != "attr" for kid in term.kids):
        join = next((n for n in range(at, -1, -1) if query.words[n] in ("join", "where")), at)
        place = "match" if query.words[join] == "join" and query.side_of(join) != "inner" else "row"
        shown = Span(decision.line, f"{query.words[at].upper()} {decision.quote}")
        yield Tree("sql", "join", [Tree("str", key(term.form)), Tree("bool", place)], shown)


def _conjuncts(clause: list[Token]) -> list[list[Token]]:
    clause = next(split(clause, ","), [])
    if len(list(split(clause, "or"))) > 1:
        return [clause]
    pieces: list[list[Token]] = []
    waiting = False  # for the AND of a BETWEEN
    for piece in split(clause, "and"):
        if waiting:
            pieces[-1] += [Token("word", "and", 0, 0), *piece]
        else:
            pieces.append(piece)
        waiting = not waiting and len(list(split(piece, "between"))) > 1
    return pieces


def _opens_predicate(words: list[str], at: int) -> bool:
    word, after = words[at], words[at + 1 : at + 4]
    if not after or after[0] in _NO_PREDICATE or words[max(0, at - 1)] in ("distinct", "nocount"):
        return False
    if word == "if":
        asks_schema = ("exists" in after[:2] and "(" not in after) or {"object_id", "col_length"} & set(after)
        return not asks_schema
    return (
        "policy" in words[:4] and after[0] == "("
        if word == "using"
        else word != "on" or "policy" not in words[:4]
    )
