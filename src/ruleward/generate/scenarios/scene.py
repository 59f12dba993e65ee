"""Stages one obligation: who does what, and what follows when the rule applies and when it does not."""

import re
from typing import NamedTuple

from ruleward.generate.scenarios import english, fields, limits
from ruleward.generate.scenarios import lexicon as lex
from ruleward.generate.scenarios.conditions import STATIVE, Condition, take_qualifier
from ruleward.generate.scenarios.english import definite, one_of, says, verb_and_rest, words
from ruleward.generate.scenarios.sentence import SOMEONE, THE_SYSTEM, Obligation, from_gerund
from ruleward.generate.scenarios.story import Story
from ruleward.generate.scenarios.terms import stems

REFUSING = lex.table("reject refuse decline deny disallow prevent prohibit forbid block")
SHOWING = lex.table(
    "display show list provide return expose present render offer surface calculate compute generate export"
)
# What a system does all the time, with nothing to set it off.
_STANDING = lex.table(
    "support use maintain keep retain treat enforce implement comply run operate track follow"
)
# What happens to a person, and is not done by them.
_UNDERGOING = lex.table("see receive get earn lose retain keep remain gain")
_ACTIONS = lex.table(
    """withdrawal transfer payment purchase refund login sign-in checkout deposit change update edit overwrite
    upload download booking hold write removal renewal approval reversal transaction access entry"""
)


class Scene(NamedTuple):
    when: str
    then: tuple[str, ...]  # the outcomes when the rule applies, one scenario each
    otherwise: str = ""  # the outcome when it does not
    conditions: tuple[Condition, ...] = ()
    refuses: bool = False  # `then` is a refusal
    guards: bool = False  # `otherwise` is a refusal
    actor: str = ""
    thing: str = ""  # what is acted on
    outsider: str = ""  # the When of someone or something that the rule leaves out
    exclusive: bool = False  # the rule says "only", so the outsider is refused
    duties: tuple[tuple[str, str], ...] = ()  # the subject and verb phrase of each outcome that is a duty
    untriggered: bool = False  # nothing says what sets the rule off


def stage(rule: Obligation, story: Story) -> list[Scene]:
    if not rule.subject:
        quoted = rule.text.replace('"', "'")
        when = _story_step(story) or "the rule applies"
        return [Scene(when, (f'this holds: "{quoted}"',), actor=_doer(story), untriggered=not story.action)]
    verb, rest = verb_and_rest(rule.phrases[0])
    if english.is_system(rule.subject) and not rule.subject.startswith("only "):
        return [_screening(rule, story) or _response(rule, story)]
    done = english.base_of(verb_and_rest(rest)[0], "ed") if verb == "be" else None
    person = english.is_person(rule.subject.removeprefix("only "))
    if done in REFUSING and rule.force == "must" and not person:
        passive = rule._replace(subject=THE_SYSTEM, phrases=(f"{done} {rule.subject}",))
        if len(rule.phrases) == 1 and " " not in rest and (scene := _screening(passive, story)):
            return [scene]
    restricted = person and (rule.subject.startswith("only ") or verb not in STATIVE | _UNDERGOING)
    if rule.force == "may" or (rule.force == "must not" and (restricted or _is_deed(done, rule))):
        return [_attempt(rule, phrase, story) for phrase in rule.phrases]
    if not done and _is_constraint(rule, person, story):
        return [_constraint(rule, person, story)]
    return [_response(rule, story)]


def shortened(phrase: str) -> str:
    """The verb and its object, for a Then that follows the whole phrase in a When."""
    tokens = words(phrase)
    at = english.verb_index(tokens)
    end = max([at, *english.joined_verbs(tokens, at)]) + 1
    end += (
        end < len(tokens)
        and tokens[end] in lex.PARTICLES
        and not limits.starts_with_limit(_from(tokens, end))
    )
    verb, rest = " ".join(tokens[at:end]), _from(tokens, end)
    if not rest:
        return verb
    opener, thing = english.first(rest), english.core(rest)
    simple = opener not in lex.PREPOSITIONS | lex.RELATIVES | lex.SUBORDINATORS and not english.is_adverb(
        opener
    )
    tail = rest[len(thing) :]
    if not simple or verb == "be" or limits.starts_with_limit(rest) or re.match(r",| of | and | or ", tail):
        return "do so"
    owned = opener in ("their", "its", "his", "her", "another") or "'s" in thing or not thing[:1].isalpha()
    return f"{verb} {thing if owned or opener not in lex.DETERMINERS else definite(thing)}"


def _from(tokens: list[str], start: int) -> str:
    return " ".join(tokens[start:])


def _story_step(story: Story) -> str:
    return says(definite(story.role), story.action) if story.action else ""


def _doer(story: Story) -> str:
    return definite(story.role) if story.action else ""


def _is_deed(verb: str | None, rule: Obligation) -> bool:
    """ "cannot be approved" forbids someone's deed; "is never stored" describes the system."""
    internal = lex.table(
        "store log persist expose send display show lose include use return load cache reveal"
    )
    return (
        bool(verb)
        and verb not in internal
        and bool(re.search(r"\b(?:can|cannot|may|must|shall)\b", rule.text))
    )


def _is_constraint(rule: Obligation, person: bool, story: Story) -> bool:
    """Whether the rule says what someone has to bring, and not what the system has to give."""
    verb = verb_and_rest(rule.phrases[0])[0]
    if person:
        return verb not in _UNDERGOING and bool(re.search(r"\b(?:must|shall|should|to)\b", rule.text))
    if verb not in STATIVE | {"go", "fall", "drop"} or from_gerund(rule.subject):
        return False
    if re.search(r"\b(?:response|latency|uptime|log|audit|report|result|message|event)s?\b", rule.subject):
        return False
    bounded = any(limits.points(says(rule.subject, phrase)) for phrase in rule.phrases)
    checked = re.search(
        r"\b(?:valid|unique|required|mandatory|positive|empty|non-empty|expired)\b", rule.text
    )
    return bool(
        bounded or checked or fields.pattern_of(rule.subject) or stems(rule.subject) & stems(story.action)
    )


def _screening(rule: Obligation, story: Story) -> Scene | None:
    """The system turns something away, or lets it in."""
    verb, thing = verb_and_rest(rule.phrases[0])
    only = thing.startswith("only ") or rule.phrases[0].startswith("only ")
    thing = thing.removeprefix("only ")
    noun = english.singular_word(english.head(thing))
    deed = noun in _ACTIONS or noun.endswith(("tion", "sion")) or verb in ("prevent", "prohibit", "forbid")
    opener = english.first(thing)
    if verb not in REFUSING | {"accept"} or not thing or opener in lex.PRONOUNS | lex.PREPOSITIONS:
        return None
    if (verb == "block" and not deed) or any(each.is_event and _by_person(each) for each in rule.conditions):
        return None
    manner = re.search(
        r" with (?:an? |the )?(?:\S+ ){0,3}?(?:error|message|status|code|HTTP)\b.*|, \w+ing .*", thing
    )
    qualifiers, thing = take_qualifier(thing[: manner.start()] if manner else thing)
    actor = _doer(story) or SOMEONE
    move = "make" if noun in ("request", "attempt", "call") else "attempt" if deed else "submit"
    name, negated = definite(one_of(thing)), rule.force == "must not"
    refuses = (verb != "accept") != negated
    then = says(rule.subject, f"{verb} {name}{manner[0] if manner else ''}", negated=negated)
    more = tuple(says(rule.subject, phrase, negated=negated) for phrase in rule.phrases[1:])
    bounded = only or any(limits.points(clause) for each in qualifiers for clause in each.clauses)
    return Scene(
        when=says(actor, f"{move} {one_of(thing)}"),
        then=(then, *more),
        otherwise=says(rule.subject, f"{verb} {name}", negated=not negated),
        conditions=(*(qualifiers if refuses or bounded else map(_as_setting, qualifiers)), *rule.conditions),
        refuses=refuses,
        guards=not refuses,
        actor=actor,
        thing=name,
    )


def _as_setting(condition: Condition) -> Condition:
    return condition._replace(opener="setting")


def _by_person(condition: Condition) -> bool:
    parts = english.split_clause(condition.clauses[0])
    return bool(parts and english.is_person(parts.subject))


def _attempt(rule: Obligation, phrase: str, story: Story) -> Scene:
    """Someone tries what the rule permits or forbids."""
    only_subject = rule.subject.startswith("only ")
    subject = rule.subject.removeprefix("only ")
    qualifiers, subject = take_qualifier(subject)
    verb, rest = verb_and_rest(phrase)
    done, tail = verb_and_rest(rest) if verb == "be" else ("", "")
    deed = english.base_of(done, "ed")
    only = only_subject or "only" in words(phrase)
    if deed:
        actor, action = _active(deed, one_of(subject), tail, "only" in words(phrase)[:3], story)
        thing = definite(one_of(subject))
        particle = f" {english.first(tail)}" if english.first(tail) in lex.PARTICLES - {"up"} else ""
        allowed, refused = (says(thing, f"be {done}{particle}", negated=no) for no in (False, True))
    elif english.is_person(subject):
        actor, action = one_of(subject), phrase
        more, action = _object_qualifier(action) if rule.force == "must not" else ([], action)
        qualifiers += more
        thing = definite(verb_and_rest(action)[1]) if shortened(action).count(" the ") else ""
        short = shortened(_without_only(action))
        allowed, refused = (says(_again(actor), f"be allowed to {short}", negated=no) for no in (False, True))
        if actor == SOMEONE:
            allowed, refused = "the attempt is allowed", "the attempt is refused"
    else:
        return _response(rule._replace(phrases=(phrase,)), story)
    plain, forbids = _without_only(action), rule.force == "must not"
    by_actor = (only_subject and not deed) or (deed and actor != SOMEONE and actor != _doer(story))
    outsider = _outsider(actor, action, by_actor=bool(by_actor) or not only)
    if deed and only_subject and not qualifiers:
        outsider = says(
            actor, f"try to {plain.replace(one_of(subject), f'anything other than {one_of(subject)}', 1)}"
        )
    return Scene(
        when=says(actor, f"try to {plain}"),
        then=(refused if forbids else allowed,),
        otherwise=allowed if forbids else refused,
        conditions=(*(qualifiers if only or forbids else map(_as_setting, qualifiers)), *rule.conditions),
        refuses=forbids,
        guards=not forbids,
        actor=actor,
        thing=thing,
        outsider="" if forbids or (only_subject and qualifiers) else outsider,
        exclusive=only,
    )


def _again(actor: str) -> str:
    return "that person" if " or " in english.core(actor) else definite(actor)


def _active(verb: str, thing: str, tail: str, only: bool, story: Story) -> tuple[str, str]:
    """ "be held by a researcher" becomes a researcher, and "hold the book"."""
    agent = re.search(r"(?:^| )(?:only )?by (?:only )?(.+)", tail)
    if agent and english.is_person(agent[1]) and english.core(agent[1]) == agent[1]:
        return one_of(agent[1]), f"{verb} {thing} {tail[: agent.start()]}".strip()
    particle, _, after = tail.partition(" ")
    if particle in lex.PARTICLES and not limits.starts_with_limit(tail):
        verb, tail = f"{verb} {particle}", after
    if only and "only" not in words(tail) and tail:
        tail = f"only {tail}"
    actor = _doer(story) if stems(verb) & stems(story.action) else ""
    return actor or SOMEONE, f"{verb} {thing} {tail}".strip()


def _object_qualifier(phrase: str) -> tuple[list[Condition], str]:
    verb, _, thing = phrase.partition(" ")
    if english.first(thing) in lex.PREPOSITIONS or limits.starts_with_limit(thing):
        return [], phrase
    found, name = take_qualifier(thing)
    return found, f"{verb} {name}"


def _without_only(phrase: str) -> str:
    return " ".join(word for word in words(phrase) if word != "only")


def _outsider(actor: str, action: str, *, by_actor: bool) -> str:
    plain = _without_only(action)
    if by_actor:
        general = actor == SOMEONE or english.undetermined(actor) in ("user", "person")
        return "" if general else f"someone other than {actor} tries to {plain}"
    before, _, after = action.partition("only ")
    if not before:  # "only view their own keys": the word belongs to what follows the verb
        verb, _, after = after.partition(" ")
        before = f"{verb} "
    opener, _, rest = after.partition(" ")
    if opener == "once" or after.endswith(" once"):
        return says(actor, f"try to {plain.replace(' once', ' more than once', 1)}")
    if limits.points(says(actor, f"try to {plain}")) or not rest:
        return ""
    if opener in ("during", "within", "between"):
        other = f"outside {rest}" if opener != "between" else f"other than {after}"
    elif opener in lex.PREPOSITIONS:
        other = f"other than {after}"
        if opener in ("for", "to", "from", "with", "by", "on", "in"):
            other = f"{opener} {'anyone' if english.is_person(rest) else 'anything'} other than {rest}"
    else:
        other = f"anything other than {after}"
    return says(actor, f"try to {before}{other}")


def _constraint(rule: Obligation, person: bool, story: Story) -> Scene:
    """What someone brings is accepted if it is as the rule says."""
    qualifiers, subject = take_qualifier(rule.subject)
    name = definite(one_of(subject)) + subject[len(english.core(subject)) :]
    phrases, goal = list(rule.phrases), ""
    if person:
        phrases[-1], goal = _purpose(phrases[-1])
    facts = [
        Condition("only if", (_fact(name, phrase, negated=rule.force == "must not", done=bool(goal)),))
        for phrase in phrases
    ]
    events = [each for each in rule.conditions if each.is_event]
    settings = [_as_setting(each) for each in (*qualifiers, *rule.conditions) if each not in events[:1]]
    name = definite(name)
    if person:
        goal = goal or (story.action if stems(name) & stems(story.role) or name == "the user" else "")
        when = says(name, f"try to {goal}" if goal else "make a request")
        outcome = (name, f"be allowed to {shortened(goal)}") if goal else ("the request", "be accepted")
    else:
        when = _story_step(story) or says(name, "be submitted")
        outcome = (name, "be accepted")
    return Scene(
        when=events[0].clauses[0] if events else when,
        then=(says(*outcome),),
        otherwise=says(*outcome, negated=True).replace("not accepted", "rejected"),
        conditions=(*settings, *facts),
        guards=True,
        actor=name if person else _doer(story),
        thing="" if person else name,
    )


def _purpose(phrase: str) -> tuple[str, str]:
    """Cuts "verify their email before placing an order" into the duty and what it is for."""
    found = re.search(r" (?:before (?:they can )?|in order to |to )(?=\w+( \w+)?)", phrase)
    while found:
        rest = phrase[found.end() :]
        verb, after = english.first(rest), english.first(rest.partition(" ")[2])
        certain = verb in lex.VERBS or (
            english.is_verb(verb) and after in lex.DETERMINERS | lex.PARTICLES | {""}
        )
        goal = from_gerund(rest) if found[0] == " before " else rest if certain else ""
        if goal:
            return phrase[: found.start()], goal
        found = found.re.search(phrase, found.end())
    return phrase, ""


def _fact(name: str, phrase: str, *, negated: bool, done: bool) -> str:
    if phrase in ("be required", "be mandatory"):
        return says(name, "be provided")
    verb = verb_and_rest(phrase)[0]
    finished = english.perfect(name, phrase) if done and verb not in STATIVE and not negated else ""
    return finished or says(name, phrase, negated=negated)


def _response(rule: Obligation, story: Story) -> Scene:
    """The system does something, or something comes to be so."""
    qualifiers: list[Condition] = []
    subject = rule.subject
    if not english.is_system(subject) and not from_gerund(subject):
        qualifiers, subject = take_qualifier(subject)
    negated, conditions = rule.force == "must not", [*qualifiers, *rule.conditions]
    phrases = [phrase for whole in rule.phrases for phrase in [whole]]
    then = tuple(
        f"{subject} can {phrase}" if rule.force == "may" else says(subject, phrase, negated=negated)
        for phrase in phrases
    )
    untimed = re.sub(
        r" (?:within|for) [\d]\S* (?:business )?(?:second|minute|hour|day|week|month)s?\b.*", "", phrases[0]
    )
    otherwise = f"{subject} can {untimed}" if negated else says(subject, untimed, negated=True)
    verb, thing = verb_and_rest(phrases[0])
    trigger = next((each for each in conditions if each.is_event), None)
    if not trigger and not story.action:
        trigger = next((each for each in rule.conditions if each.opener in ("when", "if")), None)
    if trigger:
        conditions[conditions.index(trigger)] = trigger._replace(opener="trigger")
    when = trigger.clauses[0] if trigger else _own_event(subject) or _story_step(story)
    parts = english.split_clause(when)
    refuses = verb in REFUSING or (verb == "be" and english.base_of(english.first(thing), "ed") in REFUSING)
    return Scene(
        when=when or _default_event(subject, phrases[0]),
        then=then,
        otherwise=""
        if re.search(r"\b(?:only|no|any|never)\b", untimed) or subject.startswith("only ")
        else otherwise,
        conditions=tuple(conditions),
        refuses=refuses != negated if refuses else negated and bool(conditions),
        actor=parts.subject if parts and english.is_person(parts.subject) else _doer(story),
        thing=definite(subject) if not english.is_system(subject) and not english.is_person(subject) else "",
        duties=() if negated or rule.force == "may" else tuple((subject, phrase) for phrase in phrases),
        untriggered=not when,
    )


def _own_event(subject: str) -> str:
    """The subject of "approving a payment settles it" is its own trigger."""
    action = from_gerund(subject)
    acts = english.first(verb_and_rest(action)[1]) in lex.DETERMINERS | lex.PRONOUNS if action else False
    return says(SOMEONE, action) if acts else ""


def _default_event(subject: str, phrase: str) -> str:
    verb, rest = verb_and_rest(phrase)
    short = shortened(phrase)
    if english.is_system(subject):
        if verb in _STANDING or verb in STATIVE or short == "do so":
            return says(SOMEONE, f"use {definite(subject)}")
        if verb in SHOWING and short.startswith(f"{verb} "):
            return says(SOMEONE, f"ask for {english.core(rest)}")
        return says(definite(subject), f"be asked to {verb} {english.core(rest)}".strip())
    subject = subject.removeprefix("only ")
    if english.is_person(subject):
        return says(one_of(english.core(subject)), "use the system")
    if english.first(subject) in lex.PRONOUNS | {"this", "that"}:
        return "the rule applies"
    return f"the system handles {one_of(subject if len(words(subject)) < 9 else english.core(subject))}"
