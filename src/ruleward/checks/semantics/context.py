"""Builds the findings that stand in a semantics file."""

from typing import NamedTuple

from ruleward.catalog.semantics import semantics_of
from ruleward.catalog.view import View
from ruleward.model.findings import Evidence, Finding, found


def or_ack(fix: str, subject: str) -> str:
    return f'{fix} To accept it as it is, run `ruleward ack {subject} --why "..."`.'


class Context(NamedTuple):
    view: View
    scope: str

    @property
    def path(self) -> str:
        return self.view.settings(self.scope).semantics

    def quote(self, line: int, mark: str = "") -> Evidence:
        """Reads the whole file, so only an entry with a finding depends on all of it."""
        lines = semantics_of(self.view, self.scope).lines
        text = lines[min(line, len(lines)) - 1]
        return Evidence(self.path, line, text, mark if mark in text else "")

    def finding(self, category: str, message: str, fix: str, *evidence: Evidence) -> Finding:
        lines = semantics_of(self.view, self.scope).lines
        basis = (self.path, *lines, message, *(item.quote for item in evidence))
        fix = or_ack(fix, evidence[0].path)
        return found(category, "review", message, evidence=evidence, fix=fix, basis=basis)
