"""Scenes in which someone tries something, and is let through or turned away."""

import re
from collections.abc import Iterator

from ruleward.generate.scenarios import english, limits
from ruleward.generate.scenarios import lexicon as lex
from ruleward.generate.scenarios.conditions import Condition
from ruleward.generate.scenarios.english import definite, one_of, says, verb_and_rest, words
from ruleward.generate.scenarios.qualifiers import take_from_object, take_qualifier
from ruleward.generate.scenarios.scene import Scene, as_settings, shortened
from ruleward.generate.scenarios.sentence import SOMEONE, Obligation
from ruleward.generate.scenarios.story import Story
from ruleward.generate.scenarios.terms import stems
from ruleward.readers.common.quantities import find_amounts, find_thresholds

# Things that one attempts; other things one submits.
_DEEDS = lex.table(
    """withdrawal transfer payment purchase refund login sign-in checkout deposit change update edit overwrite
    upload download booking hold write removal renewal approval reversal transaction access assignment"""
)
_ADMITTING = lex.table("allow permit support accept")
_MOVES = {"request": "make", "attempt": "make", "call": "make", "access": "request"}
# One thing alone cannot undergo these.
_JOINING = lex.table("combine merge stack mix")
_MANNER = re.compile(
    r" with (?:an? |the )?(?:\S+ ){0,3}?(?:error|message|status|code|HTTP|\d{3})\b.*|, \w+ing .*"
)
_ELSEWHERE = {
    "before": "after",
    "after": "before",
    "during": "outside",
    "within": "outside",
    "with": "without",
}


def screening(rule: Obligation, story: Story) -> Scene | None:
    """The system rejects or accepts something: "must reject a withdrawal when ..."."""
    verb, thing = verb_and_rest(rule.phrases[0])
    only = "only" in words(rule.phrases[0])[:2]
    thing = thing.removeprefix("only ")
    noun = english.singular_word(english.head(thing))
    deed = (
        noun in _DEEDS
        or (noun.endswith(("tion", "sion")) and noun != "condition")
        or verb in ("prohibit", "forbid")
    )
    if verb not in lex.REFUSING | {"accept"} or not thing or (verb in ("block", "prevent") and not deed):
        return None
    if english.first(thing) in lex.PRONOUNS | lex.PREPOSITIONS | lex.CONJUNCTIONS | {"either"} or any(
        map(_is_deed, rule.conditions)
    ):
        return None
    if limits.starts_with_limit(thing):
        return None
    manner = _MANNER.search(thing)
    qualifiers, thing = take_qualifier(thing[: manner.start()] if manner else thing)
    actor = story.doer or SOMEONE
    move = _MOVES.get(noun, "attempt" if deed else "submit")
    name, negated = definite(one_of(thing)), rule.force == "must not"
    refuses = (verb != "accept") != negated
    then = says(rule.subject, f"{verb} {name}{manner[0] if manner else ''}", negated=negated)
    bounded = only or any(limits.points(clause) for each in qualifiers for clause in each.clauses)
    if english.are_names(thing):
        thing = thing.replace(" and ", " or ")
    other = thing if english.are_names(thing) else english.indefinite(english.undetermined(name))
    return Scene(
        when=says(name, "make a request")
        if english.is_person(name)
        else says(actor, f"{move} {one_of(thing)}"),
        then=(then, *(says(rule.subject, phrase, negated=negated) for phrase in rule.phrases[1:])),
        otherwise=says(rule.subject, f"{verb} {name}", negated=not negated),
        conditions=(*(qualifiers if refuses or bounded else as_settings(qualifiers)), *rule.conditions),
        refuses=refuses,
        guards=not refuses,
        actor=actor,
        thing=name,
        sides=(True, False),
        outsider=says(actor, f"{move} something other than {other}") if only and " " in other[3:] else "",
        exclusive=only,
    )


def capped(rule: Obligation) -> Scene | None:
    """The system goes only so far: "must not refund more than the total", "must allow up to 5 guests"."""
    phrase, (verb, rest) = rule.phrases[0], verb_and_rest(rule.phrases[0])
    refused, accepted = (says(rule.subject, f"{each} the request") for each in ("refuse", "accept"))
    ceilings = [each for each in find_thresholds(rest, "action") if each.comparison in ("<", "<=")]
    if len(rule.phrases) > 1:
        return None
    if rule.force == "must" and verb in _ADMITTING and ceilings and limits.starts_with_limit(rest):
        when, where = says(SOMEONE, f"ask for {rest}"), tuple(as_settings(list(rule.conditions)))
        return Scene(when, (accepted,), refused, where, guards=True, actor=SOMEONE, sides=(True, False))
    when = says(rule.subject, f"be asked to {phrase}")
    if rule.force == "must not" and limits.points(when):
        return Scene(when, (refused,), accepted, rule.conditions, refuses=True, sides=(True, False))
    return None


def attempts(rule: Obligation, story: Story) -> Iterator[Scene]:
    """One scene for each role and verb of "admins and judges may edit or delete a result"."""
    only, roles = "only " * rule.subject.startswith("only "), _roles(rule.subject.removeprefix("only "))
    for at, phrase in enumerate(each for whole in rule.phrases for each in _each_verb(whole)):
        for role in roles:
            scene = _attempt(rule._replace(subject=only + role), phrase, story)
            if roles[1:] and scene.outsider.startswith("someone other"):
                anyone = " or ".join(map(one_of, roles))
                outsider = scene.outsider.replace(one_of(role), anyone, 1)
                scene = scene._replace(outsider=outsider if role == roles[0] else "")
            yield scene if not at or scene.exclusive else scene._replace(outsider="")


def _attempt(rule: Obligation, phrase: str, story: Story) -> Scene:
    """Someone tries what the rule permits or forbids."""
    only_subject, forbids = rule.subject.startswith("only "), rule.force == "must not"
    qualifiers, subject = take_qualifier(rule.subject.removeprefix("only "))
    counted = only_subject and any(amount.start == 0 for amount in find_amounts(subject))
    only_subject = only_subject and not counted
    verb, rest = verb_and_rest(phrase)
    done, tail = verb_and_rest(rest) if verb == "be" else ("", "")
    if deed := english.base_of(done, "ed"):
        instance = subject if deed in _JOINING and not tail else one_of(subject)
        tried = f"at most {subject}" if counted else instance
        actor, action = _active(deed, tried, tail, "only" in words(phrase)[:3], story)
        thing = "it" if counted else definite(instance)
        allowed, refused = _done_or_not(thing, done, tail)
        chosen, achieved = actor not in (SOMEONE, story.doer), (thing, f"be {done}")
    else:
        more, action = take_from_object(phrase) if forbids else ([], phrase)
        action = action if english.is_person(subject) else action.replace(" their ", " its ")
        actor, qualifiers, short = one_of(subject), qualifiers + more, shortened(_without_only(action))
        thing = short[short.find(" the ") + 1 :] if " the " in short else ""
        allowed, refused = _allowed_or_not(actor, short)
        # A ban on "two pets with the same name" is no ban on two pets.
        if short != _without_only(action) and not re.search(r" (?:the|that) ", short):
            refused = _allowed_or_not(actor, "do so")[1]
        chosen, achieved = only_subject or "only" not in words(phrase), (definite(actor), short)
    only, plain = only_subject or "only" in words(phrase), _without_only(action)
    outsider = _other_person(actor, plain) if chosen else _other_action(actor, action)
    if deed and only_subject:
        other = f"something other than {one_of(subject)}"
        outsider = says(actor, f"try to {plain.replace(one_of(subject), other, 1)}")
    # "May approve refunds over 200 EUR" says nothing against smaller ones.
    open_below = not forbids and any(each.comparison == ">" for each in find_thresholds(plain, "action"))
    # "Must be able to publish in under a minute" promises speed, and refuses no one who is slower.
    promised = " able to " in rule.text and bool(re.search(r" in (?:under|less|at most|≤|<)", plain))
    return Scene(
        when=says(actor, f"try to {plain}"),
        then=(refused if forbids else allowed,),
        otherwise=allowed if forbids else refused,
        conditions=(
            *(qualifiers if only_subject or forbids else as_settings(qualifiers)),
            *(each if forbids else _as_leave(each) for each in rule.conditions),
        ),
        refuses=forbids,
        guards=not forbids,
        actor=actor,
        thing=thing,
        sides=() if promised else (True,) if open_below else (True, False),
        outsider="" if forbids or (only_subject and qualifiers) else outsider,
        exclusive=only,
        deed=() if forbids or {"do so", "it", SOMEONE} & set(achieved) else achieved,
    )


def _roles(subject: str) -> list[str]:
    roles = re.split(r",? (?:and|or) |, ", subject)
    plain = all(english.is_person(role) and english.core(role) == role for role in roles)
    # In "registered users or admins" the adjective may or may not be the admins' too.
    shares = len(words(english.undetermined(roles[0]))) > 1 and roles[0].split()[-2].islower()
    return roles if plain and not (shares and english.first(roles[-1]) not in lex.ARTICLES) else [subject]


def _each_verb(phrase: str) -> list[str]:
    tokens = words(phrase)
    places = [0, *english.joined_verbs(tokens, 0)]
    verbs, rest = [english.bare(tokens[at]) for at in places], tokens[places[-1] + 1 :]
    if (
        not all(map(english.is_verb, verbs))
        or english.first(" ".join(rest)) in lex.PREPOSITIONS | lex.PARTICLES
    ):
        return [phrase]
    return [" ".join([verb, *rest]) for verb in verbs]


def _as_leave(condition: Condition) -> Condition:
    """That one may download a receipt when one needs it does not forbid doing so at other times."""
    occasion = condition.opener == "when" and condition.is_event and not limits.points(condition.clauses[0])
    return as_settings([condition])[0] if occasion else condition


def _is_deed(condition: Condition) -> bool:
    parts = english.split_clause(condition.clauses[0])
    return bool(condition.is_event and parts and english.is_person(parts.subject))


def _done_or_not(thing: str, done: str, tail: str) -> tuple[str, str]:
    if (
        english.first(thing) in lex.PRONOUNS
        or done == "requested"
        or english.is_participle(english.first(tail))
    ):
        return _allowed_or_not(SOMEONE, "")
    particle = f" {english.first(tail)}" if english.first(tail) in lex.PARTICLES - {"up"} else ""
    return says(thing, f"be {done}{particle}"), says(thing, f"be {done}{particle}", negated=True)


def _allowed_or_not(actor: str, action: str) -> tuple[str, str]:
    if actor in (SOMEONE, "anyone", "everyone"):
        return "the attempt is allowed", "the attempt is refused"
    name = "that person" if " or " in english.core(actor) else definite(actor)
    return says(name, f"be allowed to {action}"), says(name, f"be allowed to {action}", negated=True)


def _active(verb: str, thing: str, tail: str, only: bool, story: Story) -> tuple[str, str]:
    """From "be held by a researcher": a researcher, and "hold the book"."""
    agent = re.search(r"(?:^| )(?:only )?by (?:only )?(.+)", tail)
    if agent and english.is_person(agent[1]) and english.core(agent[1]) == agent[1]:
        return one_of(agent[1]), f"{verb} {thing} {tail[: agent.start()]}".strip()
    particle, _, after = tail.partition(" ")
    if particle in lex.PARTICLES and not limits.starts_with_limit(tail):
        verb, tail = f"{verb} {particle}", after
    if only and "only" not in words(tail) and tail:
        tail = f"only {tail}"
    actor = story.doer if stems(verb) & stems(story.action) else ""
    return actor or SOMEONE, f"{verb} {thing} {tail}".strip()


def _without_only(phrase: str) -> str:
    return " ".join(word for word in words(phrase) if word != "only")


def _other_person(actor: str, action: str) -> str:
    general = actor in lex.PRONOUNS or english.undetermined(actor) in ("user", "person")
    return "" if general else f"someone other than {actor} tries to {action}"


def _other_action(actor: str, action: str) -> str:
    """What an "only" in the action rules out."""
    before, found, after = f" {action}".partition(" only ")
    if not before:  # in "only view their own keys" the word belongs to what follows the verb
        verb, _, after = after.partition(" ")
        before = f" {verb}"
    opener, _, rest = after.partition(" ")
    if found and (times := next((word for word in words(after) if word in ("once", "twice")), "")):
        return says(actor, f"try to {_without_only(action).replace(f' {times}', f' more than {times}', 1)}")
    if not rest or limits.points(says(actor, f"try to {_without_only(action)}")):
        return ""
    if opener in _ELSEWHERE:
        other = f"{_ELSEWHERE[opener]} {rest}"
    elif opener in ("for", "to", "from", "by", "on", "in"):
        other = f"{opener} {'anyone' if english.is_person(rest) else 'anything'} other than {rest}"
    else:
        other = f"{'' if opener in lex.PREPOSITIONS | lex.SUBORDINATORS else 'anything '}other than {after}"
    return says(actor, f"try to{before} {other}")
