"""A scenario before it is written down."""

from typing import Literal, NamedTuple

Kind = Literal["Happy Path", "Alternative Path", "Negative Path"]
HAPPY: Kind = "Happy Path"
ALTERNATIVE: Kind = "Alternative Path"
NEGATIVE: Kind = "Negative Path"
QUOTA: dict[Kind, int] = {HAPPY: 3, ALTERNATIVE: 4, NEGATIVE: 4}


class Statement(NamedTuple):
    """A requirement, or a rule of its context."""

    id: str  # "" for a context rule that has none
    text: str


class Draft(NamedTuple):
    kind: Kind
    title: str
    given: tuple[str, ...]
    when: str
    then: str
    question: str = ""  # what has to be answered before the scenario can be trusted
    source: Statement | None = None  # the context rule that it comes from

    @property
    def clauses(self) -> tuple[str, ...]:
        return (*self.given, self.when, self.then)

    @property
    def steps(self) -> list[str]:
        given = [f"{'And' if at else 'Given'} {text}" for at, text in enumerate(self.given)]
        return [step.rstrip() for step in (*given, f"When {self.when}", f"Then {self.then}")]
