"""Sentences that are no rules, though they may have a modal."""

import re
from itertools import pairwise

from ruleward.model.words import phrases, table
from ruleward.readers.prd.sentence import Obligation

QUESTION, STORY, ABOUT_DOCUMENT = "it is a question", "it is a user story", "it is about the document"

_DOCUMENT_NOUNS = table("document section chapter prd srs spec specification appendix readme rfc")
_PART_NOUNS = table("requirement requirements rule rules criteria stories assumptions")
_PART_QUALIFIERS = table(
    "this these the following each every all new functional non-functional business user"
)
_TEXT_NOUNS = _DOCUMENT_NOUNS | {"file", "page", "case", "feature"}
_DESCRIBING = table("describes defines specifies outlines captures covers owns explains documents lists")
_ASPECTS = table("purpose goal scope aim rest remainder")
_BOILERPLATE = ("rfc 2119", "rfc2119", "rfc-2119", "bcp 14", "are to be interpreted as")
_AUTHORS = table("we i let's we'll we'd we're we've")
_EXAMPLE, _PAST, _POINTER = "it is an example", "it is about the past", "it refers to something else"
_CITATIONS = r"(?:[\w ]{1,30}: ?)?[A-Z]{1,6}(?:-[A-Z]+)*-\d[\w.]*(?:,| ·|$| through | \(| Scenario)"  # "Rules: BR-1, BR-2"
_ASIDES = {
    _EXAMPLE: "for example, for instance, e.g, example, examples, imagine, suppose",
    _PAST: "previously, historically, originally, in the past, formerly",
    _POINTER: "see, refer to, please, consider, more on, more information, more details",
    "it gives a reason": """this ensures, this allows, this means, this helps, this prevents, this enables,
        this avoids, this makes, this keeps, this is because, this way, this is why, this is to, because""",
}
_OPENINGS = {phrase: reason for reason, text in _ASIDES.items() for phrase in phrases(text)}
_ANYWHERE = {
    "it is a note on scope": (
        "out of scope",
        "out-of-scope",
        "outside the scope",
        "not in scope",
        "non-goal",
    ),
    "it encourages, and demands nothing": ("encouraged to", "feel free", ", please "),
}
_ASSUMING = ("assumes that", "assume that", "are assumed", "is assumed")
_POSSIBILITIES = table("vary depend seem differ wish want happen occur arise or")
_WISHES = (" i want", " i need", " i would", " i'd ", " i can", " i should", " i may", "so that i ")
_COMMITTING = table("pay cover reimburse offer provide match contribute grant allow require charge refund")
_EMPTY = ("n/a", "none", "not applicable")
_FIELD_LABELS = phrases("source, sources, traces to, trace, verification, verified by, rationale, owner")
_LOOKING_UP = ("be found ", "read more", "read about", "learn more", "find more", "find out more")
_STEPS = table("given then and but")


def remark(sentence: str, found: Obligation) -> str:
    """Why the sentence is no rule; "" if nothing says so."""
    lower = " ".join(sentence.lower().split())
    # In 'The app MUST ask "Are you sure?"' only the quotation is a question.
    if lower.rstrip(")" if found.modal else "\"')").endswith("?"):
        return QUESTION
    if (":" in lower or len(lower) < 16) and _is_field(lower, found):
        return "it is a field, such as a source or a priority"
    if _is_about_document(lower, found):
        return ABOUT_DOCUMENT
    if found.cue == "keyword":
        return ""
    if any(phrase in lower for phrase in _ASSUMING):
        return "it is an assumption"
    if lower.startswith(("as ", "so that ", "i want ")) and any(wish in f" {lower}" for wish in _WISHES):
        return STORY
    opening = "" if lower.startswith("please note") else _opening(lower)
    if found.cue == "obligation":
        return opening if opening in (_EXAMPLE, _PAST) else ""
    if not found.modal and re.match(_CITATIONS, sentence):
        return _POINTER
    return opening or _doubt(lower, found)


def continues_remark(found: Obligation) -> bool:
    """Whether a sentence that follows a remark about the document is still about the document."""
    keys = found.normalized.lower().replace(",", "").split()
    if found.cue == "keyword" or not keys:
        return False
    points_back = keys[0] in ("it", "they", "these", "this") or found.actor.lower() == "each"
    return points_back or "this" in keys or not (_DOCUMENT_NOUNS | _PART_NOUNS).isdisjoint(keys)


def is_scenario(text: str) -> bool:
    """A Given, When, Then example, or one line of it. "WHEN x THEN the system SHALL y" is a rule."""
    first = text.lstrip()[:6].split(" ")[0].rstrip(":,")
    return first.lower() in _STEPS or (first == "WHEN" and "THEN" not in text and "," not in text)


def _is_field(lower: str, found: Obligation) -> bool:
    label, colon, _ = lower.lstrip("[(").partition(":")
    if colon and label in _FIELD_LABELS:
        return not found.modal or not found.action
    return lower.rstrip(".") in _EMPTY


def _opening(lower: str) -> str:
    label, _, rest = lower.partition(": ")
    text = rest if rest.startswith("see ") and label.count(" ") < 3 else lower
    keys = [word.rstrip(".,:") for word in text.split(" ", 3)[:3]]
    return next(filter(None, (_OPENINGS.get(" ".join(keys[:size])) for size in (3, 2, 1))), "")


def _doubt(lower: str, found: Obligation) -> str:
    subject, verb = found.actor.lower().partition(" ")[0], found.action.lower().partition(" ")[0]
    # A policy's "we" is the company, and what it grants or demands is the rule.
    commits = subject == "we" and (verb in _COMMITTING or found.action.startswith("only "))
    if subject in _AUTHORS and found.cue != "limit" and not commits:
        return "its authors speak of themselves"
    if found.cue in ("permission", "future") and (subject == "there" or verb in _POSSIBILITIES):
        return "it states a possibility"
    if found.cue == "permission" and found.action.lower().startswith(_LOOKING_UP):
        return _POINTER
    if found.modal:
        return ""
    if verb in ("was", "were"):
        return _PAST
    return next((reason for reason, signs in _ANYWHERE.items() if any(sign in lower for sign in signs)), "")


def _is_about_document(lower: str, found: Obligation) -> bool:
    subject = found.actor.lower().split()
    if any(phrase in lower for phrase in _BOILERPLATE):
        return found.cue != "keyword" or any(
            word in lower for word in ("word", "interpret", "term", "should")
        )
    if subject[:2] in (["the", "prd"], ["the", "srs"], ["this", "prd"], ["this", "srs"]):
        return True
    if found.cue == "keyword":  # a product has documents and sections too
        return False
    for index, (first, second) in enumerate(pairwise(subject[:6])):
        if first == "this" and second in _DOCUMENT_NOUNS:
            # "Servers that implement this specification MUST ..." is about servers.
            return index == 0 or subject[1] in _ASPECTS
    named = [word for word in subject if word not in _PART_QUALIFIERS]
    if _describes_itself(lower) or (named[:1] and named[0] in _PART_NOUNS and _is_general(named, found)):
        return True
    pointed = re.findall(r"\bthis (\w+)", lower) if found.cue != "obligation" else ()
    return any(word in _DOCUMENT_NOUNS or (word == "file" and ".md" in lower) for word in pointed)


def _is_general(subject: list[str], found: Obligation) -> bool:
    """A product may have rules of its own: "Each rule must have an owner"."""
    return subject[0].startswith("requirement") or (found.cue != "obligation" and len(subject) < 3)


def _describes_itself(lower: str) -> bool:
    opening = lower.split(" ", 5)[:5]
    if opening[0] in ("defines", "describes", "specifies", "outlines"):
        return True
    if opening[0] in ("this", "these") and not {"defines", "describes", "describe"}.isdisjoint(opening[2:4]):
        return True
    points = opening[0] == "this" or (opening[0] == "the" and "requirement" in lower)
    return points and any(noun in _TEXT_NOUNS and verb in _DESCRIBING for noun, verb in pairwise(opening))
