"""What a feature file says, in whichever of Gherkin's languages."""

from typing import Literal, NamedTuple

from ruleward.model.tests import Mention

Phase = Literal["given", "when", "then", "any"]


class Step(NamedTuple):
    line: int
    keyword: str  # as written, with its space where the language has one: "And "
    phase: Phase  # "And" and "But" take the phase of the step before them; "*" alone has none
    text: str
    table: tuple[tuple[str, ...], ...] = ()
    docstring: str = ""
    joined: bool = False  # the keyword continues the step before it

    @property
    def quote(self) -> str:
        return self.keyword + self.text


class Row(NamedTuple):
    line: int
    cells: tuple[str, ...]


class Examples(NamedTuple):
    tags: tuple[Mention, ...]
    notes: tuple[Mention, ...]  # its title, description and comments
    columns: tuple[str, ...]
    rows: tuple[Row, ...]


class Scenario(NamedTuple):
    name: str
    keyword: str
    suite: tuple[str, ...]  # the names of its Feature and its Rule
    start_line: int  # of its first tag, or of the comment above that
    line: int
    end_line: int
    tags: tuple[Mention, ...]  # its own, then its Rule's, then its Feature's
    notes: tuple[Mention, ...]  # titles, descriptions and comments, from the inside out
    background: tuple[Step, ...]
    steps: tuple[Step, ...]
    examples: tuple[Examples, ...]

    @property
    def quote(self) -> str:
        return f"{self.keyword}: {self.name}".strip()


class SyntaxProblem(NamedTuple):
    line: int
    quote: str
    cause: str
    fix: str


class Feature(NamedTuple):
    """A file that does not parse has problems and no scenarios."""

    scenarios: tuple[Scenario, ...] = ()
    header: tuple[Mention, ...] = ()  # the Feature's description, and comments of no scenario
    language: str = "en"
    problems: tuple[SyntaxProblem, ...] = ()
