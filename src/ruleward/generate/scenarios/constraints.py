"""Scenes in which what someone brings is accepted only if it is as the rule says."""

import re

from ruleward.generate.scenarios import english, fields
from ruleward.generate.scenarios import lexicon as lex
from ruleward.generate.scenarios.conditions import Condition
from ruleward.generate.scenarios.english import definite, one_of, says, verb_and_rest
from ruleward.generate.scenarios.qualifiers import take_qualifier
from ruleward.generate.scenarios.scene import Scene, as_settings, shortened
from ruleward.generate.scenarios.sentence import Obligation
from ruleward.generate.scenarios.story import Story
from ruleward.generate.scenarios.terms import stems

_MEASURES = lex.table("size length value total weight")
# A request is judged by these; nobody submits them.
_HOLDINGS = lex.table("balance funds stock inventory credit")
_PURPOSE = re.compile(r" (?:before (?:they can |being (?:able|allowed) to )?|in order to |to )(?=\w)")


def constraint(rule: Obligation, person: bool, story: Story) -> Scene:
    qualifiers, subject = take_qualifier(rule.subject)
    name = definite(one_of(subject))
    optional = rule.phrases == ("be optional",)
    last, goal = purpose(rule.phrases[-1]) if person else (rule.phrases[-1], "")
    whole = name + subject[len(english.core(subject)) :]
    several = [definite(item) for item in english.listed(subject)]
    opener, negated = "setting" if optional else "only if", rule.force == "must not"
    facts = [
        Condition(opener, (_fact(each, phrase, negated=negated, done=bool(goal)),))
        for whole_phrase in (*rule.phrases[:-1], last)
        for phrase in ([whole_phrase] if negated else _each_part(whole_phrase))
        for each in (several if several[1:] else [whole])
    ]
    name = "the request" if several[1:] and not person else name
    events = [each for each in rule.conditions if each.is_event][:1]
    settings = as_settings([each for each in (*qualifiers, *rule.conditions) if each not in events])
    verb, thing = verb_and_rest(story.action)
    about = stems(english.head(name)) & stems(f"{verb} {english.core(thing)}")
    if person and (goal or not about):
        goal = goal or (story.action if stems(name) & stems(story.role) or name == "the user" else "")
        when = says(name, f"try to {goal}" if goal else "make a request")
        outcome = (name, f"be allowed to {shortened(goal)}") if goal else ("the request", "be accepted")
    elif verb_and_rest(last)[0] in lex.DRIFTING:
        when, outcome = story.step or f"a change to {name} is requested", ("the change", "be accepted")
    else:
        name = _submitted(name, whole) if name != "the request" else name
        name = "the request" if english.head(name) in _HOLDINGS else name
        judged = not story.step or (not person and (about or fields.pattern_of(name)))
        when, outcome = (
            story.step or says(name, "be submitted"),
            (name if judged and not optional else "the request", "be accepted"),
        )
    return Scene(
        when=events[0].clauses[0] if events else when,
        then=(says(*outcome),),
        otherwise=says(*outcome, negated=True).replace("not accepted", "rejected"),
        conditions=(*settings, *facts),
        guards=True,
        actor=name if person and when.startswith(name) else story.doer,
        thing="" if person else name,
    )


def _each_part(phrase: str) -> list[str]:
    """Each thing in "include a letter, a digit and a symbol" can be lacking by itself."""
    verb, _, rest = phrase.partition(" ")
    items = re.split(r",? and |, ", rest)
    separate = all(re.fullmatch(r"(?:an?|one|at least \S+)(?: [\w-]+){1,2}", item) for item in items)
    listed = verb in ("include", "contain", "have") and " and " in rest and separate
    if not listed:
        return [phrase]
    least = "at least " if rest.startswith("at least ") else ""
    return [f"{verb} {least if item.startswith('one ') else ''}{item}" for item in items]


def _submitted(name: str, whole: str) -> str:
    """Nobody submits "the file size": they submit the file."""
    owner, _, measure = name.rpartition(" ")
    return owner if measure in _MEASURES and owner != "the" else english.with_complement(whole)


def purpose(phrase: str) -> tuple[str, str]:
    """Cuts "verify their email before placing an order" into the duty and what it is for."""
    for found in _PURPOSE.finditer(phrase):
        rest = phrase[found.end() :]
        verb, after = english.first(rest), english.first(rest.partition(" ")[2])
        acts = verb in lex.VERBS or (
            english.is_verb(verb) and after in lex.DETERMINERS | lex.PARTICLES | {"", "in"}
        )
        goal = english.from_gerund(rest) if found[0] == " before " else rest if acts else ""
        if goal and " " in phrase[: found.start()]:
            return phrase[: found.start()], goal
    return phrase, ""


def _fact(name: str, phrase: str, *, negated: bool, done: bool) -> str:
    verb, rest = verb_and_rest(phrase)
    if verb == "be" and english.first(rest) in ("required", "mandatory"):
        return says(name, f"be provided {rest.partition(' ')[2]}".strip())
    if phrase == "be optional":
        return says(name, "be provided", negated=True)
    if verb in lex.DRIFTING:
        return f"{name} would {'not ' if negated else ''}{phrase}"
    finished = english.perfect(name, phrase) if done and verb not in lex.STATIVE and not negated else ""
    return finished or says(name, phrase, negated=negated)
