"""Tests and suites: how they are declared, and what their marks say."""

from collections.abc import Iterable, Sequence

from ruleward.model.digest import digest
from ruleward.model.tests import Assertion, Mention, Status
from ruleward.model.words import table
from ruleward.readers.tests.code import Code, Step, arguments, bare, name_of, named, positional, within
from ruleward.readers.tests.dialect import Dialect, Row, Rows
from ruleward.readers.tests.values import Scope, items_of, truth

# By a mark's name in lower case, be it a decorator, an annotation, an option or a modifier.
STATUSES: dict[str, Status] = {
    **dict.fromkeys(("skip", "skipped", "disabled", "ignore", "ignored", "explicit", "fixme"), "skipped"),
    **dict.fromkeys(("xfail", "expectedfailure", "expectedtofail", "fails", "failing", "fail"), "xfail"),
    "todo": "todo",
    "pending": "xfail",
}
# Marks that skip when their first argument is true, or false.
_SKIP_WHEN = {"skipif": True, "skipunless": False, "runif": False, "skipwhen": True}
_FOCUS = table("only focus")
_TITLES = table("displayname testdox description testname")
_PLUMBING = table("test fact theory testmethod mark asyncio override parameterizedtest cfg public hidden")
_RUNNER_PARTS = table(
    """skip only todo fixme fails failing fail each for concurrent sequential serial parallel skipIf runIf
    describe shuffle config with group throws test it"""
)
_RUNNERS = table("RSpec t Deno")
_PENDING = "awaiting test-data"


class Group:
    """A test, a suite or a whole file, with a body that has yet to be read."""

    def __init__(self, kind: str, name: str, code: Code, body: Code, scope: Scope, parent: "Group | None"):
        self.kind, self.name, self.code, self.body, self.scope = kind, name, code, body, scope
        self.parent = parent
        self.title = ""
        self.status: Status = "live"
        self.focused = False
        self.mentions: list[Mention] = []
        self.params: Sequence[Code] = ()
        self.tables: list[Rows] = []
        self.rows: list[Code] = []  # of the loops that declare it
        self.raises: Code | None = None  # the error that a mark expects of it
        self.setup: list[Code] = []  # the calls that run before each of its tests
        self.checks: list[Assertion] = []  # what is asserted after each of its tests
        self.varies = False  # it is declared for values that are not in the file
        self.unwritten = False  # it has a title and no body
        self.wrapped: Code | None = None  # its body, where that is defined in another file
        self._fingerprint = ""

    def fingerprint(self) -> str:
        """Blind to comments, layout and the style of quotes."""
        if not self._fingerprint:
            parts = [f"{code.kind} {code.text}" for code in within(self.body) if code.kind != "doc"]
            self._fingerprint = digest(*parts)
        return self._fingerprint

    def lineage(self) -> list["Group"]:
        """Itself, then its suites from the inside out, then the file."""
        chain = [self]
        while chain[-1].parent is not None:
            chain.append(chain[-1].parent)
        return chain

    def stop(self, status: Status, reason: str = "") -> None:
        if self.status == "live":
            self.status = "pending" if _PENDING in reason else status

    def mark(self, mark: Code) -> None:
        """Takes in a decorator, an annotation or an option, whose arguments are evaluated."""
        mark = bare(mark)
        name = mark.text if mark.kind in ("pair", "str") else name_of(mark)
        args = mark.kids if mark.kind == "pair" else arguments(mark)
        key = name.lower()
        status = status_of(key, args, mark.kind == "pair")
        if status is not None:
            self.stop(status, " ".join(part.text for part in within(mark, 50)))
        elif key in _FOCUS:
            self.focused = not args or truth(args[0]) is not False
        elif key not in _SKIP_WHEN and key not in STATUSES:
            self._describe(mark, name, args)

    def _describe(self, mark: Code, name: str, args: Sequence[Code]) -> None:
        key = name.lower()
        if key in ("should_panic", "expectedexception", "throws"):
            self.raises = args[0] if args and args[0].kind != "pair" else mark
        self.raises = named(args, "expected", "expectedexceptions") or self.raises
        title = args[0] if args and key in _TITLES else named(args, "displayname", "description")
        if title is not None and bare(title).kind == "str":
            self.title = bare(title).text
        if key not in _PLUMBING:
            self.mentions.append(Mention("tag" if mark.kind == "str" else "name", mark.line, name))
        for arg in args:
            if arg.kind == "pair" and arg.text.lower() in ("skip", "ignore", "enabled", "explicit"):
                self.mark(arg)
            else:
                self.mentions += tags_in(arg, mark.line)


def status_of(key: str, args: Sequence[Code], is_option: bool = False) -> Status | None:
    """None for a mark that leaves the test live, as one does that skips under an unknown condition."""
    given = positional(args)
    condition = named(args, "condition") or (bare(given[0]) if given else None)
    if key in _SKIP_WHEN:
        decided = condition is not None and condition.kind != "str" and truth(condition) == _SKIP_WHEN[key]
        return "skipped" if decided else None
    if key == "enabled":
        return "skipped" if condition is not None and truth(condition) is False else None
    if key not in STATUSES:
        return None
    if condition is None or (key in ("skip", "disabled", "ignore") and condition.kind == "template"):
        return STATUSES[key]
    if key == "xfail" and condition.kind == "str":  # pytest evaluates it
        return None
    reason = (
        not is_option and key != "xfail" and condition.kind in ("name", "attr") and condition.text[:1] != "$"
    )
    return STATUSES[key] if reason or truth(condition) else None


def tags_in(code: Code, line: int) -> Iterable[Mention]:
    for part in within(code, 200):
        if part.kind in ("str", "template") and part.text:
            yield Mention("tag", line, part.text)
        elif part.kind in ("name", "attr", "pair") and any(map(str.isdigit, part.text)):
            yield Mention("name", line, part.text)


def declared_by(steps: list[Step], dialect: Dialect) -> tuple[str, list[Step]] | None:
    """For a chain such as `describe.skip.each(rows)(title, block)`: "suite" or "test", and its links."""
    if len(steps) > 1 and steps[0][1] is None and steps[0][0] in _RUNNERS and steps[1][0] not in STATUSES:
        declares = steps[1][0] in dialect.test_calls or steps[1][0] in dialect.suite_calls
        steps = steps[1:] if declares else steps
    name = steps[0][0]
    if name not in dialect.test_calls and name not in dialect.suite_calls:
        if name[:1] not in ("x", "f", "X", "F", "P") or not (
            name[1:] in dialect.test_calls or name[1:] in dialect.suite_calls
        ):
            return None
        steps = [(name[1:], steps[0][1]), ("only" if name[0] in "fF" else "skip", None), *steps[1:]]
    if any(link and link not in _RUNNER_PARTS for link, _ in steps[1:]):
        return None
    is_suite = any(link in dialect.suite_calls for link, _ in steps)
    return ("suite" if is_suite else "test"), steps


def rows_of(values: Code, spread: bool = True) -> Rows:
    """A literal collection as a table; [] when it is not literal."""
    rows = []
    for item in items_of(values) or ():
        value = item.kids[0] if item.kind == "pair" else item
        cells = items_of(value) if spread else None
        if cells is not None and bare(value).kind == "list" and cells and not positional(cells):
            cells = None  # an object is one argument
        rows.append(Row((value,) if cells is None else positional(cells), item if item.line else bare(item)))
    return rows
