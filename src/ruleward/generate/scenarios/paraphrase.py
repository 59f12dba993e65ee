"""Turns of phrase that say what a plainer sentence says, which is then the one to take apart."""

import re

from ruleward.generate.scenarios import english
from ruleward.generate.scenarios.english import from_gerund

_CHECK_FIRST = re.compile(
    r"(?P<who>the \w+ (?:must|shall)) (?:verify|check|confirm|ensure|validate) that (?P<what>.+?) before (?P<then>.+)"
)
_BOUND = re.compile(
    r"(?:the )?(?:(?P<side>max|min)(?:imum)? (?:allowed )?(?P<name>[a-z -]{1,60}?)|(?P<capped>[a-z -]{1,60}?) limit)"
    r"(?P<scope> (?:per|for|of) [a-z -]{1,40}?)?(?: is| must be| shall be|:| of) (?P<what>[$€£]?\d.*)",
    re.I,
)
_AT_MOST = r"(?:no more than|not more than|at most|a maximum of|up to)"
_SAME_AS = {
    rf"^{_AT_MOST} (?=\S+ (?:[\w-]+ ){{1,3}}(?:may|can) be )": "only ",
    rf" {_AT_MOST} (?=(?:once|twice)\b)": " only ",
    r"\b(expires?|lapses?) in (?=\d)": r"\1 after ",
}
_ACCEPTED_ONLY = re.compile(
    r"(?P<what>.{1,80}?) (?:is|are|(?:must|shall|can|may) be) (?P<ahead>only )?accepted (?P<behind>only )?"
    r"(?P<how>(?:by|in|via|from|with) [^.;]{1,80}?)(?P<last> only)?"
)


def plainer(sentence: str) -> str:
    for turn, plain in _SAME_AS.items():
        sentence = re.sub(turn, plain, sentence)
    return _as_limit(_as_condition(_as_permission(sentence)))


def _as_condition(sentence: str) -> str:
    """To verify something before doing a thing is to do the thing only if it is so."""
    found = _CHECK_FIRST.fullmatch(sentence)
    action = from_gerund(found["then"]) if found else ""
    return f"{found['who']} {action} only if {found['what']}" if found and " " in action else sentence


def as_exception(phrase: str) -> str:
    """What must not be done until it is paid must not be done unless it is."""
    before, _, after = phrase.partition(" until ")
    return f"{before} unless {after}" if english.split_clause(after) else phrase


def _as_limit(sentence: str) -> str:
    """ "The maximum amount is 500 EUR" is a rule about the amount."""
    bound = _BOUND.fullmatch(sentence)
    if not bound or english.split_clause(bound["name"] or bound["capped"]):
        return sentence
    name = bound["name"] or f"{bound['capped']} total"
    verb = "be at least" if (bound["side"] or "").lower() == "min" else "not exceed"
    return f"the {name}{bound['scope'] or ''} must {verb} {bound['what']}"


def _as_permission(sentence: str) -> str:
    """What is accepted only in euros may be submitted only in euros."""
    found = _ACCEPTED_ONLY.fullmatch(sentence)
    if (
        not found
        or not (found["ahead"] or found["behind"] or found["last"])
        or english.is_person(found["how"][3:])
    ):
        return sentence
    return f"{found['what']} may be submitted only {found['how'].replace(' and ', ' or ')}"
