"""Takes a requirement apart into who, what and when, keeping its own words."""

import re
from collections.abc import Iterator
from typing import Literal, NamedTuple

from ruleward.generate.scenarios import english, tidy
from ruleward.generate.scenarios import lexicon as lex
from ruleward.generate.scenarios.conditions import Condition, take_leading, take_trailing
from ruleward.generate.scenarios.english import bare, from_gerund, words
from ruleward.generate.scenarios.paraphrase import as_exception, plainer
from ruleward.generate.scenarios.phrases import verb_phrases
from ruleward.readers.common.quantities import find_amounts

Force = Literal["must", "must not", "may"]
SOMEONE = "someone"
THE_SYSTEM = "the system"

_MODAL = re.compile(
    r"(?:(?P<may>may|can|could|might)|(?P<cannot>cannot)|must|shall|should|will|would|do|does)"
    r"(?: (?:also|always|still|then))?(?P<no> (?:not|never))? "
)
_MOST_CONDITIONS = 12  # a sentence with more is quoted
_PAST = ("was", "were", "did")
_DUTY = re.compile(r"(?:need|have|be required|be obliged|be expected) to ")
_LEAVE = re.compile(r"be (?P<only>only )?(?:able|allowed|permitted|entitled|authori[sz]ed) to (?=[a-z]+)")
_GRANT = re.compile(
    r"(?P<only>only )?(?:allow|permit|enable|authori[sz]e) (?P<who>.{1,120}?) to (?P<what>.+)"
)
_LET = re.compile(r"let (?P<who>(?:\S+ ){0,2}?\S+) (?P<what>.+)")
_BAN = re.compile(r"(?:prevent|prohibit|stop|block|bar|restrict) (?P<who>.{1,120}?) from (?P<what>.+)")
_DEMAND = re.compile(r"(?:require|force) (?P<who>.{1,120}?) to (?P<what>.+)")
_ENSURE = re.compile(r"(?:ensure|guarantee|enforce|require|validate|make sure) (?:that )?(?P<what>.+)")
_OFFERED = re.compile(r"be (?:only (?:available|possible)|(?:available|possible) only) (?P<what>.+)")
_CAP = re.compile(r"be (?:limited to|capped at|restricted to) (?:a maximum of )?(?P<what>.+)")
_LIMIT = re.compile(r"(?:limit|cap|restrict) (?P<who>.{1,80}?) (?:to|at) (?:a maximum of )?(?P<what>.+)")


class Obligation(NamedTuple):
    text: str
    subject: str = ""  # "" when the sentence cannot be taken apart, and has to be quoted
    force: Force = "must"
    phrases: tuple[str, ...] = ()  # verb phrases in their base form
    conditions: tuple[Condition, ...] = ()
    otherwise: str = ""  # the outcome that the text gives for when the rule is not met


def obligations(text: str) -> list[Obligation]:
    found: list[Obligation] = []
    for sentence in tidy.sentences(text):
        if found and english.first(sentence) == "otherwise":
            found[-1] = found[-1]._replace(otherwise=_consequence(sentence.partition(" ")[2], found[-1]))
        else:
            found += _read(sentence, found[-1].subject if found else "") or [Obligation(sentence)]
    return found or [Obligation(text)]


def _consequence(text: str, rule: Obligation) -> str:
    read = _read(text, rule.subject)
    if len(read) != 1 or read[0].conditions or read[0].force == "may" or len(read[0].phrases) > 1:
        return 'the outcome is "{}"'.format(text.replace('"', "'"))
    return english.says(read[0].subject, read[0].phrases[0], negated=read[0].force == "must not")


def _read(sentence: str, earlier: str) -> list[Obligation]:
    leading, main = take_leading(plainer(sentence))
    named = english.split_clause(leading[0].clauses[0]) if leading else None
    found: list[Obligation] = []
    for clause in _clauses(main):
        parts = _subject_and_predicate(clause, found[-1].subject if found else "")
        if not parts or sentence.endswith("?") or english.first(parts.predicate) in _PAST:
            return []
        meant = _referent(parts.subject, named.subject if named else earlier)
        subject, force, phrase = _unwrapped(*_with_force(meant, parts.predicate))
        trailing, phrase = take_trailing(as_exception(phrase) if force == "must not" else phrase)
        if trailing and phrase.startswith("only ") and trailing[0].opener in ("if", "when"):
            phrase, trailing = phrase[5:], [each._replace(opener="only if") for each in trailing]
        if not _is_predicate(phrase) or len(leading + trailing) > _MOST_CONDITIONS:
            return []
        about = english.verb_and_rest(phrase)[1] if english.is_agent(subject, phrase) else subject
        conditions = (*leading, *(_resolved(condition, about) for condition in trailing))
        rule = Obligation(
            sentence, subject, force, tuple(verb_phrases(phrase, negated=force == "must not")), conditions
        )
        # "... must reject it if it is late, and must say why": the second duty shares the first one's case.
        if found and (found[-1].subject, found[-1].force) == (subject, force) and not trailing:
            rule = found[-1]._replace(phrases=found.pop().phrases + rule.phrases)
        found.append(rule)
    return found


def _is_predicate(phrase: str) -> bool:
    verb, rest = english.verb_and_rest(phrase)
    worded = re.fullmatch(r"[a-z/-]+", verb) and not english.is_adverb(verb) and not rest.startswith("→")
    tokens = words(phrase)
    # "Max 3 retries, cards only" is a list, in which one noun looks like a verb.
    joined = (bare(tokens[at]) for at in english.joined_verbs(tokens, english.verb_index(tokens)))
    listed = any(english.is_plural_word(word) and not english.is_verb(word) for word in joined)
    return bool(worded and not listed and (rest or verb != "be"))


def _referent(subject: str, earlier: str) -> str:
    """What "it" or "they" stands for, if the phrase before it agrees in number."""
    nominal = earlier and english.first(earlier) not in lex.PRONOUNS | lex.PREPOSITIONS | {"there", "only"}
    person = nominal and english.is_person(earlier)
    if subject == "it" and nominal and not person and not english.is_plural(earlier):
        return english.definite(earlier)
    if subject == "they" and nominal and (person or english.is_plural(earlier)):
        return english.definite(earlier)
    return subject


def _resolved(condition: Condition, about: str) -> Condition:
    """A step cannot open with an "it" whose noun comes only in a later step."""
    clauses = []
    for clause in condition.clauses:
        pronoun, _, predicate = clause.partition(" ")
        name = _referent(pronoun, english.one_of(about) if pronoun == "it" else about) if about else pronoun
        if pronoun == "they" and name != pronoun:
            name = english.definite(english.one_of(name.removeprefix("the ")))
            clause = english.says(name, english.base_form(predicate))
        elif name != pronoun:
            clause = f"{name} {predicate}"
        clauses.append(clause)
    return condition._replace(clauses=tuple(clauses))


def _clauses(text: str) -> Iterator[str]:
    """Cuts at an "and" that a modal follows, with or without a subject of its own."""
    tokens, start = words(text), 0
    lower = [bare(word) for word in tokens]
    for at, word in enumerate(lower):
        before, after = lower[start:at], lower[at + 1 : at + 7]
        modal = next((n for n, each in enumerate(after) if each in lex.MODALS), None)
        if word not in ("and", "but") or modal is None or not english.split_clause(" ".join(before)):
            continue
        inside = lex.RELATIVES | lex.SUBORDINATORS
        if not (inside | {"and"}) & set(after[:modal]) and (modal == 0 or not inside & set(before)):
            yield " ".join(tokens[start:at]).rstrip(",")
            start = at + 1
    yield " ".join(tokens[start:])


def _subject_and_predicate(clause: str, previous: str) -> english.Parts | None:
    tokens = words(clause)
    lower = [bare(word) for word in tokens]
    strong = next((at for at, word in enumerate(lower) if word in ("must", "shall", "should")), None)
    if not tokens or lower[0] in lex.SUBORDINATORS or lower[0] == "there":
        return None
    if lower[0] in lex.MODALS:
        return english.Parts(previous or THE_SYSTEM, clause)
    if lower[:2] == ["ability", "to"]:
        return english.Parts(THE_SYSTEM, " ".join(["must", *tokens[2:]]))
    parts = english.split_clause(clause)
    if strong and not (parts and lex.RELATIVES & set(lower[len(words(parts.subject)) : strong])):
        parts = english.Parts(" ".join(tokens[:strong]), " ".join(tokens[strong:]))
    opener = lower[english.verb_index(tokens)]
    commands = english.is_verb(english.base_of(opener, "s") or opener) and len(tokens) > 1
    if commands and (not parts or _is_no_subject(parts.subject) or _may_be_a_noun(parts.predicate)):
        return english.Parts(THE_SYSTEM, clause)
    if not parts or _is_no_subject(parts.subject):
        return None
    return parts._replace(subject=THE_SYSTEM) if parts.subject.lower() == "system" else parts


def _may_be_a_noun(predicate: str) -> bool:
    """In "view benchmark results for each server", "results" only looks like the verb."""
    verb, rest = english.verb_and_rest(predicate)
    return english.base_of(verb, "s") in lex.NOUN_VERBS and english.first(rest) in lex.PREPOSITIONS | {""}


def _is_no_subject(phrase: str) -> bool:
    opener, second, *_ = [*map(bare, words(phrase)), "", ""]
    verb = english.base_of(opener, "s") or opener
    commands = verb in lex.VERBS or (english.is_verb(verb) and second in lex.DETERMINERS)
    return (
        commands
        or english.is_adverb(phrase)
        or not re.search(r"\w", phrase)
        or (opener in lex.PREPOSITIONS and english.bare(words(phrase)[-1]) in lex.PRONOUNS)
        or bool({"if", "when", "—", "→"} & set(words(phrase)))
        or phrase.endswith(":")
    )


def _with_force(subject: str, predicate: str) -> tuple[str, Force, str]:
    modal = _MODAL.match(predicate)
    phrase = predicate[modal.end() :] if modal else english.base_form(predicate)
    negated = bool(modal and (modal["no"] or modal["cannot"]))
    permits = bool(modal and modal["may"]) and not english.is_system(subject)
    if found := re.match(r"(be |have )?(?:not|never) ", phrase):
        phrase, negated = (found[1] or "") + phrase[found.end() :], True
    if (duty := _DUTY.match(phrase)) and not negated:
        phrase = phrase[duty.end() :]
    if (leave := _LEAVE.match(phrase)) and _is_infinitive(subject, phrase[leave.end() :]):
        phrase, permits = (leave["only"] or "") + phrase[leave.end() :], not english.is_system(subject)
    if english.first(subject) == "no" and " " in subject:
        subject = SOMEONE if subject == "no one" else english.one_of(subject)
        negated = True
    if subject == "nobody":
        subject, negated = SOMEONE, True
    return subject, "must not" if negated else "may" if permits else "must", phrase


def _unwrapped(subject: str, force: Force, phrase: str) -> tuple[str, Force, str]:
    """ "The system must allow admins to close a plan" says that admins may."""
    if force == "must" and (cap := _CAP.fullmatch(phrase)) and _is_amount(cap["what"]):
        if english.is_person(subject):
            return subject, "may", f"have up to {cap['what']}"
        counted = english.is_plural(subject) and not find_amounts(cap["what"])[0].unit
        name = f"the number of {english.undetermined(subject)}" if counted else subject
        return name, "must not", f"exceed {cap['what']}"
    if force == "must" and (offered := _OFFERED.fullmatch(phrase)):
        return subject, "may", f"be requested only {offered['what']}"
    if not english.is_agent(subject, phrase):
        return subject, force, phrase
    granted: Force = "must not" if force == "must not" else "may"
    if (grant := _GRANT.fullmatch(phrase)) and _is_infinitive(grant["who"], grant["what"]):
        return (grant["only"] or "") + grant["who"], granted, grant["what"]
    if (let := _let(phrase)) is not None:
        return let[0], granted, let[1]
    verb, rest = english.verb_and_rest(phrase)
    if verb in ("allow", "permit") and (action := from_gerund(rest)):
        return SOMEONE, granted, action
    if verb in ("allow", "permit") and force == "must not":
        return subject, "must", f"refuse {rest}"
    return _demanded(subject, phrase) if force == "must" else (subject, force, phrase)


def _demanded(subject: str, phrase: str) -> tuple[str, Force, str]:
    verb, rest = english.verb_and_rest(phrase)
    if (ban := _BAN.fullmatch(phrase)) and (action := from_gerund(ban["what"])):
        return ban["who"], "must not", action
    if verb in lex.REFUSING and (action := from_gerund(rest)):
        return SOMEONE, "must not", action
    if (demand := _DEMAND.fullmatch(phrase)) and _is_infinitive(demand["who"], demand["what"]):
        return demand["who"], "must", demand["what"]
    if (limit := _LIMIT.fullmatch(phrase)) and _is_amount(limit["what"]):
        return _unwrapped(limit["who"], "must", f"be limited to {limit['what']}")
    inner = _ENSURE.fullmatch(phrase)
    if inner and (verb == "ensure" or rest.startswith("that ")):
        parts = english.split_clause(inner["what"])
        if parts:
            return _with_force(*parts)
    return subject, "must", phrase


def _let(phrase: str) -> tuple[str, str] | None:
    tokens = words(phrase)
    for at in range(2, min(len(tokens), 6)) if _LET.match(phrase) else ():
        who = " ".join(tokens[1:at])
        if english.is_person(who) and english.is_verb(bare(tokens[at])):
            return who, " ".join(tokens[at:])
    return None


def _is_infinitive(who: str, what: str) -> bool:
    verb = english.verb_and_rest(what)[0]
    nominal = verb in lex.DETERMINERS or english.is_plural_word(verb) or not verb.isalpha()
    return not from_gerund(who) and (english.is_verb(verb) or (english.is_person(who) and not nominal))


def _is_amount(text: str) -> bool:
    return any(amount.start == 0 for amount in find_amounts(text))
