"""One obligation, staged: who does what, and what follows when the rule applies and when it does not."""

import re
from typing import NamedTuple

from ruleward.generate.scenarios import english, limits
from ruleward.generate.scenarios import lexicon as lex
from ruleward.generate.scenarios.conditions import Condition
from ruleward.readers.common.quantities import find_amounts
from ruleward.readers.common.quantity_words import CURRENCIES, KNOWN_UNITS

_GOING_IN = lex.table("log sign check opt")
_LINKED = lex.table("search apply pay register subscribe ask look vote respond reply")


class Scene(NamedTuple):
    when: str
    then: tuple[str, ...]  # the outcomes when the rule applies, one scenario each
    otherwise: str = ""  # the outcome when it does not; "" when nothing follows
    conditions: tuple[Condition, ...] = ()
    refuses: bool = False  # `then` is a refusal
    guards: bool = False  # `otherwise` is a refusal
    actor: str = ""
    thing: str = ""  # what is acted on
    sides: tuple[bool, ...] = ()  # the sides of a limit in the When that the rule speaks of: within, outside
    outsider: str = ""  # the When of someone or something that the rule leaves out
    exclusive: bool = False  # the rule says "only", so the outsider is refused
    shortfall: tuple[str, ...] = ()  # a Given and a Then for when something that is required is lacking
    duties: tuple[tuple[str, str], ...] = ()  # the subject and verb phrase of each outcome that is a duty
    deed: tuple[str, ...] = ()  # the subject and short verb phrase of what is done when all goes well
    untriggered: bool = False  # nothing says what sets the rule off


def as_settings(conditions: list[Condition]) -> list[Condition]:
    """Conditions that say where a rule applies, and nothing of what happens elsewhere."""
    return [condition._replace(opener="setting") for condition in conditions]


def shortened(phrase: str) -> str:
    """The verb and its object, for a Then that follows the whole phrase in a When."""
    tokens = english.words(phrase)
    at = english.verb_index(tokens)
    end = max([at, *english.joined_verbs(tokens, at)]) + 1
    if tokens[end:] and tokens[end] in lex.PARTICLES and not limits.starts_with_limit(" ".join(tokens[end:])):
        end += 1
    verb, rest = " ".join(tokens[at:end]), " ".join(tokens[end:])
    link, _, after = rest.partition(" ")
    if re.search(r"\b(?:without|free)\b", rest):  # the short form would drop what the rule is about
        return "do so"
    if not rest or (link == "in" and verb in _GOING_IN):
        return f"{verb} {link}".strip()
    if link in ("for", "to") and verb in _LINKED and after:
        verb, rest = f"{verb} {link}", after
    if limits.starts_with_limit(rest) and verb != "be":
        return _with_quantity(verb, rest)
    opener, thing = english.first(rest), english.core(rest)
    linking = opener in lex.PREPOSITIONS | lex.RELATIVES | lex.SUBORDINATORS or english.is_adverb(opener)
    if linking or verb == "be" or re.match(r",| of | and | or ", rest[len(thing) :]):
        return "do so"
    owned = opener in ("their", "its", "his", "her", "your", "another") or "'s" in thing
    return f"{verb} {english.definite(thing) if opener in lex.DETERMINERS and not owned else thing}"


def _with_quantity(verb: str, rest: str) -> str:
    unit = find_amounts(rest)[-1 if rest.startswith("between") else 0].unit
    if unit in CURRENCIES:
        return f"{verb} that amount"
    counted = unit and unit not in KNOWN_UNITS | {"time"} and " " not in unit
    return f"{verb} that many {english.with_s(unit)}" if counted else "do so"
