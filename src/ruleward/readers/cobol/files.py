"""Statements that read or write files, and calls to other programs."""

from ruleward.readers.cobol.action import Action, assigning
from ruleward.readers.cobol.keywords import KEYWORDS
from ruleward.readers.cobol.operands import Cursor, NotUnderstood, Value
from ruleward.readers.cobol.phrasing import listed, subject
from ruleward.readers.cobol.tokens import is_name, spell

_MODES = {"INPUT": "reading", "OUTPUT": "writing", "I-O": "update", "EXTEND": "appending"}
_RECORD_VERBS = {"WRITE": "written to", "REWRITE": "rewritten in", "RELEASE": "passed to"}


def open_files(verb: str, cursor: Cursor) -> Action:
    modes: list[tuple[str, list[str]]] = []
    for word in cursor.words:
        if word in _MODES:
            modes.append((_MODES[word], []))
        elif modes and word not in KEYWORDS:
            modes[-1][1].append(cursor.scope.term(word))
    if not modes:
        raise NotUnderstood
    return Action(listed([f"{subject(files)} opened for {mode}" for mode, files in modes]), "IO-EFFECT")


def close_files(verb: str, cursor: Cursor) -> Action:
    files = [cursor.scope.term(word) for word in cursor.words if word not in KEYWORDS]
    if not files:
        raise NotUnderstood
    return Action(f"{subject(files)} closed", "IO-EFFECT")


def read(verb: str, cursor: Cursor) -> Action:
    """READ, RETURN, DELETE and START, which name a file."""
    name = cursor.take()
    file, declared = cursor.scope.term(name), cursor.scope.data.files.get(name)
    phrases = cursor.phrases()
    targets = [value for keyword, value in phrases if value and keyword == "INTO"]
    keys = [value for keyword, value in phrases if value and keyword != "INTO"]
    direction = next((word.lower() for word in ("NEXT", "PREVIOUS") if word in cursor.words), "")
    keyed = bool(keys or (declared and declared.access != "SEQUENTIAL" and not direction))
    if keyed and not keys and declared and declared.key:
        keys = [Cursor([declared.key], cursor.scope).operand()]
    by = f" by {listed([key.words for key in keys])}" if keys else ""
    if verb == "START":
        clause = f"{file} is positioned{by}"
    elif verb == "DELETE":
        clause = f"a record of {file} is deleted{by}"
    else:
        into = f" into {targets[0].words}" if targets else ""
        clause = f"{'a' if keyed else 'the ' + (direction or 'next')} record of {file} is read{by}{into}"
    return assigning(clause, "IO-EFFECT", keys, targets)._replace(about=file)


def write(verb: str, cursor: Cursor) -> Action:
    record = cursor.operand()
    sources = [value for keyword, value in cursor.phrases() if value and keyword == "FROM"]
    file = cursor.scope.term(record.items[0].file) if record.items else ""
    clause = f"{(sources or [record])[0].words} is {_RECORD_VERBS[verb]} {file or 'its file'}"
    return assigning(clause, "IO-EFFECT", sources, [record])._replace(about=file or record.words)


def sort(verb: str, cursor: Cursor) -> Action:
    name = cursor.scope.term(cursor.take())
    keys, order = [], ""
    for keyword, value in cursor.phrases():
        if value is None and keyword not in ("KEY", "ON", "IS"):
            order = keyword.lower() if keyword in ("ASCENDING", "DESCENDING") else ""
        elif value and order:
            keys.append(value._replace(words=f"{value.words} ({order})"))
    by = f" by {listed([key.words for key in keys])}" if keys else ""
    return assigning(f"{name} is {'sorted' if verb == 'SORT' else 'merged'}{by}", "IO-EFFECT", keys, [])


def call(verb: str, cursor: Cursor) -> Action:
    target, using = called(cursor)
    given = f", passing {listed([each.words for each in using], most=8)}" if using else ""
    dynamic = target.kind != "literal"
    whom = f"a dynamically resolved sub-program, named by {target.words}" if dynamic else target.words
    clause = f"the program delegates to {whom if dynamic else 'sub-program ' + whom}{given}"
    return assigning(clause, "IO-EFFECT", [target, *using], [])._replace(about=target.words, dynamic=dynamic)


def called(cursor: Cursor) -> tuple[Value, list[Value]]:
    cursor.skip("STATIC")
    return cursor.operand(), [value for _, value in cursor.phrases() if value]


def other_effect(verb: str, cursor: Cursor) -> Action:
    """Report Writer, communication, XML and the like: named, not analysed."""
    data = cursor.scope.data
    reads = tuple(data.find(word) for word in cursor.words if is_name(word) and word in data.items)
    return Action(f"the program runs {verb} {spell(cursor.words)}".strip(), "IO-EFFECT", reads, about=verb)
