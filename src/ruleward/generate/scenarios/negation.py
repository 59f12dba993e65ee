"""The opposite of a clause."""

import re
from itertools import pairwise

from ruleward.generate.scenarios import english
from ruleward.generate.scenarios import lexicon as lex


def negation(clause: str) -> str:
    """The clause's opposite, in a frame that quotes it where moving one "not" could change its meaning."""
    parts = english.split_clause(clause)
    tokens = [english.bare(word) for word in english.words(clause)]
    if parts and tokens[0] == "no":
        noun = english.undetermined(parts.subject)
        return f"{_some(noun)} {parts.predicate}"
    if parts and tokens[0] in ("all", "every"):
        return f"not {clause}"
    if parts and tokens[0] == "any" and "not" not in tokens:
        return f"no {english.undetermined(clause)}"
    if parts and (alone := re.fullmatch(r"(contains?|includes?|consists? of) only (.+)", parts.predicate)):
        return f"{parts.subject} {alone[1]} something other than {alone[2]}"
    compound = any(
        one in lex.CONJUNCTIONS
        and (two in lex.AUXILIARIES | {"not"} or english.base_of(two, "s") or two in lex.VERBS)
        for one, two in pairwise(tokens)
    )
    if not parts or compound or {"never", "some", "only", "neither", "if"} & set(tokens):
        return f"it is not the case that {clause}"
    return _negated(parts) or f"it is not the case that {clause}"


def _negated(parts: english.Parts) -> str | None:
    subject, (verb, _, rest) = parts.subject, parts.predicate.partition(" ")
    following, _, tail = rest.partition(" ")
    if verb in lex.BE and rest in lex.OPPOSITES:
        return f"{subject} {verb} {lex.OPPOSITES[rest]}"
    if verb in lex.BE and (side := re.fullmatch(r"on or (before|after) (.+)", rest)):
        return f"{subject} {verb} {'after' if side[1] == 'before' else 'before'} {side[2]}"
    if filled := re.fullmatch(
        r"(.*\b(?:is|are|has|have) )(an? )?non-((?:blank|empty)(?: \w+)?)", " ".join(parts)
    ):
        return filled[1] + (english.indefinite(filled[3]) if filled[2] else filled[3])
    if subject == "there" and following not in ("no", "not"):
        return f"there {verb} no {english.undetermined(rest)}"
    if verb == "cannot":
        return f"{subject} can {rest}"
    if following == "not" and tail:
        tail = tail.removeprefix("yet ").replace(" any ", " ", 1)
        return english.says(subject, tail) if verb in ("do", "does") else f"{subject} {verb} {tail}"
    if following == "no" and tail:
        other = f"still {tail[7:]}" if tail.startswith("longer ") else _some(tail)
        return f"{subject} {verb} {other}"
    perfect = verb in ("has", "have") and (english.is_adverb(following) or english.base_of(following, "ed"))
    if verb in lex.BE or verb in lex.MODALS or (perfect and not english.is_plural_word(english.first(tail))):
        return f"{subject} {verb} not {rest}".replace(" can not ", " cannot ").strip()
    if english.is_adverb(verb) or verb == "did":
        return None
    helper = "does" if verb == "has" or english.base_of(verb, "s") else "do"
    return f"{subject} {helper} not {english.base_form(parts.predicate)}"


def _some(noun: str) -> str:
    return (
        noun if english.is_plural(noun) or english.head(noun) in lex.MASS_NOUNS else english.indefinite(noun)
    )
