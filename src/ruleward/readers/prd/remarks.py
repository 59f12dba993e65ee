"""Sentences that are no rules, though they may have a modal."""

from ruleward.readers.common.quantity_words import phrases, words
from ruleward.readers.prd import lexicon
from ruleward.readers.prd.sentence import Obligation

_DOCUMENT_NOUNS = words("document section chapter prd srs spec specification appendix readme rfc proposal")
_PART_NOUNS = words("requirement requirements rule rules criteria use story stories assumptions")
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
_POSSIBILITIES = words(
    "vary depend seem differ wish want need happen occur arise cause lead result take even also"
)
_STEPS = words("given when then and but")


def remark(sentence: str, found: Obligation) -> str:
    """Why the sentence is no rule; "" if nothing says so."""
    lower = " ".join(sentence.lower().split())
    keys = lower.replace(",", "").replace(":", "").split(" ", 4)[:4]
    subject = found.actor.lower().split()
    if lower.rstrip("\"')").endswith("?"):
        return "it is a question"
    if "2119" in lower or "are to be interpreted as" in lower or _is_about_document(subject, lower, found):
        return "it is about the document"
    if found.cue == "keyword":
        return ""
    reason = next(filter(None, (_OPENINGS.get(" ".join(keys[:size]).rstrip(".")) for size in (3, 2, 1))), "")
    if reason and not (reason == "it gives a reason" and found.cue == "obligation"):
        return reason
    if found.cue != "obligation" and any(note in lower for note in _SCOPE_NOTES):
        return "it is a note on scope"
    if any(phrase in lower for phrase in _ASSUMING):
        return "it is an assumption"
    if keys[0] == "as" and keys[1:2] in (["a"], ["an"]) and " i " in lower:
        return "it is a user story"
    if subject[:1] and subject[0] in _AUTHORS and found.cue != "obligation":
        return "its authors speak of themselves"
    action = found.action.lower().split()
    if found.modal == "MAY" and (
        subject[:1] == ["there"] or not _POSSIBILITIES.isdisjoint(action[:1]) or action[:2] == ["or", "may"]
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
    return bool(nouns and nouns[-1] in _PART_NOUNS) or "this document" in lower or "this section" in lower
