"""One rule's cases with the words that go around them, made safe to put in code."""

import json
import re
from collections.abc import Callable
from typing import NamedTuple

from ruleward.catalog.names import FAMILIES
from ruleward.catalog.resolve import named
from ruleward.catalog.tokens import in_text
from ruleward.catalog.view import View, scoped
from ruleward.generate.suites.cases import Case, cases_of
from ruleward.model.verdict import Entry
from ruleward.repo.config_generate import Binding

# Runners and compilers obey these wherever in a file they stand.
_PRAGMA = re.compile(r"@(?=vitest|jest|ts-|jsx|module-tag|generated)|(?<=sourceMappingURL)=")
_JOINT = re.compile(r"[-_.:‐‑]|(?<=[^\W\d])(?=\d)")
_LONGEST = 300
_ASSERT = {
    "accepted": "it is accepted",
    "rejected": "it is rejected",
    "applies": "the rule takes effect",
    "does not apply": "the rule does not take effect",
    "open": "what was agreed for the limit itself",
}


class Block(NamedTuple):
    id: str
    label: str  # what each title starts with
    sentence: str
    condition: str
    trace: str
    cases: tuple[Case, ...]
    binding: Binding | None

    def title(self, case: Case) -> str:
        return f"{self.label}: {case.kind}: {case.about}"

    def outline(self, case: Case) -> list[str]:
        """The comments of a case that awaits its data."""
        given = f"the value {case.value}" if case.value else "test data"
        when = f" (the rule's condition: {self.condition})" if self.condition != "always" else ""
        return [f"Arrange: {given}{when}", "Act: call the code", f"Assert: {_ASSERT[case.expect]}"]


def block_of(view: View, entry: Entry, binding: Binding | None) -> Block:
    rule = entry.rule
    quote = _quoter(view, entry)
    cases = [case._replace(about=quote(case.about)) for case in cases_of(rule, binding)]
    place = rule.source
    anchor = f" § {place.section}" * bool(place.section) + f" ¶{place.paragraph}" * bool(place.paragraph)
    # A scenario's id cites every rule that it maps to, and these cases test only one.
    own = [name for name in entry.scenarios if not binding or _maps_only_to(view, entry, name)]
    label = _inert(" / ".join([rule.id, *own[:1]]))
    sentence, condition = quote(rule.normalized), quote(rule.condition)
    return Block(
        _inert(rule.id), label, sentence, condition, quote(place.path + anchor), tuple(cases), binding
    )


def literal(text: str) -> str:
    """A string that Python and JavaScript read alike."""
    return json.dumps(text, ensure_ascii=False)


def _maps_only_to(view: View, entry: Entry, scenario: str) -> bool:
    names = named(view, entry.rule.scope, scenario)
    return {part for name in names for _, part in name.targets} <= {entry.rule.id}


def _quoter(view: View, entry: Entry) -> Callable[[str], str]:
    """Another rule's id in a sentence, heading or path would be cited, so it is written with en dashes."""
    scope = entry.rule.scope
    wordy = view.get(FAMILIES, scoped(scope, ""))

    def quote(text: str) -> str:
        text = _inert(text[:_LONGEST] + "..." * (len(text) > _LONGEST))
        ids = {
            token.text
            for token in in_text(text, wordy)
            if token.text != entry.rule.id
            and any(view.get(FAMILIES, scoped(scope, key.partition("-")[0])) for key in token.keys)
        }
        for name in sorted(ids, key=lambda name: (-len(name), name)):
            text = text.replace(name, _JOINT.sub("–", name))
        return text

    return quote


def _inert(text: str) -> str:
    """One line of visible characters, which cannot end a comment or give a runner an order."""
    plain = " ".join("".join(char if char.isprintable() else " " for char in text).split())
    return _PRAGMA.sub(
        lambda found: "(at)" if found[0] == "@" else " =", plain.replace("‑", "-").replace("‐", "-")
    )
