"""Walks a program's statements, and drafts a rule for each with the conditions under which it runs."""

from collections.abc import Generator
from typing import Any, NamedTuple

from ruleward.model.cobol import Trigger
from ruleward.model.errors import Unreadable
from ruleward.readers.cobol import outcomes
from ruleward.readers.cobol.action import Action
from ruleward.readers.cobol.conditions import as_written, read_condition
from ruleward.readers.cobol.drafts import Collected, Draft, Site
from ruleward.readers.cobol.flow import Edges
from ruleward.readers.cobol.imperatives import Imperatives
from ruleward.readers.cobol.naming import marks_end_of_input
from ruleward.readers.cobol.operands import NotUnderstood, Scope
from ruleward.readers.cobol.outcomes import ALWAYS, Outcome
from ruleward.readers.cobol.paths import Arms, Path
from ruleward.readers.cobol.predicates import Predicate, join, negate
from ruleward.readers.cobol.statements import UNKNOWN, Block, Branch, Statement
from ruleward.readers.cobol.tables import Table
from ruleward.readers.cobol.tokens import Place

# A step yields the walk of each nested statement and is sent its outcome, so depth costs no stack.
_Step = Generator[Any, Outcome, Outcome]
_DEFAULT_PRIORITY = 999


class _Context(NamedTuple):
    path: Path = Path()
    parent: Draft | None = None
    branch: str = ""
    depth: int = 0
    live: bool = True


def walk(blocks: list[Block], names: list[str], places: list[Place], scope: Scope) -> Collected:
    out = Collected([Edges() for _ in blocks], [0] * len(blocks))
    walker = _Walker(Imperatives(blocks, names, places, scope, out))
    for at, block in enumerate(blocks):
        stack, outcome = [walker.paragraph(at, block)], None
        while stack:
            try:
                stack.append(stack[-1].send(outcome))  # type: ignore[arg-type]
                outcome = None
            except StopIteration as done:
                stack.pop()
                outcome = done.value
    return out


class _Walker:
    def __init__(self, imperatives: Imperatives) -> None:
        self.imperatives, self.out, self.scope = imperatives, imperatives.out, imperatives.scope
        self.paths = self.out.paths
        self.block = 0
        self.last_sql: Draft | None = None

    def paragraph(self, at: int, block: Block) -> _Step:
        self.block = self.imperatives.block = at
        self.last_sql = None
        context, edges = _Context(), self.out.edges[at]
        for sentence in block.sentences:
            if sentence[0].verb == "ENTRY":
                context = _Context()
            outcome = yield from self._sequence(sentence, context)
            leaving = {scope: test for scope, test in outcome.escapes.items() if scope != "SENTENCE"}
            edges.ends_program |= context.live and leaving.get("PROGRAM") is ALWAYS
            context = self._past(context, leaving)
        edges.falls_through = context.live
        return Outcome([], {})

    def _sequence(self, statements: list[Statement], context: _Context) -> _Step:
        whole = Outcome([], {})
        for statement in statements:
            self.out.statements += 1
            if statement.branches or statement.verb in ("PERFORM", "EVALUATE"):
                outcome = yield self._compound(statement, context)
            else:
                outcome = self._simple(statement, context)[0]
            whole.steps.extend(outcome.steps)
            if outcome.escapes and context.live:
                outcomes.follow(whole.escapes, outcome.escapes, self.paths)
                context = self._past(context, outcome.escapes)
        return whole

    def _past(self, context: _Context, escapes: dict[str, Predicate]) -> _Context:
        """What follows `IF A GO TO X` runs only when A does not hold."""
        path = context.path
        for test in escapes.values():
            if test is ALWAYS:
                return context._replace(live=False)
            path = self.paths.past(path, test)
        return context._replace(path=path) if escapes else context

    def _compound(self, statement: Statement, context: _Context) -> _Step:
        if statement.verb in ("IF", "EVALUATE"):
            context = context._replace(depth=context.depth + 1)
            self.out.depths[self.block] = max(self.out.depths[self.block], context.depth)
        step = {"IF": self._if, "EVALUATE": self._arms, "SEARCH": self._arms, "PERFORM": self._perform}
        return step.get(statement.verb, self._handled)(statement, context)

    def _simple(self, statement: Statement, context: _Context) -> tuple[Outcome, Draft | None]:
        action, draft = self.imperatives.read(statement), None
        if action.type:
            draft = self._draft(statement, action, context, context.path)
            draft.last = statement.head_last if statement.branches else statement.last
            if statement.verb == "GO":
                arm = f"{action.about} >= 1 && {action.about} <= {action.expression.count(',') + 1}"
                draft.trigger = outcomes.own_trigger("GO TO DEPENDING ON", arm, context.path)
            elif statement.verb == "EXEC" and statement.words[0] == "SQL":
                self.last_sql = draft
        return Outcome(
            [action] if action.clause else [], {action.leaves: ALWAYS} if action.leaves else {}
        ), draft

    def _handled(self, statement: Statement, context: _Context) -> _Step:
        """A statement with AT END, INVALID KEY, ON SIZE ERROR or their like."""
        outcome, draft = self._simple(statement, context)
        if draft:
            draft.group = draft
        about = outcome.steps[0].about if outcome.steps else ""
        for branch in statement.branches:
            inner = yield from self._handler(branch, about, draft, context, statement.verb)
            outcomes.beside(outcome.escapes, inner.escapes, self.paths)
        return outcome

    def _handler(
        self, branch: Branch, about: str, owner: Draft | None, context: _Context, verb: str
    ) -> _Step:
        test = outcomes.phrase_test(verb, branch.label, about)
        draft = self._decision(branch, "ERROR-HANDLING", test, context, branch.label)
        draft.group = owner
        inner = yield from self._branch(branch, draft, draft.path, test, context)
        draft.action = draft.action._replace(clause=outcomes.summary(inner.steps))
        return inner

    def _if(self, statement: Statement, context: _Context) -> _Step:
        test, understood = self._condition(statement.words, statement.first)
        self.out.branches += 1 + sum(word in ("AND", "OR") for word in statement.words)
        draft = self._decision(statement, "BRANCHING", test, context, "IF")
        draft.understood = understood
        self._tie_to_sql([draft], self.last_sql)
        taken = yield from self._branch(statement.branches[0], draft, draft.path, test, context)
        other = None
        if len(statement.branches) > 1:
            path = self.paths.extend(context.path, negate(test), "IF", context.path.priority)
            other = yield from self._branch(statement.branches[1], draft, path, negate(test), context)
        draft.action = draft.action._replace(clause=outcomes.of_if(taken, other, self.scope))
        return Outcome(
            [outcomes.NESTED], outcomes.merged([taken, other] if other else [taken], bool(other), self.paths)
        )

    def _arms(self, statement: Statement, context: _Context) -> _Step:
        table, arms = Table(statement, self.scope), Arms(self.paths)
        if not table.understood:
            self.imperatives.not_understood(statement.first, [statement.verb, *statement.words])
        owner = self._draft(statement, table.search, context, context.path) if table.search else None
        group: object = owner or statement
        if owner:
            owner.group, owner.last = group, statement.head_last
        drafts: list[Draft] = []
        results, last_sql = [], self.last_sql
        for branch in statement.branches:
            if branch.label not in ("WHEN", "OTHER"):
                results.append((yield from self._handler(branch, table.about, owner, context, "SEARCH")))
                continue
            draft, whole = self._arm(table, arms, branch, len(drafts) + 1, context)
            drafts.append(draft)
            draft.group = group
            results.append((yield from self._branch(branch, draft, draft.path, whole, context)))
            draft.action = draft.action._replace(clause=outcomes.summary(results[-1].steps))
            draft.row = table.row(branch, context.path.words, draft.action.clause)
        self._tie_to_sql(drafts, last_sql)
        complete = any(branch.label == "OTHER" for branch in statement.branches)
        if complete:
            self.out.defaults[drafts[0].group] = None
        return Outcome([table.search or outcomes.NESTED], outcomes.merged(results, complete, self.paths))

    def _arm(
        self, table: Table, arms: Arms, branch: Branch, number: int, context: _Context
    ) -> tuple[Draft, Predicate]:
        understood = True
        if branch.label == "OTHER":
            test = whole = arms.default(table.default_words)
            number = _DEFAULT_PRIORITY
        else:
            self.out.branches += sum(1 + words.count("AND") + words.count("OR") for words in branch.choices)
            try:
                test = table.test(branch)
            except NotUnderstood:
                self.imperatives.not_understood(branch.first, ["WHEN", *branch.choices[0]])
                test, understood = (
                    join("||", [as_written(each, self.scope) for each in branch.choices]),
                    False,
                )
            whole = arms.add(test)
        draft = self._decision(branch, "BRANCHING", whole, context, table.head, number)
        draft.test, draft.understood = test, understood
        arm, logic = (
            (test.yes.code.text,) * 2 if branch.label == "WHEN" else ("DEFAULT", f"OTHER {table.head}")
        )
        draft.action = draft.action._replace(logic=logic, about=branch.label)
        draft.trigger = Trigger(table.head, arm, number, draft.path.exact.text)
        return draft, whole

    def _perform(self, statement: Statement, context: _Context) -> _Step:
        perform = self.imperatives.perform(statement, always=not context.path.head and context.depth == 0)
        action, draft, inside = perform.action, None, context
        if perform.kind != "SIMPLE":
            draft = self._draft(statement, action._replace(type="BRANCHING"), context, context.path)
            arm = (
                perform.until.yes.code.text
                if perform.until
                else f"{perform.times} > 0"
                if perform.times
                else ""
            )
            draft.trigger = outcomes.own_trigger(f"PERFORM {perform.kind}", arm, context.path, repeats=True)
            draft.test = perform.until
            inside = context._replace(parent=draft, branch="LOOP")
        if perform.first and (span := self.imperatives.labels.span(perform.first, perform.last, self.block)):
            line = self.imperatives.places[statement.first].line
            self.out.sites.append(Site(self.block, line, range(span[0], max(span) + 1), inside.parent))
        if perform.until:
            self.out.branches += 1 + statement.words.count("AND") + statement.words.count("OR")
            if perform.tests_first:
                said = not any(map(marks_end_of_input, perform.until.items))  # that goes without saying
                path = self.paths.extend(
                    context.path, negate(perform.until), f"PERFORM {perform.kind}", said=said
                )
                inside = inside._replace(path=path)
        if not statement.branches:
            return Outcome([action._replace(logic=f"PERFORM {action.expression}") if draft else action], {})
        inner = yield from self._sequence(statement.branches[0].body, inside)
        if draft:
            draft.action = draft.action._replace(clause=f"{action.clause}: {outcomes.summary(inner.steps)}")
            draft.steps += [("LOOP", step) for step in inner.steps]
            return Outcome([outcomes.LOOP], {})
        return Outcome(inner.steps, {scope: test for scope, test in inner.escapes.items() if scope != "LOOP"})

    def _branch(self, branch: Branch, draft: Draft, path: Path, test: Predicate, context: _Context) -> _Step:
        inner = yield from self._sequence(
            branch.body, _Context(path, draft, branch.label, context.depth, context.live)
        )
        draft.steps += [(branch.label, step) for step in inner.steps]
        return outcomes.under(test, inner, self.paths)

    def _condition(self, words: list[str], token: int) -> tuple[Predicate, bool]:
        try:
            return read_condition(words, self.scope), True
        except NotUnderstood:
            self.imperatives.not_understood(token, ["IF", *words])
            return as_written(words, self.scope), False
        except Unreadable as error:
            raise Unreadable(error.cause, error.fix, self.imperatives.places[token].line) from None

    def _decision(
        self,
        where: Statement | Branch,
        kind: str,
        test: Predicate,
        context: _Context,
        head: str,
        rank: int = 0,
    ) -> Draft:
        path = self.paths.extend(context.path, test, head, rank or context.path.priority)
        draft = self._draft(where, Action("", kind, test.items, logic=test.yes.code.text), context, path)
        draft.test = test
        return draft

    def _draft(self, where: Statement | Branch, action: Action, context: _Context, path: Path) -> Draft:
        outer, parent, branch, _, live = context
        tokens = where.first, where.head_last, where.last
        draft = Draft(self.block, *tokens, action, outer, parent, branch, live, path, path.trigger())
        draft.understood = action.about != UNKNOWN
        self.out.drafts.append(draft)
        return draft

    def _tie_to_sql(self, drafts: list[Draft], sql: Draft | None) -> None:
        """A test of SQLCODE joins the group of the SQL statement before it, which has room for one default."""
        tested = (item.name for draft in drafts for item in draft.action.reads)
        if sql and any("SQLCODE" in name or "SQLSTATE" in name for name in tested):
            if drafts[0].group and sql in self.out.defaults:
                return
            sql.group = sql
            for draft in drafts:
                draft.group, draft.preface = sql, f"after {sql.action.about}, "
