"""Whether a sentence is a rule: its grammar, weighed against the place where it stands."""

from typing import Literal, NamedTuple

from ruleward.readers.prd import lexicon
from ruleward.readers.prd.heads import OTHER_FAMILIES, RULE_FAMILIES, family
from ruleward.readers.prd.passage import Passage
from ruleward.readers.prd.remarks import ABOUT_DOCUMENT, QUESTION, STORY, is_scenario, remark
from ruleward.readers.prd.scope import Scope
from ruleward.readers.prd.sections import may_name_product
from ruleward.readers.prd.sentence import Obligation

# How a document shows which sentences are its rules: by ids, by headings, or not at all.
Style = Literal["numbered", "sectioned", "prose"]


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
    "command": _Cue(1, 0.65, "it names an action"),
    "value": _Cue(2, 0.6, "it gives a value or a condition"),
    "phrase": _Cue(1, 0.5, "it names a capability"),
}
_STRONG = 7
# The weight that a sentence needs, in a paragraph and in a list or table.
_NEEDED = {
    "closed": (9, 9),
    "steps": (7, 7),
    "aside": (9, 9),
    "intro": (7, 7),
    "rules": (3, 1),
    "features": (3, 1),
}
_NEEDED_BY_STYLE = {
    ("numbered", "plain"): (5, 5),
    ("numbered", "features"): (5, 4),
    ("numbered", "rules"): (4, 1),
    ("sectioned", "plain"): (4, 3),
    ("prose", "plain"): (3, 2),
    ("prose", "intro"): (5, 5),
}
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
    near: bool = False  # not taken, but good enough among the rules of its paragraph


class Decision(NamedTuple):
    passage: Passage
    line: int
    end_line: int
    quote: str
    verdict: Verdict
    parts: tuple[Obligation, ...] = ()
    struck: bool = False


def judge(
    passage: Passage, sentence: str, parts: tuple[Obligation, ...], position: int, style: Style
) -> Verdict:
    """`position` counts the passage's sentences from 0."""
    found = max(parts, key=lambda part: _CUES[part.cue].weight) if parts[1:] else parts[0]
    scope, cue = passage.scope, _CUES[found.cue]
    if mark := next((outer.mark for outer in scope.chain() if outer.mark), ""):
        return Verdict(mark == "rule", f"it is marked `ruleward: {mark}`", 1.0)
    if scope.zone == "closed" and not _reopens(passage, found):
        return Verdict(False, f'it stands under "{scope.cause}"')
    if not position and _is_link(passage.inline.raw.strip("*_ ."), cue.weight >= _STRONG):
        return Verdict(False, "it is only a link")
    own_id = position == 0 and _has_rule_id(scope, found)
    why = remark(sentence, found)
    if why == ABOUT_DOCUMENT and cue.weight >= _STRONG and _is_inside_rule(scope) and scope.distance < 1:
        why = ""  # under FR-3, "Each requirement must have a class" is about the product's requirements
    if position == 0 and why != QUESTION and not own_id and _is_ranked(passage):
        return Verdict(True, "it has a priority of its own", max(cue.confidence, 0.9))
    if why and not (own_id and why != QUESTION and (why, family(scope.id or "")) != (STORY, "US")):
        return Verdict(False, why)
    if own_id:
        reason = cue.reason if cue.weight >= _STRONG else f"it has the id {scope.id}"
        return Verdict(True, reason, max(cue.confidence, 0.9))
    if position and found.cue == "phrase" and sentence.count(" ") < 3:
        return Verdict(False, "it is a short note on the sentence before it")
    if scope.tag and scope.form == "item" and cue.weight > 4:
        return Verdict(True, cue.reason, cue.confidence)
    example = scope.zone == "steps" and scope.cause.lower().startswith("scenario")
    if example or (cue.weight < _STRONG and _is_step(passage)):
        outcome = cue.weight >= _STRONG or "then" in sentence.lower().split()
        return Verdict(False, "it is a step of an example scenario", spare=outcome)
    return _weigh(passage, sentence, found, style)


def _reopens(passage: Passage, found: Obligation) -> bool:
    """Under "Traceability", a keyword makes a rule, unless it is in an entry that records one."""
    entry = passage.form == "row" or passage.scope.id or (passage.form == "item" and _is_log(passage.scope))
    return found.cue == "keyword" and not entry and may_name_product(passage.scope.cause)


def _is_log(scope: Scope) -> bool:
    return "history" in scope.cause.lower() or "log" in scope.cause.lower()


def _is_ranked(passage: Passage) -> bool:
    """A risk may be "(High)" too, but only a requirement is P0."""
    scope = passage.scope
    if not scope.tag or scope.form not in ("item", "row"):
        return False
    if scope.zone == "aside" or family(scope.id or "") in OTHER_FAMILIES:
        return "P0" in passage.inline.plain and not scope.cause.lower().startswith("example")
    return scope.form == "item" or scope.zone == "rules"


def _is_step(passage: Passage) -> bool:
    """In running prose, a paragraph may start with "Then" or "But" and be no step."""
    text = passage.inline.plain[passage.start : passage.start + 500]
    set_off = passage.form != "text" or passage.inline.bold or text[:3].isupper() or text.startswith("Given")
    return is_scenario(text) and bool(set_off or passage.scope.zone != "plain")


def _weigh(passage: Passage, sentence: str, found: Obligation, style: Style) -> Verdict:
    scope, cue = passage.scope, _CUES[found.cue]
    weight, needed = _weight(passage, sentence, found), _needed(passage, style)
    if weight >= needed:
        placed = scope.zone in ("rules", "features") and cue.weight < _STRONG
        reason = cue.reason + (f', under "{scope.cause}"' if placed else "")
        return Verdict(True, reason, cue.confidence + 0.1 * placed)
    if scope.zone in _PLACES:
        reason = f'it stands under "{scope.cause}", {_PLACES[scope.zone]}, and has no requirement keyword'
        step = scope.zone == "steps"
        spare = step and _system_acts(found, style) and not _is_setting(scope)
        return Verdict(False, reason, spare=spare, near=not step and found.cue in ("obligation", "advice"))
    reason = "it describes, and nothing in its words or its place makes it a rule"
    near = weight >= max(needed - 1, 1 if needed < 3 else 2)
    spare = _system_acts(found, style) or (needed < 3 and passage.form != "item") or passage.stated
    return Verdict(False, reason, spare=spare, near=near)


def _has_rule_id(scope: Scope, found: Obligation) -> bool:
    if not scope.id or scope.form not in ("item", "row"):
        return False
    kind = family(scope.id)
    if kind in RULE_FAMILIES:
        return True
    if kind in OTHER_FAMILIES:
        return scope.zone == "rules"
    if scope.zone in ("aside", "steps"):
        return _CUES[found.cue].weight >= _STRONG
    return scope.zone != "intro" or found.cue != "phrase"


def _weight(passage: Passage, sentence: str, found: Obligation) -> int:
    weight = _CUES[found.cue].weight + (found.cue == "command" and passage.scope.zone == "rules")
    subject = found.actor.lower().split()
    if found.cue == "phrase" and len(sentence.split()) < 4 and ":" not in sentence:
        return int(
            bool(
                passage.lead
                or passage.scope.tag
                or (passage.scope.parent and passage.scope.parent.id and len(sentence.split()) > 2)
            )
        )
    if (
        found.cue == "phrase"
        and passage.scope.zone == "rules"
        and sentence.count(" ") > 7
        and sentence[-1] == "."
    ):
        return 2  # most likely a sentence whose verb no table has
    if passage.completes and found.modal:
        return max(weight, 5)  # "A customer can:" and a list is no passing remark
    if weight > 4 or not subject:
        return weight
    if len(subject) == 1 and subject[0] in lexicon.DUMMY_SUBJECTS:
        return min(weight - 1, 3) if found.cue != "statement" else int(subject[0] == "it")
    if found.cue == "statement" and found.action.split()[:2] in (["is", "a"], ["is", "an"], ["is", "the"]):
        return 1  # a definition
    general = subject[-1] in lexicon.SYSTEM_NAMES or subject[0] in lexicon.UNIVERSALS
    text = f" {found.normalized.lower()} "
    in_domain = any(f" {phrase} " in text for phrase in lexicon.DOMAIN_PHRASES)
    return weight + ((general and weight in (2, 3)) or (in_domain and weight > 1) or text.startswith(" if "))


def _needed(passage: Passage, style: Style) -> int:
    scope, listed = passage.scope, passage.form != "text"
    needed = (_NEEDED_BY_STYLE.get((style, scope.zone)) or _NEEDED[scope.zone])[listed]
    if (style, scope.zone) == ("prose", "intro") and scope.distance and scope.cause.lower() == "notes":
        return 4  # a topic with a heading of its own
    if scope.zone in _PLACES:
        return needed
    if scope.tag or _is_inside_rule(scope):
        return 1 if listed or passage.stated else 2
    if passage.stated and scope.zone == "rules":
        return 1
    if style == "numbered":
        return max(needed, 4) if scope.distance > 1 else needed
    if scope.zone == "rules" and scope.parent and not scope.parent.has_list:
        return min(needed, 2)
    return needed


def _is_inside_rule(scope: Scope) -> bool:
    """Whether it is a part of one named requirement, and not only of a use case or of the document."""
    holder = next((outer for outer in scope.chain() if outer.id or outer.is_requirement), None)
    if holder is None or family(holder.id or "") in OTHER_FAMILIES:
        return False
    return holder.form != "heading" or (scope.zone == "rules" and scope.distance < 3)


def _is_link(raw: str, has_modal: bool) -> bool:
    """An entry of a table of contents, or a pointer to another page."""
    label, joint, target = raw.partition("](")
    whole = bool(joint) and raw[0] == "[" and "]" not in label and raw[-1] == ")" and " " not in target
    return whole and (target.startswith("#") or not has_modal)


def _is_setting(scope: Scope) -> bool:
    """What holds before a flow starts is not something that the product does."""
    return scope.cause.lower().replace("-", "").lstrip("0123456789. ").startswith(("precondition", "trigger"))


def _system_acts(found: Obligation, style: Style) -> bool:
    """A step that the product takes. Where nothing else is a rule, the parties of a protocol count too."""
    subject = found.actor.lower().rpartition(" ")[2]
    is_product = subject in lexicon.SYSTEM_NAMES or subject in lexicon.COMPONENTS
    if is_product or found.normalized.lower().removeprefix("the ").startswith("system "):
        return True
    # "Card declined: the order is kept" and "Timeout → retry" are a case and its outcome.
    outcome = " → " in found.normalized or (": " in found.normalized and found.cue != "command")
    if outcome or (found.cue == "conditional" and subject):
        return True
    return style == "prose" and found.cue != "phrase" and bool(subject) and subject not in lexicon.PEOPLE
