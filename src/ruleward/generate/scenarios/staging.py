"""Picks the shape that an obligation's scenarios take."""

import re

from ruleward.generate.scenarios import english, fields, limits
from ruleward.generate.scenarios import lexicon as lex
from ruleward.generate.scenarios.attempts import attempts, capped, screening
from ruleward.generate.scenarios.constraints import constraint, purpose
from ruleward.generate.scenarios.english import says, verb_and_rest
from ruleward.generate.scenarios.qualifiers import take_bounded, take_qualifier
from ruleward.generate.scenarios.responses import response
from ruleward.generate.scenarios.scene import Scene
from ruleward.generate.scenarios.sentence import THE_SYSTEM, Obligation
from ruleward.generate.scenarios.story import Story
from ruleward.generate.scenarios.terms import stems

# What happens to a person, and is not done by them.
_UNDERGOING = lex.table("receive get earn lose retain keep remain gain")
# "Must not be stored" describes the system; "must not be approved" forbids someone's deed.
_SYSTEM_DEEDS = lex.table(
    """store log persist expose send display show lose include return load cache reveal charge count notify
    affect apply process require retain round trigger"""
)
# What a person does to get something from the system.
_SUPPLYING = lex.table(
    """submit file return pay provide supply upload enter claim book cancel redeem accept agree select choose
    confirm verify sign specify complete authenticate present give attach"""
)
_STATES = lex.table("expired blocked suspended frozen locked")
_OUTPUTS = re.compile(
    r"\b(?:response|latency|uptime|availability|log|audit|report|result|event|coverage)s?\b"
)
_ON_SHOW = lex.table("present visible available accessible")
_CHECKED = _STATES | lex.table("valid unique required mandatory positive empty non-empty active optional")
_OBLIGING = re.compile(r"\b(?:must|shall|should|(?:needs?|has|have|required|requires?|force) .{0,40}?to)\b")


def stage(rules: list[Obligation], story: Story) -> list[Scene]:
    """Demands on one thing become one scene, so that each is tried while the others are met."""
    scenes: list[Scene] = []
    for scene in (_or_else(scene, rule) for rule in rules for scene in _scenes(rule, story)):
        if scenes and scene.guards and scenes[-1]._replace(conditions=()) == scene._replace(conditions=()):
            both = dict.fromkeys(scenes.pop().conditions + scene.conditions)
            scene = scene._replace(conditions=tuple(both))
        scenes.append(scene)
    return scenes


def _or_else(scene: Scene, rule: Obligation) -> Scene:
    return scene._replace(otherwise=rule.otherwise or scene.otherwise)


def _scenes(rule: Obligation, story: Story) -> list[Scene]:
    if not rule.subject:
        return [_quoted(rule.text, story)]
    if english.is_agent(rule.subject, rule.phrases[0]) and rule.force != "may":
        return [screening(rule, story) or capped(rule) or response(rule, story)]
    verb, rest = verb_and_rest(rule.phrases[0])
    state = rest == "required" or (rest in _STATES and bool(_OBLIGING.search(rule.text)))
    done = english.base_of(verb_and_rest(rest)[0], "ed") if verb == "be" and not state else None
    person = english.is_person(rule.subject.removeprefix("only "))
    if done and " " not in rest and (scene := _screened(rule, done, story)):
        return [scene]
    if done in _SUPPLYING and rule.force == "must" and limits.points(says(rule.subject, rule.phrases[0])):
        rule = rule._replace(force="may")  # what must be filed within a month may be filed only then
    if _is_attempt(rule, person, done):
        return list(attempts(rule, story))
    if not done and _is_constraint(rule, person, story):
        return [constraint(rule, person, story)]
    return [response(rule, story)]


def _screened(rule: Obligation, done: str, story: Story) -> Scene | None:
    """If late claims "are not allowed", the system refuses them."""
    admitted = done in ("accept", "allow", "permit")
    if len(rule.phrases) > 1 or not (admitted or (done in lex.REFUSING and rule.force == "must")):
        return None
    verb = done if not admitted else "refuse" if rule.force == "must not" else "accept"
    return screening(
        rule._replace(subject=THE_SYSTEM, force="must", phrases=(f"{verb} {rule.subject}",)), story
    )


def _quoted(text: str, story: Story) -> Scene:
    existence = re.sub(r"^there (?:must|shall|should) be\b", "there will be", text)
    plain = re.match(r"there (?:is|are|will be) ", existence)
    then = existence if plain else 'this holds: "{}"'.format(text.replace('"', "'"))
    return Scene(
        story.step or "someone uses the system", (then,), actor=story.doer, untriggered=not story.step
    )


def _is_attempt(rule: Obligation, person: bool, done: str | None) -> bool:
    verb = verb_and_rest(rule.phrases[0])[0]
    able = rule.force == "may" or "cannot" in rule.text
    if rule.force == "must" or done in ("allow", "permit"):
        return False
    if done:
        return able or (done not in _SYSTEM_DEEDS and bool(re.search(r"\b(?:must|shall|to)\b", rule.text)))
    if not person:  # "a locked account cannot sign in"
        barred = able and rule.force == "must not" and verb not in lex.STATIVE | lex.DRIFTING
        return barred and bool(take_qualifier(rule.subject)[0])
    return rule.force == "may" or verb in ("have", "hold", "own") or verb not in lex.STATIVE | _UNDERGOING


def _is_constraint(rule: Obligation, person: bool, story: Story) -> bool:
    """Whether the rule says what someone has to bring, and not what the system has to give."""
    verb = verb_and_rest(rule.phrases[0])[0]
    if (
        rule.force == "may"
        or rule.subject.startswith("only ")
        or english.first(rule.subject) in ("it", "this")
    ):
        return False
    if person:
        purposeful = verb in lex.STATIVE | _SUPPLYING or bool(purpose(rule.phrases[-1])[1])
        return purposeful and "entitled" not in rule.text and bool(_OBLIGING.search(rule.text))
    if verb not in lex.STATIVE | lex.DRIFTING or _OUTPUTS.search(rule.subject):
        return False
    if (
        verb == "be"
        and verb_and_rest(rule.phrases[0])[1] in _ON_SHOW
        and fields.pattern_of(rule.subject) in ("", "Dropdown")
    ):
        return False
    if verb == "be" and take_bounded(rule.phrases[0])[0]:  # "is free for orders over 50 EUR"
        return False
    bounded = any(limits.points(says(rule.subject, phrase)) or "exactly" in phrase for phrase in rule.phrases)
    named = fields.pattern_of(verb_and_rest(rule.phrases[0])[1] if verb == "have" else rule.subject)
    supplied = named or fields.pattern_of(rule.subject) or stems(rule.subject) & stems(story.action)
    said = " ".join(rule.phrases)
    lasting = re.search(r"\b(?:valid|active) (?:until|for|from)\b", said)
    checked = verb in ("be", "have") and _CHECKED & set(said.split()) and not lasting
    obliging = _OBLIGING.search(rule.text) or "cannot" in rule.text
    return bool(bounded or checked or (supplied and obliging))
