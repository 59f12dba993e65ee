"""Sentences that are no rules, though they may have a modal."""

import re
from itertools import pairwise

from ruleward.readers.common.quantity_words import phrases, words
from ruleward.readers.prd import lexicon
from ruleward.readers.prd.sentence import Obligation

QUESTION, STORY, ABOUT_DOCUMENT = "it is a question", "it is a user story", "it is about the document"

_DOCUMENT_NOUNS = words("document section chapter prd srs spec specification appendix readme rfc proposal")
_PART_NOUNS = words("requirement requirements rule rules criteria use story stories assumptions")
_TEXT_NOUNS = _DOCUMENT_NOUNS | {"file", "page", "case", "feature"}
_DESCRIBING = words(
    "describes defines specifies outlines captures covers owns explains documents details lists"
)
_POINTING = words("this these the following each every all below above")
_AUTHORS = words("we i our let's we'll we're we've")
_ASIDES = {
    "it is an example": "for example, for instance, e.g, example, examples, consider, imagine, suppose, say",
    "it refers to something else": "see, refer to, please, more on, more information, more details",
    "it is about the past": "previously, historically, originally, in the past, formerly, today",
    "it gives a reason": """this ensures, this allows, this means, this helps, this prevents, this enables,
        this avoids, this makes, this keeps, this is because, this way, this is why, this is to, because""",
}
_OPENINGS = {phrase: reason for reason, text in _ASIDES.items() for phrase in phrases(text)}
_SCOPE_NOTES = ("out of scope", "out-of-scope", "outside the scope", "not in scope", "beyond the scope")
_ASSUMING = ("assumes that", "assume that", "are assumed", "is assumed")
_POSSIBILITIES = words("vary depend seem differ wish want happen occur arise")
_STEPS = words("given when then and but")


def remark(sentence: str, found: Obligation) -> str:
    """Why the sentence is no rule; "" if nothing says so."""
    lower = " ".join(sentence.lower().split())
    keys = lower.replace(",", "").replace(":", "").split(" ", 4)[:4]
    subject = found.actor.lower().split()
    if lower.rstrip("\"')").endswith("?"):
        return QUESTION
    if "2119" in lower or "are to be interpreted as" in lower or _is_about_document(subject, lower, found):
        return ABOUT_DOCUMENT
    if found.cue == "keyword":
        return ""
    reason = next(filter(None, (_OPENINGS.get(" ".join(keys[:size]).rstrip(".")) for size in (3, 2, 1))), "")
    if reason and not (reason == "it gives a reason" and found.cue == "obligation"):
        return reason
    if not found.modal and any(note in lower for note in _SCOPE_NOTES):
        return "it is a note on scope"
    if any(phrase in lower for phrase in _ASSUMING):
        return "it is an assumption"
    if keys[0] == "as" and keys[1:2] in (["a"], ["an"]) and " i " in lower:
        return STORY
    if (
        subject[:1]
        and subject[0] in _AUTHORS
        and found.cue not in ("obligation", "limit")
        and subject[-1] not in lexicon.SYSTEM_NAMES
    ):
        return "its authors speak of themselves"
    action = found.action.lower().split()
    if (
        found.cue in ("permission", "future")
        and " can " not in lower
        and (
            subject[:1] == ["there"]
            or not _POSSIBILITIES.isdisjoint(action[:1])
            or action[:2] == ["or", "may"]
        )
    ):
        return "it states a possibility"
    return ""


def is_scenario(text: str) -> bool:
    """A Given, When, Then example, or one line of it. "WHEN x THEN the system SHALL y" is a rule."""
    first = text.lstrip()[:6].split(" ")[0].lower().rstrip(":,")
    if first not in _STEPS:
        return False
    return first != "when" or (
        text[:4] == "WHEN" and "THEN" not in text and "SHALL" not in text and "," not in text
    )


def _is_about_document(subject: list[str], lower: str, found: Obligation) -> bool:
    opening = lower.split(" ", 5)[:5]
    if opening[0] in ("this", "the") and any(
        noun in _TEXT_NOUNS
        and verb in _DESCRIBING
        and (opening[0] == "this" or (noun != "file" and "requirement" in lower))
        for noun, verb in pairwise(opening)
    ):
        return True
    for index, word in enumerate(subject[:6]):
        if index and subject[index - 1] == "this" and word in _DOCUMENT_NOUNS:
            # "Servers that implement this specification MUST ..." is about servers.
            return index == 1 or subject[1] in ("purpose", "goal", "scope", "aim", "rest", "remainder")
    if subject[:2] in (["the", "prd"], ["the", "srs"]):
        return True
    if found.cue in ("keyword", "obligation"):
        return "requirements" in subject[:2] or subject[1:2] == ["requirement"]
    nouns = [word for word in subject[:4] if word not in _POINTING and word not in lexicon.DETERMINERS]
    if nouns and nouns[-1] in _PART_NOUNS | {"case", "file", "table"} and subject[0] in ("this", "these"):
        return True
    if nouns and (nouns[-1] in _PART_NOUNS or nouns[0] in ("requirement", "requirements")):
        return True
    return any(
        word in _DOCUMENT_NOUNS or (word == "file" and ".md" in lower)
        for word in re.findall(r"\bthis (\w+)", lower)
    )
