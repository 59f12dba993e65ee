"""Whether a sentence is a rule: its grammar, weighed against the place where it stands."""

from typing import NamedTuple

from ruleward.readers.prd import lexicon
from ruleward.readers.prd.heads import OTHER_FAMILIES, RULE_FAMILIES, family
from ruleward.readers.prd.passages import Passage
from ruleward.readers.prd.remarks import is_scenario, remark
from ruleward.readers.prd.sentence import Obligation


class _Cue(NamedTuple):
    weight: int
    confidence: float
    reason: str


_CUES = {
    "keyword": _Cue(9, 1.0, "it has an upper-case requirement keyword"),
    "obligation": _Cue(7, 0.95, 'it has "must" or "shall"'),
    "advice": _Cue(5, 0.85, 'it has "should"'),
    "necessity": _Cue(5, 0.8, "it says what has to happen"),
    "prohibition": _Cue(5, 0.8, "it forbids or restricts something"),
    "limit": _Cue(4, 0.75, "it sets a limit or a demand"),
    "conditional": _Cue(4, 0.75, "it says what happens under a condition"),
    "permission": _Cue(4, 0.7, "it says what someone can do"),
    "future": _Cue(3, 0.65, "it says what will happen"),
    "statement": _Cue(2, 0.65, "it states a behaviour"),
    "command": _Cue(2, 0.65, "it names an action"),
    "value": _Cue(2, 0.6, "it gives a value or a condition"),
    "phrase": _Cue(1, 0.5, "it names a capability"),
}
# The weight that a sentence needs in each kind of section.
_NEEDED = {"steps": 7, "aside": 9, "intro": 7, "plain": 4, "rules": 3}
_NEEDED_IN_LIST = {**_NEEDED, "rules": 1}
_NEEDED_AMONG_IDS = 5  # an author who numbers the rules has said which they are
_PLACES = {
    "steps": "a scenario or flow",
    "aside": "a section that holds no rules",
    "intro": "an introductory section",
}


class Verdict(NamedTuple):
    taken: bool
    reason: str
    confidence: float = 0.0
    spare: bool = False  # not taken, but good enough for an id that would have no rule otherwise


def judge(passage: Passage, sentence: str, found: Obligation, position: int, numbered: bool) -> Verdict:
    """`position` counts the passage's sentences from 0; `numbered` says that the rules have ids."""
    scope, cue = passage.scope, _CUES[found.cue]
    mark = next((outer.mark for outer in scope.chain() if outer.mark), "")
    if mark:
        return Verdict(mark == "rule", f"it is marked `ruleward: {mark}`", 1.0)
    if scope.zone == "closed":
        return Verdict(False, f'it stands under "{scope.cause}"')
    own_id = _has_rule_id(passage, found) and position == 0
    if (why := remark(sentence, found)) and not (own_id and _survives(passage, why)):
        return Verdict(False, why)
    if own_id:
        reason = cue.reason if cue.weight > 6 else f"it has the id {scope.id}"
        return Verdict(True, reason, max(cue.confidence, 0.9))
    example = scope.zone == "steps" and scope.cause.lower().startswith("scenario")
    if example or (cue.weight < 7 and is_scenario(passage.inline.plain[passage.start :])):
        return Verdict(
            False, "it is a step of an example scenario", spare=cue.weight > 6 or "then" in sentence.lower()
        )
    if _weight(passage, sentence, found) >= _needed(passage, numbered):
        where = f', under "{scope.cause}"' if scope.zone == "rules" and cue.weight < 7 else ""
        return Verdict(True, cue.reason + where, min(cue.confidence + 0.1 * bool(where), 1.0))
    acts = found.actor.lower().rpartition(" ")[2] in lexicon.SYSTEM_NAMES
    if scope.zone in _PLACES:
        reason = f'it stands under "{scope.cause}", {_PLACES[scope.zone]}, and has no requirement keyword'
        return Verdict(False, reason, spare=acts and scope.zone == "steps")
    return Verdict(False, "it describes, and nothing in its words or its place makes it a rule", spare=acts)


def _has_rule_id(passage: Passage, found: Obligation) -> bool:
    scope = passage.scope
    if not scope.id or scope.form not in ("item", "row"):
        return False
    kind = family(scope.id)
    if kind in RULE_FAMILIES:
        return True
    if scope.zone in ("aside", "steps") or (kind in OTHER_FAMILIES and scope.zone != "rules"):
        return False
    return scope.zone != "intro" or found.cue != "phrase"


def _survives(passage: Passage, why: str) -> bool:
    """An id outweighs most doubts."""
    story = why == "it is a user story" and family(passage.scope.id or "") == "US"
    return why != "it is a question" and not story


def _weight(passage: Passage, sentence: str, found: Obligation) -> int:
    weight = _CUES[found.cue].weight
    subject = found.actor.lower().split()
    if found.cue == "phrase" and len(sentence.split()) < 4 and not passage.lead and not passage.scope.tag:
        return 0
    if (
        weight in (2, 3)
        and subject
        and (subject[-1] in lexicon.SYSTEM_NAMES or subject[0] in lexicon.UNIVERSALS)
    ):
        return weight + 1
    return weight


def _needed(passage: Passage, numbered: bool) -> int:
    scope = passage.scope
    holder = next((outer for outer in scope.chain() if outer.id or outer.form == "heading"), scope)
    if (
        scope.zone == "rules"
        and passage.form == "text"
        and (holder.id or holder.title.lower().startswith("requirement:"))
    ):
        return 2
    if scope.tag or (holder.id and holder.form != "heading" and scope.zone == "plain"):
        return (
            min(_NEEDED[scope.zone], 2 if scope.zone != "rules" else 1)
            if scope.zone in ("plain", "rules")
            else _NEEDED[scope.zone]
        )
    if scope.zone == "plain" and numbered:
        return _NEEDED_AMONG_IDS
    return (_NEEDED if passage.form == "text" else _NEEDED_IN_LIST)[scope.zone]
