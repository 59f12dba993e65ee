"""Turns each statement's operands into an Action, and records where it sends control."""

from collections.abc import Callable

from ruleward.model.cobol import Call, Exit, Jump, Note
from ruleward.readers.cobol import arithmetic, control, files, moves
from ruleward.readers.cobol.action import Action
from ruleward.readers.cobol.drafts import Collected
from ruleward.readers.cobol.embedded import read_embedded
from ruleward.readers.cobol.flow import Labels
from ruleward.readers.cobol.operands import Cursor, NotUnderstood, Scope
from ruleward.readers.cobol.statements import UNKNOWN, Block, Statement
from ruleward.readers.cobol.tokens import Place, spell

_Reader = Callable[[str, Cursor], Action]
_FAMILIES: dict[str, _Reader] = {
    "COMPUTE": arithmetic.compute,
    "ADD SUBTRACT MULTIPLY DIVIDE": arithmetic.arithmetic,
    "MOVE": moves.move,
    "SET": moves.set_items,
    "INITIALIZE INITIALISE": moves.initialize,
    "STRING": moves.string,
    "UNSTRING": moves.unstring,
    "INSPECT EXAMINE TRANSFORM": moves.inspect,
    "ACCEPT": moves.accept,
    "OPEN": files.open_files,
    "CLOSE": files.close_files,
    "READ RETURN DELETE START": files.read,
    "WRITE REWRITE RELEASE": files.write,
    "SORT MERGE": files.sort,
    "CALL": files.call,
    "COMMIT ROLLBACK GENERATE INITIATE TERMINATE INVOKE JSON XML SEND RECEIVE ENABLE DISABLE PURGE": files.other_effect,
    "ALLOCATE FREE RAISE UNLOCK SUPPRESS": files.other_effect,
    "NEXT GOBACK STOP EXIT CONTINUE": control.leave,
}
_READERS = {verb: reader for verbs, reader in _FAMILIES.items() for verb in verbs.split()}
# Understood, and of no consequence to any outcome.
_INERT = {
    "DISPLAY": "a message is shown",
    "EXHIBIT": "a message is shown",
    **dict.fromkeys(("USE", "ENTRY", "CANCEL", "READY", "RESET", "SERVICE"), ""),
}


class Imperatives:
    def __init__(
        self, blocks: list[Block], names: list[str], places: list[Place], scope: Scope, out: Collected
    ) -> None:
        self.names, self.places, self.scope, self.out = names, places, scope, out
        self.labels = Labels(blocks)
        self.block = 0
        self._moves: dict[tuple[str, ...], Action] = {}  # the commonest statement, and often repeated

    def read(self, statement: Statement) -> Action:
        verb, words = statement.verb, statement.words
        if verb in _INERT:
            self.out.edges[self.block].is_entry |= verb == "ENTRY"
            return Action(_INERT[verb], about=verb)
        if verb == "MOVE" and (known := self._moves.get(tuple(words))):
            return known
        try:
            action = self._read(verb, Cursor(words, self.scope), self.places[statement.first].line)
        except NotUnderstood:
            return self.not_understood(statement.first, [verb, *words][verb == UNKNOWN :])
        if verb == "MOVE":
            self._moves[tuple(words)] = action
        elif action.leaves == "PROGRAM":
            kind = " ".join([verb, *words][: {"GOBACK": 1, "EXEC": 3}.get(verb, 2)])
            self.out.exits.append(Exit(kind, self.names[self.block], self.places[statement.first].line))
        if action.leaves in ("PARAGRAPH", "SECTION") and verb == "EXIT":
            self.out.edges[self.block].may_return = True
        return (
            action if action.logic or not action.clause else action._replace(logic=" ".join([verb, *words]))
        )

    def perform(self, statement: Statement, always: bool) -> control.Perform:
        inline, line = bool(statement.branches), self.places[statement.first].line
        try:
            perform = control.read_perform(statement.words, inline, self.scope)
        except NotUnderstood:
            action = self.not_understood(statement.first, ["PERFORM", *statement.words])
            perform = control.Perform(None if inline else (statement.words[0], ""), None, "SIMPLE", action)
        kind = "SIMPLE" if perform.kind == "TIMES" else perform.kind
        targets = ["<inline>"]
        if perform.first:
            targets = self._performed(perform.first, perform.last, line, always and not perform.until)
        self.out.performs += [
            Jump(self.names[self.block], each, kind, perform.written, line) for each in targets
        ]
        return perform

    def not_understood(self, token: int, words: list[str]) -> Action:
        place, text = self.places[token], spell(words)
        quote = text if len(text) <= 80 else text[:79] + "…"
        where = f" (line {place.own_line} of {place.member})" if place.member else ""
        self.out.notes.append(Note("W-STATEMENT-UNKNOWN", quote + where, place.line))
        return Action(f'"{quote}" is run (not understood)', logic=text, about=UNKNOWN)

    def _read(self, verb: str, cursor: Cursor, line: int) -> Action:
        if verb == "EXEC":
            return self._embedded(cursor.words, line)
        if verb == "GO":
            action, targets = control.read_go(cursor)
            for target in targets:
                self._go(self.block, target, line)
            return action
        if verb == "ALTER":
            for altered, target in control.read_alter(cursor):
                source = self.labels.find(altered, self.block)
                self._go(self.block if source is None else source, target, line)
            return Action(f"a GO TO is redirected: {spell(cursor.words)}")
        if verb not in _READERS:
            raise NotUnderstood
        if verb in ("SORT", "MERGE"):
            for first, last in control.sort_procedures(Cursor(cursor.words, self.scope)):
                self._performed(first, last, line, False)
        elif verb == "CALL":
            program, using = files.called(Cursor(cursor.words, self.scope))
            name, arguments = program.text.strip("'"), tuple(each.text for each in using)
            self.out.calls.append(
                Call(self.names[self.block], name, program.kind != "literal", line, arguments)
            )
        return _READERS[verb](verb, cursor)

    def _embedded(self, words: list[str], line: int) -> Action:
        action, block = read_embedded(words, line, self.scope)
        self.out.embedded.append(block)
        if words[1] in ("HANDLE", "WHENEVER"):  # these name paragraphs that take over on an error
            targets = (self.labels.find((word, ""), self.block) for word in words[2:])
            self.out.edges[self.block].gotos += [target for target in targets if target is not None]
        return action

    def _performed(
        self, first: control.Label, last: control.Label | None, line: int, always: bool
    ) -> list[str]:
        span = self.labels.span(first, last, self.block)
        if span is None:
            self.out.notes.append(
                Note("W-PARAGRAPH-UNRESOLVED", " THRU ".join(e[0] for e in (first, last) if e), line)
            )
            return [first[0]]
        edges = self.out.edges[self.block]
        edges.performs.append(span)
        edges.always_performs += [span] * always
        if last is None:
            return [self.names[span[0]] or first[0]]
        return [name for name in self.names[span[0] : max(span) + 1] if name]

    def _go(self, source: int, label: control.Label, line: int) -> None:
        target = self.labels.find(label, self.block)
        self.out.gotos.append(Jump(self.names[source], label[0], "GO TO", None, line))
        if target is None:
            self.out.notes.append(Note("W-PARAGRAPH-UNRESOLVED", label[0], line))
        else:
            self.out.edges[source].gotos.append(target)
