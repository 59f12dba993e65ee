"""Conditions that hide in a noun phrase: "orders over 50 EUR" is "the order", if it is over 50 EUR."""

import re

from ruleward.generate.scenarios import english, limits
from ruleward.generate.scenarios import lexicon as lex
from ruleward.generate.scenarios.conditions import Condition
from ruleward.generate.scenarios.english import definite, one_of, says, words
from ruleward.readers.common.quantities import find_thresholds

_ATTACHING = ("for", "from", "to", "on", "of", "by", "against", "with")
_TIMING = ("before", "after", "within", "outside", "during")
_LONGEST = 60  # words


def take_qualifier(phrase: str) -> tuple[list[Condition], str]:
    """The condition, and the phrase without it. With none, the phrase is as it was."""
    noun = english.core(phrase)
    rest = phrase[len(noun) :].lstrip()
    joined = lex.CONJUNCTIONS & set(words(noun)) or english.first(noun) in lex.PRONOUNS | {"only"}
    if joined or not noun or ", " in rest or rest.startswith(",") or len(words(phrase)) > _LONGEST:
        return [], phrase
    state, _, thing = english.undetermined(noun).partition(" ")
    if not rest and thing and state.lower() in lex.STATES:
        name = definite(one_of(thing))
        return [Condition("if", (says(name, f"be {state}"),))], name
    name, (opener, _, tail) = definite(one_of(noun)), rest.partition(" ")
    if opener == "whose" and english.split_clause(tail):
        return [Condition("if", (f"{name}'s {tail}",))], name
    predicate = _said_of_it(opener, tail)
    if predicate and not {"if", "when", "unless"} & set(words(rest)):
        return [Condition("if", (says(name, predicate),))], name
    found, inner = take_qualifier(tail) if opener in _ATTACHING else ([], tail)
    return (found, f"{one_of(noun)} {opener} {inner}") if found else ([], phrase)


def take_from_object(phrase: str) -> tuple[list[Condition], str]:
    """The same for the object of a verb phrase, where nothing follows that object."""
    verb, _, thing = phrase.partition(" ")
    if english.first(thing) in lex.PREPOSITIONS or limits.starts_with_limit(thing) or english.is_adverb(verb):
        return [], phrase
    found, name = take_qualifier(thing)
    return (found, f"{verb} {name}") if found else ([], phrase)


def take_bounded(phrase: str) -> tuple[list[Condition], str]:
    """A class of things with a limit, anywhere in a verb phrase: "flag transfers over 500 EUR for review"."""
    found = [each for each in find_thresholds(phrase, "action") if each.text in phrase]
    if len({each.text for each in found}) != 1:
        return _take_state(phrase)
    before, _, after = phrase.partition(found[0].text)
    tokens = words(before)
    starts = [at + 1 for at, word in enumerate(tokens[:-1]) if word in _ATTACHING] or [1]
    thing = " ".join(tokens[starts[-1] :])
    generic = english.is_plural(thing) or english.first(thing) in ("any", "every", "each")
    ends = english.first(after.strip()) in ("", "for", "as", "to", "with")
    if (
        not thing
        or not ends
        or not (generic or english.first(found[0].text) in ("over", "above", "exceeding"))
    ):
        return [], phrase
    conditions, name = take_qualifier(f"{thing} {found[0].text}")
    return (conditions, f"{' '.join(tokens[: starts[-1]])} {name}{after}") if conditions else ([], phrase)


def _take_state(phrase: str) -> tuple[list[Condition], str]:
    thing = english.verb_and_rest(phrase)[1]
    found, name = (
        take_qualifier(thing) if english.core(thing) == thing and english.is_plural(thing) else ([], "")
    )
    return (found, phrase.removesuffix(thing) + name) if found else ([], phrase)


def _said_of_it(opener: str, tail: str) -> str:
    """The verb phrase that says of a thing what these words after its name do."""
    if opener in ("that", "which", "who") and tail:
        phrase = english.base_form(tail)
        verb = english.verb_and_rest(phrase)[0]
        return phrase if english.is_verb(verb) and (verb != "do" or re.match(r"do not \w", phrase)) else ""
    if opener in ("exceeding", "containing", "lacking"):
        return f"{english.base_of(opener, 'ing')} {tail}"
    if opener in ("with", "of") and limits.starts_with_limit(tail):
        return f"{'have' if opener == 'with' else 'be'} {tail}"
    if opener == "with" and english.first(english.undetermined(tail)) in lex.STATES:
        return f"have {tail}"
    if opener == "without" and english.first(tail) in lex.ARTICLES and english.core(tail) == tail:
        return f"have no {english.undetermined(tail)}"
    whole = f"{opener} {tail}"
    if english.base_of(opener, "ed") and (limits.starts_with_limit(tail) or english.first(tail) in _TIMING):
        return f"be {whole}"
    if re.match(
        r"(?:(?:greater|higher|larger|lower|less|smaller) than|above|below) (?:the|its|their) ", whole
    ):
        return f"be {whole}"
    return (
        f"be {whole}" if opener not in ("within", "after", "in") and limits.starts_with_limit(whole) else ""
    )
