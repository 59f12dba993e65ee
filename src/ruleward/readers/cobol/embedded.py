"""EXEC SQL, EXEC CICS and EXEC DLI."""

from itertools import pairwise

from ruleward.model.cobol import Embedded
from ruleward.model.words import table
from ruleward.readers.cobol.action import Action
from ruleward.readers.cobol.data import Item
from ruleward.readers.cobol.operands import Cursor, NotUnderstood, Scope, Value, items_of
from ruleward.readers.cobol.phrasing import listed
from ruleward.readers.cobol.tokens import is_name, is_number, is_text, spell

_SQL = {
    "SELECT": "a row is looked up in {}",
    "FETCH": "the next row is fetched from {}",
    "INSERT": "a row is inserted into {}",
    "UPDATE": "rows of {} are updated",
    "DELETE": "rows are deleted from {}",
    "MERGE": "rows are merged into {}",
    "OPEN": "a query of {} is opened",
    "CLOSE": "the query of {} is closed",
    "DECLARE": "a query of {} is declared",
    "COMMIT": "the database changes are committed",
    "ROLLBACK": "the database changes are rolled back",
}
_SQL_CLAUSES = table("WHERE SET VALUES ORDER GROUP HAVING FOR WITH FETCH UNION ON SELECT INTO FROM JOIN")
_SQL_OPERATORS = table("< > <= >= BETWEEN CASE")
_MOST_COLUMNS = 4

_COMMANDS = {
    "ABEND": "the task is aborted[ with code {}]",
    "ASKTIME": "the current time is obtained",
    "DELETE": "a record[ of {}] is deleted",
    "DLET": "segment[ {}] is deleted",
    "ENDBR": "browsing[ of {}] ends",
    "FORMATTIME": "the time is formatted",
    "GET CONTAINER": "container[ {}] is read",
    "GN": "the next segment[ {}] is read",
    "GNP": "the next child segment[ {}] is read",
    "GU": "segment[ {}] is read",
    "ISRT": "segment[ {}] is inserted",
    "LINK": "the program delegates to program[ {}]",
    "PUT CONTAINER": "container[ {}] is written",
    "READ": "a record[ of {}] is read",
    "READNEXT": "the next record[ of {}] is read",
    "READPREV": "the previous record[ of {}] is read",
    "READQ": "an item[ of queue {}] is read",
    "RECEIVE": "the terminal's input is received",
    "RECEIVE MAP": "the input of screen[ {}] is received",
    "REPL": "segment[ {}] is replaced",
    "RETURN": "control returns to CICS[, with {} as the next transaction]",
    "REWRITE": "a record[ of {}] is rewritten",
    "SEND": "text is sent to the terminal",
    "SEND MAP": "screen[ {}] is sent",
    "STARTBR": "browsing[ of {}] starts",
    "SYNCPOINT": "the unit of work is committed",
    "SYNCPOINT ROLLBACK": "the unit of work is rolled back",
    "WRITE": "a record is written[ to {}]",
    "WRITEQ": "an item is written[ to queue {}]",
    "XCTL": "control passes to program[ {}]",
}
_SECOND_WORDS = table("MAP TEXT CONTROL PAGE TS TD CONTAINER COUNTER ABEND AID CONDITION ROLLBACK")
_RESOURCES = (
    "MAP",
    "FILE",
    "DATASET",
    "PROGRAM",
    "QUEUE",
    "QNAME",
    "CONTAINER",
    "SEGMENT",
    "TRANSID",
    "ABCODE",
)
_RESULTS = table("INTO SET RESP RESP2 NUMITEMS")
_FILLING_COMMANDS = table("ASKTIME ASSIGN INQUIRE FORMATTIME")
_ENDING_COMMANDS = table("RETURN XCTL ABEND")


def read_embedded(words: list[str], line: int, scope: Scope) -> tuple[Action, Embedded]:
    if len(words) < 2:
        raise NotUnderstood
    return (_sql if words[0].startswith("SQL") else _command)(words, line, scope)


def _sql(words: list[str], line: int, scope: Scope) -> tuple[Action, Embedded]:
    verb = "SELECT" if words[1] in ("WITH", "(") else words[1]
    if verb == "DECLARE" and "CURSOR" in words:
        scope.data.cursors[words[2]] = words[1:]
    cursor = next((word for word in words[2:] if word in scope.data.cursors), None)
    query = scope.data.cursors[cursor] if cursor and verb in ("OPEN", "FETCH", "CLOSE") else words[1:]
    tables = _tables(query)
    names, reads, writes = _host_variables(words, scope)
    clause = _SQL.get(verb, f"the database runs {verb}").format(
        listed([scope.term(name) for name in tables]) or "the database"
    )
    condition = _where(query) if verb in ("SELECT", "UPDATE", "DELETE", "OPEN") else []
    if condition:
        clause += " where " + _in_words(condition, scope)
    if verb == "UPDATE" and (assignments := _assignments(words)):
        clause += ", setting " + listed([_in_words(each, scope) for each in assignments], most=_MOST_COLUMNS)
    if writes and verb in ("SELECT", "FETCH"):
        clause += f", giving {listed([scope.term(item.name) for item in writes], most=4)}"
    if verb == "OPEN":
        reads += _host_variables(query, scope)[1]
    action = Action(
        clause,
        "LOOKUP" if verb in ("SELECT", "FETCH") else "IO-EFFECT",
        reads,
        writes,
        expression=spell(query if verb == "OPEN" else words[1:]),
        about=f"the {verb}{' on ' * bool(tables)}{listed(tables)}",
        decides=verb in ("SELECT", "UPDATE", "DELETE", "OPEN") and _has_business_terms(query),
    )
    return action._replace(logic=action.expression), Embedded("SQL", verb, line, tables, names)


def _tables(query: list[str]) -> tuple[str, ...]:
    found, clause = [], ""
    for at, word in enumerate(query[1:], 1):
        before = query[at - 1]
        clause = before if before in _SQL_CLAUSES else clause
        starts = before in ("FROM", "JOIN") or (before == "," and clause == "FROM")
        starts = starts or (before, at) in (("UPDATE", 1), ("INTO", 2))
        if starts and is_name(word) and word not in _SQL_CLAUSES:
            found.append("".join(query[at : at + 3]) if query[at + 1 : at + 2] == ["."] else word)
    return tuple(dict.fromkeys(found))


def _host_variables(
    words: list[str], scope: Scope
) -> tuple[tuple[str, ...], tuple[Item, ...], tuple[Item, ...]]:
    names: list[str] = []
    reads: list[Item] = []
    writes: list[Item] = []
    clause = ""
    for at, word in enumerate(words[:-1]):
        clause = word if word in _SQL_CLAUSES or word == "=" else clause
        if word == ":":
            parts = words[at + 1 : at + 4 : 2] if words[at + 2 : at + 3] == ["."] else [words[at + 1]]
            names.append(":" + ".".join(parts))
            filled = (clause == "INTO" and words[1] != "INSERT") or (clause == "SET" and words[1] == "SET")
            (writes if filled else reads).append(scope.data.find(parts[-1], parts[:-1]))
    return tuple(dict.fromkeys(names)), tuple(reads), tuple(writes)


def _where(query: list[str]) -> list[str]:
    rest = query[query.index("WHERE") + 1 :] if "WHERE" in query else []
    return rest[
        : next((at for at, word in enumerate(rest) if word in ("ORDER", "FOR", "WITH", "FETCH")), None)
    ]


def _assignments(query: list[str]) -> list[list[str]]:
    """Those of an UPDATE. Any that calculate or give a fixed value come before those that only copy an item."""
    found: list[list[str]] = [[]]
    depth = 0
    for word in query[query.index("SET") + 1 :] if "SET" in query else ():
        depth += (word == "(") - (word == ")")
        if word == "WHERE" and not depth:
            break
        if word == "," and not depth:
            found.append([])
        else:
            found[-1].append(word)
    return sorted(filter(None, found), key=lambda words: words[2:3] == [":"] and len(words) == 4)


def _in_words(words: list[str], scope: Scope) -> str:
    return spell(scope.term(word) for word in words if word != ":")


def _has_business_terms(query: list[str]) -> bool:
    """More than a look-up by key: it filters by a fixed value or a range, or it calculates."""
    if any(is_text(word) or is_number(word) or word in _SQL_OPERATORS for word in _where(query)):
        return True
    pairs = pairwise(query)
    return any(
        word in ("+", "-", "*", "/", "CASE") and before not in ("SELECT", "(", ".") for before, word in pairs
    )


def _command(words: list[str], line: int, scope: Scope) -> tuple[Action, Embedded]:
    language, first = words[:2]
    verb = f"{first} {words[2]}" if words[2:] and words[2] in _SECOND_WORDS else first
    options = _options(words[2:])
    labels = first == "HANDLE"
    values = {name: _argument(inner, scope) for name, inner in options if inner and not labels}
    if "SEGMENT" in values:  # a name in the database, not in the program
        values["SEGMENT"] = values["SEGMENT"]._replace(items=())
    for name in ("RESP", "RESP2"):
        for item in values[name].items[:1] if name in values else ():
            item.status = True
    resource = next((values[name] for name in _RESOURCES if name in values), None)
    template = _COMMANDS.get(verb) or _COMMANDS.get(first) or f"{language} runs {verb}"
    before, _, rest = template.partition("[")
    optional, _, after = rest.partition("]")
    clause = before + (optional.format(resource.words) if resource else "") + after
    if "RIDFLD" in values:
        clause += f" by {values['RIDFLD'].words}"
    filled = {name for name in values if name in _RESULTS or first in _FILLING_COMMANDS}
    # With RESP or NOHANDLE, a failed XCTL or RETURN comes back.
    ends = first in _ENDING_COMMANDS and not any(name in ("RESP", "NOHANDLE") for name, _ in options)
    action = Action(
        clause,
        "IO-EFFECT",
        items_of(value for name, value in values.items() if name not in filled),
        items_of(value for name, value in values.items() if name in filled),
        leaves="PROGRAM" if ends and language == "CICS" else "",
        dynamic="PROGRAM" in values and values["PROGRAM"].kind != "literal",
    )
    written = tuple((name, spell(inner) if inner else None) for name, inner in options)
    return action, Embedded(language, verb, line, options=written)


def _options(words: list[str]) -> list[tuple[str, list[str]]]:
    options: list[tuple[str, list[str]]] = []
    depth = 0
    for word in words:
        depth -= word == ")"
        if depth > 0 and options:
            options[-1][1].append(word)
        elif is_name(word):
            options.append((word, []))
        depth += word == "("
    return options


def _argument(words: list[str], scope: Scope) -> Value:
    """What is no COBOL operand, such as a segment's search argument, is kept as written."""
    cursor = Cursor([word for word in words if word != ","], scope)
    try:
        value = cursor.expression()
        cursor.finish()
    except NotUnderstood:
        items = tuple(scope.data.find(word) for word in words if word in scope.data.items)
        return Value(spell(words), spell(words), items, "expression")
    return value
