"""The ways in which a run can fail."""

from typing import NamedTuple


class Problem(NamedTuple):
    """A `CannotCheck` kept as data: in the base it is history, and only in the head is it an error."""

    cause: str
    fix: str
    path: str = ""
    line: int = 0
    scope: str = ""  # the part that needs the file, where that may not be the part that holds it


class CannotCheck(Exception):
    """No verdict is possible: exit code 2, with the file, the cause and the fix."""

    def __init__(self, cause: str, fix: str, path: str = "", line: int = 0) -> None:
        super().__init__(cause, fix, path, line)
        self.cause, self.fix, self.path, self.line = cause, fix, path, line

    def __str__(self) -> str:
        place = f"{self.path}:{self.line}" if self.line else self.path
        return f"{place + ': ' if place else ''}{self.cause}\n  fix: {self.fix}"


class Breakdown(CannotCheck):
    """Git or the machine failed. It says nothing of the content, so it ends the run and is never cached."""


class Unreadable(Exception):
    """A reader refuses its bytes. Readers know no paths, so the caller adds the file."""

    def __init__(self, cause: str, fix: str, line: int = 0) -> None:
        super().__init__(cause, fix, line)
        self.cause, self.fix, self.line = cause, fix, line

    def at(self, path: str) -> CannotCheck:
        return CannotCheck(self.cause, self.fix, path, self.line)
