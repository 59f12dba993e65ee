"""What a test runner reported."""

from typing import Literal, NamedTuple

Ending = Literal["passed", "failed", "skipped"]


class Result(NamedTuple):
    """One `<testcase>`. Runners agree on little of what its attributes mean."""

    name: str
    classname: str
    suites: tuple[str, ...]  # the names of the enclosing `<testsuite>` elements, outermost first
    file: str  # its own `file` attribute, or its suite's
    ending: Ending
    message: str = ""  # the first line of why it failed or was skipped
    report: str = ""  # the XML file, as the user named it
