"""A validated `ruleward.yaml`, as plain data that needs no validator to load."""

from typing import Literal, NamedTuple

from ruleward.model.errors import Problem
from ruleward.model.rules import Priority

Domain = Literal["general", "financial", "healthcare", "e-commerce"]
RiskTolerance = Literal["low", "medium", "high"]


class Hint(NamedTuple):
    rule: str
    priority: Priority
    why: str = ""
    until: str = ""  # the last day on which it holds, as YYYY-MM-DD
    path: str = ""
    line: int = 1


class GrlSettings(NamedTuple):
    bindings: str = ""
    deep: bool = False
    sets: tuple[tuple[str, tuple[str, ...]], ...] = ()  # a set's name, and the globs of its files


class CobolSettings(NamedTuple):
    copybook_dirs: tuple[str, ...] = ()
    glossary: str = ""


class Settings(NamedTuple):
    """Paths and globs here start at the repository's root, though the file gives them from its folder."""

    path: str = ""  # the config file; "" when there is none
    domain: Domain | None = None
    domains: tuple[tuple[str, Domain], ...] = ()  # folders with a vibeflow.config.json, deepest first
    risk_tolerance: RiskTolerance = "medium"
    inherited: Literal["block", "warn"] = "block"
    documents: tuple[str, ...] | None = None
    tests: tuple[str, ...] | None = None
    exclude: tuple[str, ...] = ()
    hints: tuple[Hint, ...] = ()
    expired: tuple[Hint, ...] = ()
    draft_statuses: tuple[str, ...] = ()
    retired_statuses: tuple[str, ...] = ()
    grl: GrlSettings = GrlSettings()
    cobol: CobolSettings = CobolSettings()
    semantics: str = ""
    generate: str = ""  # the `generate` section as JSON, for `ruleward tests`

    def domain_of(self, path: str) -> Domain:
        nearest = (domain for folder, domain in self.domains if path.startswith(folder))
        return self.domain or next(nearest, "general")


class Layout(NamedTuple):
    """The settings of every part of a repository."""

    scopes: tuple[tuple[str, Settings], ...] = (("", Settings()),)  # deepest first, so the root is last
    paths: tuple[str, ...] = ()  # given on the command line, in place of the discovered rule sources
    problems: tuple[Problem, ...] = ()  # config files that could not be read

    def scope_of(self, path: str) -> str:
        return next(scope for scope, _ in self.scopes if path.startswith(scope))

    def settings(self, path: str) -> Settings:
        """Those in force for a file, or for a scope."""
        return next(settings for scope, settings in self.scopes if path.startswith(scope))
