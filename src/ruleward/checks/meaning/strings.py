"""A string is a query, a message or a value. Only a message may be reworded freely."""

import re
from collections.abc import Sequence

from ruleward.checks.meaning.idioms import simplified
from ruleward.readers.code.tree import Tree
from ruleward.readers.code.words import is_shouted

_HOLE = "{}"
_STATEMENTS = {"select": "from", "update": "set", "delete": "from", "insert": "into", "with": "select"}
_STATEMENTS |= {"create": "table", "alter": "table", "merge": "into", "case": "when"}
_CLAUSES = frozenset({"where", "and", "or", "having", "from", "join", "left", "inner", "on", "when", "set"})
_COMPARES = r"[\w)}] ?(?:[<>!]?=|[<>]) ?\S|\w (?:not )?in ?[({]|\w like ['?:{]"
_COMPARES += r"|\bis (?:not )?(?:null|true|false)\b"

# Together, these are what no message says, wherever in a query the string starts.
_COLUMN = r"[a-zA-Z][._][a-z]{2}"
_FRAGMENT = (
    r"\w IS (?:NOT )?NULL\b|\w (?:NOT )?IN ?\(['?:{\d]|\w\.\w++ ?[<>!]?= ?\S++\s++(?:AND|OR)\s"
    r"|(?i:\(\s*+select\s[^;]{1,400}?\sfrom\s|\b(?:sum|coalesce|ifnull)\([^;]{1,400}?\)\s++as\s)"
)
# A pattern, or a condition in a language of its own: CQL, OData, or a domain of Odoo or Tryton.
_EXPRESSION = r"^/?\^|^\[\^|^\(\?|^\[\(['\"]|^[\w.(]++ ?[=!]= ?\S|^[\w./({}]++ (?:eq|ne|[gl][et]) \S"
_EXPRESSION += r"|^[(\[\\][^\s\]]*+\][+*{]|^\(?[a-z][\w.()]*+ (?:[<>]=?|<>) [\w.'()-]++(?:$| (?i:and|or) )"
_SCANNED = 4000  # characters


def is_text(tree: Tree) -> bool:
    return tree.op in ("str", "text")


def is_expression(tree: Tree) -> bool:
    return tree.op == "str" and _is_expression(tree.value)


def are_names(members: Sequence[Tree]) -> bool:
    """`["Paid fully", "Written off"]`: by itself each might be a message."""
    if len(members) < 2 or not all(map(_may_be_a_name, members)):
        return False
    return 2 * sum(len(member.value.split()) < 5 for member in members) > len(members)


def settled(tree: Tree, is_predicate: bool = False, is_value: bool = False) -> Tree:
    """A query as its decisions, a message as nothing, and any other string as it is."""
    if not is_text(tree) or tree.value == "settled":
        return tree
    pieces = _pieces(tree)
    text = _written(pieces, tree.line)
    holes = [piece for piece in pieces if piece.op != "str"]
    words = text.replace(_HOLE, " ").replace("(", " ").split()[:2000]
    if _is_query(words, text) or (is_predicate and _compares(text)):
        from ruleward.readers.code import sql

        opened = text if words[0].lower() in (*_STATEMENTS, *_CLAUSES) else f"{_opening(text)} {text}"
        opened = f"where {opened}" if words[0].lower() in ("and", "or") else opened
        query = sql.lower(sql.Statement("", (tree.line, tree.line), opened))
        return Tree("text", "settled", [*map(_canonical, query.kids), *holes], tree.at)
    if holes and _is_expression(text):
        return Tree("str", " ".join(text.split()), at=tree.at)
    if not holes and (is_value or not _is_message(text)):
        return Tree("str", "".join(piece.value for piece in pieces), at=tree.at)
    return Tree(
        "text", "settled", [part for hole in holes for part in hole.walk() if part.op == "sql"], tree.at
    )


def _may_be_a_name(member: Tree) -> bool:
    """It has a capital or is a constant's value, and is no sentence and no part of a query."""
    text = member.value if member.op == "str" else ""
    is_named = text[:1].isupper() or is_shouted(member.quote.rpartition(".")[2])
    return is_named and text[-1:].isalnum() and not _is_query(text.split(), text) and not _compares(text)


def _is_expression(text: str) -> bool:
    return re.search(_EXPRESSION, text[:_SCANNED]) is not None


def _canonical(tree: Tree) -> Tree:
    return simplified(tree.with_kids([_canonical(kid) for kid in tree.kids])) if tree.kids else tree


def _pieces(tree: Tree) -> list[Tree]:
    if tree.op != "text" or tree.value == "settled":
        return [tree]
    return [piece for kid in tree.kids for piece in _pieces(kid)]


def _written(pieces: Sequence[Tree], line: int) -> str:
    """With each piece on the line that it has in the file."""
    written = []
    for piece in pieces:
        gap = min(max(0, piece.line - line), 20)
        text = piece.value.replace("\\n", " ").replace("\\t", " ") if piece.op == "str" else _HOLE
        written.append("\n" * gap + text)
        line += written[-1].count("\n")
    return "".join(written)


def _is_query(words: Sequence[str], text: str) -> bool:
    if len(words) < 2:
        return False
    first = words[0].lower()
    if first.startswith(("--", "/*")):
        return "select" in text.lower() or _compares(text)
    if first in _STATEMENTS and any(word.lower() == _STATEMENTS[first] for word in words):
        return words[0].isupper() or _compares(text) or not words[0].istitle()
    is_fragment = all(re.search(sign, text[:_SCANNED]) for sign in (_COLUMN, _FRAGMENT))
    return is_fragment or (first in _CLAUSES and _compares(text))


def _opening(text: str) -> str:
    """The keyword that a fragment is taken to follow: a column has a name, and a predicate has none."""
    return "select" if re.search(r"(?i)\)\s++as\s", text[:_SCANNED]) else "where"


def _compares(text: str) -> bool:
    return re.search(_COMPARES, " ".join(text.lower().split())) is not None


def _is_message(text: str) -> bool:
    """`On Leave` may be a status, and `^[A-Z]{2} \\d+$` is a pattern; `Not found` is a message."""
    words = text.split(maxsplit=5)
    is_name = len(words) < 5 and all(word[:1].isupper() and word.isalpha() for word in words)
    is_name |= text in ("not in", "not like")
    is_name |= len(words) > 4 and all(
        len(word) < 5 and word.isupper() for word in words[:5]
    )  # a list of codes
    return len(words) > 1 and not is_name and not text.startswith("/") and not _is_expression(text)
