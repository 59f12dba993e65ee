"""EVALUATE and SEARCH as decision tables: subjects across, one row for each arm."""

from ruleward.model.cobol import Row
from ruleward.readers.cobol.action import Action
from ruleward.readers.cobol.conditions import read_choice
from ruleward.readers.cobol.operands import Cursor, NotUnderstood, Scope
from ruleward.readers.cobol.phrasing import listed
from ruleward.readers.cobol.predicates import Predicate, atom, join
from ruleward.readers.cobol.statements import Branch, Statement
from ruleward.readers.cobol.tokens import spell

_TRUTHS = (["TRUE"], ["FALSE"])


class Table:
    def __init__(self, statement: Statement, scope: Scope) -> None:
        self._scope = scope
        self._cells: dict[Branch, tuple[str, ...]] = {}
        self.head = f"{statement.verb} {spell(statement.words)}"
        self.understood = bool(statement.words and statement.branches)
        self.search: Action | None = None
        self.about = ""
        self._subjects = _split(statement.words)
        if statement.verb == "SEARCH" and statement.words:
            name = next((word for word in statement.words if word != "ALL"), "ALL")
            self._subjects, self.about = [["TRUE"]], scope.term(name)
            self.search = Action(
                f"{self.about} is searched", "LOOKUP", (scope.data.find(name),), logic=self.head
            )
        self._titles = tuple(self._title(subject) for subject in self._subjects)
        named = [title for title in self._titles if title]
        self.default_words = f"no other case of {listed(named)} applies" if named else "no other case applies"

    def test(self, branch: Branch) -> Predicate:
        alternatives, rows = [], []
        for words in branch.choices:
            objects = _split(words)
            if len(objects) != len(self._subjects):
                raise NotUnderstood
            tests = [read_choice(*pair, self._scope) for pair in zip(self._subjects, objects, strict=True)]
            asked = [test for test in tests if test]
            alternatives.append(join("&&", asked) if asked else atom("TRUE", "any case applies", "never"))
            rows.append([_cell(test, title) for test, title in zip(tests, self._titles, strict=True)])
        # With several subjects, the alternatives must be read across, so they are numbered.
        numbered = len(rows) > 1 and len(self._subjects) > 1
        self._cells[branch] = tuple(
            " ".join(f"({n}) {cell}" for n, cell in enumerate(column, 1)) if numbered else " or ".join(column)
            for column in zip(*rows, strict=True)
        )
        return join("||", alternatives)

    def row(self, branch: Branch, context: str, outcome: str) -> Row:
        first = "otherwise" if branch.label == "OTHER" else spell(branch.choices[0])
        cells = self._cells.get(branch) or (first, *[""] * (len(self._titles) - 1))
        return Row(context, tuple(title or "When" for title in self._titles), cells, outcome)

    def _title(self, subject: list[str]) -> str:
        if subject in _TRUTHS:
            return ""
        cursor = Cursor(subject, self._scope)
        try:
            value = cursor.expression()
            cursor.finish()
        except NotUnderstood:  # a condition, to be matched by TRUE or FALSE
            return ""
        return "" if value.items and value.items[0].level == 88 else value.words


def _cell(test: Predicate | None, title: str) -> str:
    if test is None:
        return "any"
    return test.yes.words.text.removeprefix(f"{title} is ") if title else test.yes.words.text


def _split(words: list[str]) -> list[list[str]]:
    parts: list[list[str]] = [[]]
    for word in words:
        if word == "ALSO":
            parts.append([])
        else:
            parts[-1].append(word)
    return parts
