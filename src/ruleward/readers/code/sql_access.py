"""Who may do what in a database, and what sets a trigger off."""

from collections.abc import Iterator

from ruleward.readers.code.sql_query import Query, phrase
from ruleward.readers.code.tree import Tree

_EVENTS = frozenset({"before", "after", "instead", "insert", "update", "delete", "truncate"})
_GOES_WITHOUT_SAYING = frozenset({"as", "permissive", "for", "all", "to", "public", ",", "."})
_AFTER_HEAD = frozenset({"using", "with", "as", "begin", "when", "execute", "declare"})


def decisions(query: Query, at: int) -> Iterator[Tree]:
    word, after = query.word(at), query.words[at + 1 : at + 4]
    is_defined = query.word(at - 1) in ("create", "alter", "replace")
    if word in ("enable", "disable", "force") and after == ["row", "level", "security"]:
        yield query.plain("permission", "", query.tokens[at : at + 4])
    elif (word, after[:1]) == ("security", ["definer"]):
        yield query.plain("permission", "", query.tokens[at : at + 2])
    elif word == "policy" and is_defined:
        head = query.tokens[at : _end_of_head(query, at, _AFTER_HEAD - {"as"})]
        said = sorted(token.text for token in head[2:] if token.text not in _GOES_WITHOUT_SAYING)
        yield query.stated("permission", word, phrase(*said), head)
    elif word == "trigger" and is_defined:
        head = query.tokens[at : _end_of_head(query, at, _AFTER_HEAD)]
        yield query.stated("join", word, phrase(*sorted(_EVENTS & {token.text for token in head})), head)


def _end_of_head(query: Query, at: int, ends: frozenset[str]) -> int:
    return next((n for n in range(at, len(query.words)) if query.words[n] in ends), len(query.words))
