"""JUnit XML. Expat is used directly: it builds no tree of the logs, and lets entities be refused."""

from xml.parsers import expat

from ruleward.model.errors import Unreadable
from ruleward.model.limits import MIB, NESTING
from ruleward.model.results import Ending, Result
from ruleward.readers.common.text import decode

RESULT_BYTES = 128 * MIB  # reports carry the tests' logs

_ROOTS = ("testsuites", "testsuite")
# Earlier attempts (`flakyFailure`, `rerunFailure` and their kin) say nothing of how a test ended.
_ELEMENTS: dict[str, Ending] = {"failure": "failed", "error": "failed", "skipped": "skipped"}
_STATUSES: dict[str, Ending] = {
    **dict.fromkeys(("failed", "failure", "fail", "error"), "failed"),
    **dict.fromkeys(("skipped", "notrun", "disabled", "untested", "undefined", "pending"), "skipped"),
}
_LONGEST_NAME = 2000
_LONGEST_MESSAGE = 160
_RERUN = "Run the tests again, and pass the report that the runner wrote."


class NotJunit(Unreadable):
    """Well-formed so far, but another kind of XML."""


def read_junit(data: bytes) -> tuple[Result, ...]:
    try:
        text = decode(data, RESULT_BYTES).lstrip()
    except Unreadable as refusal:
        raise Unreadable(refusal.cause, _RERUN, refusal.line) from None
    parser = expat.ParserCreate()
    report = _Report()
    parser.StartElementHandler, parser.EndElementHandler = report.start, report.end
    parser.StartDoctypeDeclHandler = _refuse_definitions
    try:
        parser.Parse(text, True)
    except expat.ExpatError as error:
        cause = f"it is not well-formed XML: {expat.ErrorString(error.code)}" if text else "it is empty"
        raise Unreadable(cause, _RERUN, error.lineno) from None
    return tuple(report.results)


def _refuse_definitions(name: str, system: str | None, public: str | None, has_subset: bool) -> None:
    """An outside DTD is never fetched, so only definitions in the file itself could do harm."""
    if has_subset:
        raise Unreadable("its DOCTYPE defines entities or defaults, which no test runner writes", _RERUN)


class _Report:
    def __init__(self) -> None:
        self.results: list[Result] = []
        self._open: list[str] = []
        self._suites: list[tuple[tuple[str, ...], str]] = [((), "")]

    def start(self, element: str, attributes: dict[str, str]) -> None:
        tag = element.rpartition(":")[2].lower()
        if not self._open and tag not in _ROOTS:
            fix = "Have the runner write JUnit XML, whose root is <testsuites> or <testsuite>."
            raise NotJunit(f"it is not a JUnit report: its root is <{element[:60]}>", fix)
        if len(self._open) >= NESTING:
            raise Unreadable(f"it nests deeper than the limit of {NESTING}", _RERUN)
        names, file = self._suites[-1]
        name, file = attributes.get("name", "")[:_LONGEST_NAME], attributes.get("file") or file
        if tag == "testsuite":
            self._suites.append(((*names, name), attributes.get("filepath") or file))
        elif tag == "testcase":
            classname = attributes.get("classname") or attributes.get("class", "")
            ending = _STATUSES.get(attributes.get("status", "").lower(), "passed")
            self.results.append(Result(name, classname[:_LONGEST_NAME], names, file, ending))
        elif tag in _ELEMENTS and self._open[-1] == "testcase":
            self._conclude(_ELEMENTS[tag], attributes.get("message", ""))
        self._open.append(tag)

    def end(self, element: str) -> None:
        if self._open.pop() == "testsuite":
            self._suites.pop()

    def _conclude(self, ending: Ending, message: str) -> None:
        result = self.results[-1]
        if result.ending != "failed" or (ending == "failed" and not result.message):
            line = "" if message == "None" else message.strip().partition("\n")[0]  # behave's empty message
            short = line[:_LONGEST_MESSAGE] + "..." * (len(line) > _LONGEST_MESSAGE)
            self.results[-1] = result._replace(ending=ending, message=short)
