"""What the open questions about a rule are asked of: its usual case, in its own words."""

import re
from typing import NamedTuple

from ruleward.generate.scenarios import english, fields, limits
from ruleward.generate.scenarios import lexicon as lex
from ruleward.generate.scenarios.draft import HAPPY, NEGATIVE, Draft, Kind
from ruleward.generate.scenarios.english import capitalised
from ruleward.generate.scenarios.scene import Scene
from ruleward.generate.scenarios.titles import brief, titled
from ruleward.model.rules import Threshold
from ruleward.readers.common.quantities import find_thresholds

_READING = (lex.SHOWING | lex.table("view see read browse search query look retrieve")) - {
    "provide",
    "return",
}
_REQUESTING = re.compile(r"\b(?:request|submit|ask|select|initiat)")


class Ground(NamedTuple):
    scene: Scene
    usual: Draft  # the case that goes well, if the rule has one
    refusal: Draft | None
    actor: str  # "the customer"; "" when no person is named
    reads: bool  # the rule shows something, and changes nothing
    asked: bool  # someone sets it off with a request
    inputs: list[fields.Field]
    limits: list[Threshold]

    @property
    def occasion(self) -> str:
        """The usual When, short enough to stand in a question."""
        return brief(self.usual.when, 8)

    @property
    def forbidden(self) -> bool:
        """Whether the rule has only a refusal to show."""
        return self.usual.kind == NEGATIVE and self.scene.refuses

    @property
    def standing(self) -> bool:
        """Whether the rule simply holds, with no request or event to vary."""
        return self.scene.untriggered and not self.reads and not _REQUESTING.search(self.usual.when)

    @property
    def denied(self) -> str:
        """The Then of a case that is turned away."""
        if self.refusal:
            return self.refusal.then
        if self.scene.guards:
            return self.scene.otherwise
        deed = self.scene.deed
        if deed:
            return english.says(deed[0], deed[1], negated=True)
        return (
            "the request is rejected" if self.asked else self.scene.otherwise or "the work does not go ahead"
        )

    @property
    def done(self) -> str:
        """The usual outcome as something that has happened; "" when it cannot be put so."""
        return english.perfect(*self.scene.deed) if self.scene.deed else ""

    def probe(self, kind: Kind, extra: str, then: str, question: str, title: str = "") -> Draft:
        """The usual case with one more Given, if any, and a proposed outcome."""
        given = (*self.usual.given, extra) if extra else self.usual.given
        deed = re.split(" (?:tries|try) to ", self.usual.when, maxsplit=1)[
            1:
        ]  # a title has no When to point at
        title = capitalised(title) or titled(then.replace("do so", deed[0]) if deed else then, extra)
        return Draft(kind, title, given, self.usual.when, then, capitalised(question))

    def instead(self, kind: Kind, given: str, then: str, question: str, title: str = "") -> Draft:
        """A probe whose Given cannot hold together with the usual ones."""
        return self.probe(kind, given, then, question, title)._replace(given=(given,))


def ground_of(scene: Scene, derived: list[Draft]) -> Ground:
    turns_away = scene.refuses or scene.guards
    usual = next((each for each in derived if each.kind == HAPPY), derived[0]) if turns_away else derived[0]
    named = scene.actor and english.first(scene.actor) not in lex.PRONOUNS - {"you"}
    when = [usual.when] if scene.guards else []
    return Ground(
        scene,
        usual,
        refusal=next((each for each in derived if each.kind == NEGATIVE and turns_away), None),
        actor=english.definite(scene.actor) if named and " or " not in english.core(scene.actor) else "",
        reads=not scene.refuses and any(_verb(clause) in _READING for clause in (usual.then, *when)),
        asked=bool(scene.actor or _REQUESTING.search(usual.when)),
        inputs=fields.fields_in((*usual.given, usual.when)),
        limits=[
            *(limit for text in derived[0].clauses[:-1] for limit in find_thresholds(text, "condition")),
            *(limit for _, phrase in scene.duties if (limit := limits.deadline(phrase))),
        ],
    )


def _verb(clause: str) -> str:
    parts = english.split_clause(clause)
    phrase = re.sub(r"^(?:will|(?:tries|try) to|is|are) ", "", parts.predicate if parts else "")
    word = english.verb_and_rest(phrase)[0]
    return english.base_of(word, "s") or english.base_of(word, "ed") or word
