"""Scenes in which the system does something, or something comes to be so."""

import re

from ruleward.generate.scenarios import english
from ruleward.generate.scenarios import lexicon as lex
from ruleward.generate.scenarios.conditions import Condition
from ruleward.generate.scenarios.english import definite, one_of, says, verb_and_rest, words
from ruleward.generate.scenarios.negation import negation
from ruleward.generate.scenarios.qualifiers import take_bounded, take_qualifier
from ruleward.generate.scenarios.scene import Scene, shortened
from ruleward.generate.scenarios.sentence import SOMEONE, Obligation
from ruleward.generate.scenarios.story import Story

# What a system does all the time, with nothing to set it off.
_STANDING = lex.table(
    """support use maintain keep retain treat enforce implement comply adhere run operate track follow respect
    preserve protect monitor allow require prevent ensure respond rely receive get"""
)
# What a system does to something that has reached it.
_HANDLING = lex.table(
    """ignore skip intercept process validate verify check log record store persist encrypt hash flag detect
    parse audit classify categorize route discard sanitize normalize mask redact round handle mark tag"""
)
_VIEWS = lex.table("page screen view list dashboard header report form grid table panel")
_HOW_LONG = re.compile(
    r" (?:(?:within|for) \d\S* (?:business )?(?:second|minute|hour|day|week|month|year)s?\b.*"
    r"|(?:at most |up to )?\d+ times\b.*)"
)
# With one of these in it, a phrase's plain negation would claim something else.
_UNNEGATABLE = re.compile(r"\b(?:only|no|not|never|but|if|rather|instead|regardless|even)\b|[—:;]")


def response(rule: Obligation, story: Story) -> Scene:
    agent = english.is_agent(rule.subject, rule.phrases[0])
    subject, phrases, negated = rule.subject, rule.phrases, rule.force == "must not"
    qualifiers: list[Condition] = []
    if not agent and not _own_event(subject):
        # "An empty page is shown" says what is shown, and not when.
        shown = english.first(subject) in ("a", "an") and _is_shown(phrases[0])
        qualifiers, subject = ([], subject) if shown else take_qualifier(subject)
        subject = english.with_article(subject)
    bounded, phrase = take_bounded(phrases[0])
    qualifiers, phrases = bounded + qualifiers, (phrase, *phrases[1:])
    conditions = [*qualifiers, *rule.conditions]
    trigger = next((each for each in rule.conditions if each.is_event), None)
    # What "is approved if" some things are so is approved when it is looked at, and not when one becomes so.
    judged = not agent and not qualifiers and len(conditions) > 1 and bool(_deed(subject, phrase))
    if not trigger and not story.step and not judged:
        trigger = next((each for each in rule.conditions if each.opener in ("when", "if")), None)
    if trigger:
        conditions[conditions.index(trigger)] = trigger._replace(opener="trigger")
    when = (
        trigger.clauses[0]
        if trigger
        else _own_event(subject) or _ahead_of(subject, phrases[-1]) or story.step
    )
    when = when or (f"the system handles {definite(one_of(subject))}" if judged else "")
    parts = english.split_clause(when)
    shows = verb_and_rest(phrase)[0] in lex.SHOWING
    if (
        not when
        and qualifiers
        and not (shows and agent)
        and (about := english.split_clause(qualifiers[0].clauses[0]))
    ):
        name = about.subject if bounded else definite(subject)
        when = says(name, "use the system") if english.is_person(name) else f"the system handles {name}"
    modal = re.search(r"\b(?:can|may)\b", rule.text)
    return Scene(
        when=when or _default_event(subject, phrases[0], agent),
        then=tuple(
            f"{subject} {modal[0]} {phrase}"
            if rule.force == "may" and modal
            else says(subject, phrase, negated=negated)
            for phrase in phrases
        ),
        otherwise="" if rule.force == "may" else _otherwise(subject, phrases[0], negated),
        conditions=tuple(conditions),
        guards=not negated and any(each.opener == "only if" for each in conditions),
        refuses=_refuses(phrases[0]) != negated if _refuses(phrases[0]) else negated and bool(conditions),
        actor=parts.subject if parts and _is_somebody(parts.subject) else story.doer,
        thing="" if agent or english.is_person(subject) else definite(subject),
        shortfall=() if rule.force != "must" else _shortfall(subject, phrases[0], agent),
        duties=tuple((subject, phrase) for phrase in phrases if rule.force == "must"),
        deed=_deed(subject, phrases[0]) if rule.force == "must" else (),
        untriggered=not when,
    )


def _is_shown(phrase: str) -> bool:
    verb, rest = verb_and_rest(phrase)
    return verb == "be" and english.base_of(english.first(rest), "ed") in lex.SHOWING


def _is_somebody(subject: str) -> bool:
    return english.is_person(subject) and english.first(subject) not in ("no", "nobody")


def _deed(subject: str, phrase: str) -> tuple[str, ...]:
    verb, rest = verb_and_rest(phrase)
    if verb == "be" and english.base_of(english.first(rest), "ed"):
        return definite(one_of(subject)), f"be {english.first(rest)}"
    short = shortened(phrase)
    acts = english.is_system(subject) and verb not in _STANDING | lex.STATIVE and not _refuses(phrase)
    return (subject, short) if acts and short != "do so" and not _UNNEGATABLE.search(phrase) else ()


def _refuses(phrase: str) -> bool:
    verb, rest = verb_and_rest(phrase)
    done = english.base_of(english.first(rest), "ed") if verb == "be" else verb
    signals = re.search(
        r"\b(?:error|rejection|HTTP [45]\d\d)\b|^return (?:an? )?[45]\d\d\b", english.core(rest)
    )
    status = re.match(r"(?:return|respond with|get) (?:an? |HTTP )?[45]\d\d\b", phrase)
    return done in lex.REFUSING | {"fail", "throw"} or bool(signals or status)


def _otherwise(subject: str, phrase: str, negated: bool) -> str:
    phrase = _HOW_LONG.sub("", phrase)
    if _UNNEGATABLE.search(phrase) or subject.startswith("only "):
        return ""
    if negated:
        return f"{subject} can {phrase}"
    subject = definite(subject) if english.first(subject) in ("all", "every", "each", "any") else subject
    return says(subject, f"have to {phrase}" if _sign_off(phrase) else phrase, negated=True)


def _sign_off(phrase: str) -> bool:
    found = re.fullmatch(r"be \w+ed by (.+)", phrase)
    return bool(found and english.is_person(english.undetermined(found[1])))


def _shortfall(subject: str, phrase: str, agent: bool) -> tuple[str, ...]:
    """What follows when the approval or the like that a rule requires is not there."""
    verb, rest = verb_and_rest(phrase)
    name = "the request" if agent or english.is_person(subject) else definite(one_of(subject))
    refused = says(name, "go ahead", negated=True)
    if _sign_off(phrase) and not agent:
        return says(name, phrase, negated=True), refused
    if verb == "be" and english.first(rest) in ("required", "mandatory") and not agent:
        return says(name, "be missing"), "the request does not go ahead"
    needed = english.core(rest)
    whole = needed and not rest[len(needed) :].startswith((",", " of ")) and " or " not in needed
    if (
        verb in ("require", "need")
        and whole
        and english.first(needed) not in lex.PREPOSITIONS | lex.RELATIVES
    ):
        counted = english.first(needed) in ("a", "an")
        needed = rest if rest[len(needed) :].startswith((" by ", " from ")) and not counted else needed
        return negation(f"there is {needed}") if counted else says(needed, "be missing"), refused
    return ()


def _own_event(subject: str) -> str:
    """The subject of "approving a payment settles it" is its own trigger."""
    action = english.from_gerund(subject)
    acts = english.first(verb_and_rest(action)[1]) in lex.DETERMINERS | lex.PRONOUNS | {"to"}
    return says(SOMEONE, action) if acts else ""


def _ahead_of(subject: str, phrase: str) -> str:
    """What is checked "before authorizing a payment" is checked when a payment is to be authorized."""
    action = english.from_gerund(phrase.partition(" before ")[2])
    whole = " " in action and english.first(verb_and_rest(action)[1]) not in lex.PRONOUNS
    return says(subject, f"be asked to {action}") if whole and english.is_system(subject) else ""


def _default_event(subject: str, phrase: str, agent: bool) -> str:
    subject = subject.removeprefix("only ")
    verb, rest = verb_and_rest(phrase)
    if english.singular_word(english.head(subject)) in _VIEWS:
        return says(SOMEONE, f"view {one_of(english.core(subject))}")
    if agent:
        return _request_to(subject, phrase)
    if english.first(subject) in lex.PRONOUNS | {"this", "that", "these"}:
        return says(SOMEONE, "use the system")
    if english.is_person(subject):
        passive = verb == "be" and english.base_of(english.first(rest), "ed") and "entitled" not in rest
        return says(
            one_of(english.core(subject)),
            f"be due to be {english.first(rest)}" if passive else "use the system",
        )
    return f"the system handles {one_of(subject if len(words(subject)) < 9 else english.core(subject))}"


def _request_to(subject: str, phrase: str) -> str:
    verb, rest = verb_and_rest(phrase)
    thing = english.with_complement(rest)
    linking = english.first(rest) in lex.PREPOSITIONS | lex.RELATIVES | lex.SUBORDINATORS | lex.PRONOUNS
    listed = rest[len(thing) :].startswith((",", ":")) or english.first(rest) in ("only", "exactly", "no")
    listed = listed or rest[:1].isdigit()
    plain = (
        thing and not linking and not listed and english.first(rest) not in lex.PARTICLES | lex.CONJUNCTIONS
    )
    if (
        not plain
        or verb in _STANDING | lex.STATIVE
        or english.split_clause(thing)
        or "," in phrase.split()[0]
    ):
        return says(SOMEONE, f"use {definite(subject)}")
    if verb in lex.SHOWING:
        return says(SOMEONE, f"ask for {english.with_article(thing)}")
    if verb in _HANDLING:
        return says(definite(subject), f"receive {one_of(thing)}")
    return says(definite(subject), f"be asked to {verb} {thing}")
