"""The scenarios that a staged rule supports: satisfied, at each limit, and violated in each way."""

import re
from collections.abc import Iterator

from ruleward.generate.scenarios import english, limits
from ruleward.generate.scenarios import lexicon as lex
from ruleward.generate.scenarios.conditions import Condition
from ruleward.generate.scenarios.draft import ALTERNATIVE, HAPPY, NEGATIVE, Draft, Kind
from ruleward.generate.scenarios.english import says
from ruleward.generate.scenarios.negation import negation
from ruleward.generate.scenarios.scene import Scene
from ruleward.generate.scenarios.titles import brief, titled
from ruleward.model.outcomes import outcome_of
from ruleward.model.rules import Threshold
from ruleward.readers.common.quantities import find_thresholds
from ruleward.readers.common.quantity_words import TIME_UNITS

_TROUBLE = lex.table(
    """fail fails failed failure failures error errors invalid malformed unavailable unreachable missing
    insufficient incorrect wrong unauthorized unauthorised incident incidents corrupt corrupted timeout"""
)
MOST_GIVENS = 6  # with the one that a probe adds, a When and a Then, fewer than ten steps


def derive(scene: Scene) -> list[Draft]:
    """The first is the rule's own case."""
    return [
        *_applying(scene),
        *_varied(scene),
        *_outsider(scene),
        *_shortfall(scene),
        *_bounded_duties(scene),
        *_lapses(scene),
    ]


def _applying(scene: Scene) -> Iterator[Draft]:
    """Each outcome, and each other way to meet a condition."""
    given, when = _setting(scene)
    about = _distinguishing(scene, given, when)
    for then in scene.then:
        yield _draft(_kind(scene, True, (*given, when)), given, when, then, about)
    for at, condition in enumerate(scene.conditions):
        for clause in condition.clauses[1:] if not condition.opener.startswith("unless") else ():
            given, when = _setting(scene, at, (clause,))
            yield _draft(_kind(scene, True, (*given, when)), given, when, scene.then[0], clause)


def _varied(scene: Scene) -> Iterator[Draft]:
    """One condition at a time is moved to its limit or made false, and the others hold."""
    for at, condition in enumerate(scene.conditions):
        if condition.opener != "setting":
            for clauses, holds, edge in _variations(scene, condition):
                given, when = _setting(scene, at, clauses)
                yield from _outcome(scene, given, when, " and ".join(clauses), holds, edge)
    for point in limits.points(scene.when):
        if point.holds in scene.sides:
            yield from _outcome(scene, _setting(scene)[0], point.text, point.text, point.holds, point.edge)


def _variations(scene: Scene, condition: Condition) -> Iterator[tuple[tuple[str, ...], bool | None, bool]]:
    """Clauses to put in the condition's place, whether the rule then applies, and whether that is an edge."""
    excepts, crossed = condition.opener.startswith("unless"), False
    for clause in condition.clauses:
        first = condition.opener == "trigger" and clause == condition.clauses[0]
        others = tuple(negation(other) for other in condition.clauses if other != clause)
        if condition.opener == "trigger":
            sides = [limits.points(other) for other in condition.clauses if other != clause]
            others = tuple(points[-1].text for points in sides if points and not points[-1].edge)
        for point in [each for each in limits.points(clause) if each.edge or not others or first]:
            crossed = crossed or not point.edge
            if not (excepts and point.text == negation(clause)):
                yield (
                    (*others, point.text),
                    None if point.holds is None else point.holds != excepts,
                    point.edge,
                )
        if excepts:
            yield (clause,), False, False
        if condition.opener == "unless all":
            yield (negation(clause),), True, False
    # That nothing happens when nothing sets it off is no scenario, unless the trigger is a failure or a state.
    telling = condition.opener != "trigger" or _is_trouble(condition.clauses) or _is_state(condition)
    if not excepts and not crossed and telling:
        opposite = tuple(map(negation, condition.clauses))
        yield (" and ".join(opposite),) if condition.opener == "trigger" else opposite, False, False


def _is_state(condition: Condition) -> bool:
    return not Condition("when", condition.clauses).is_event


def _outcome(
    scene: Scene, given: tuple[str, ...], when: str, about: str, holds: bool | None, edge: bool
) -> Iterator[Draft]:
    then = scene.otherwise if holds is False else scene.then[0]
    if then:
        draft = _draft(
            ALTERNATIVE if edge else _kind(scene, bool(holds), (*given, when)), given, when, then, about
        )
        yield (
            draft._replace(question=f"Does the rule already apply when {about}?") if holds is None else draft
        )


def _setting(scene: Scene, changed: int = -1, clauses: tuple[str, ...] = ()) -> tuple[tuple[str, ...], str]:
    """The Given steps and the When under which the rule applies, but for one condition's clauses."""
    given: list[str] = []
    when = scene.when
    excused = changed >= 0 and scene.conditions[changed].opener == "unless all"
    for at, condition in enumerate(scene.conditions):
        own = condition.clauses[:1]
        if condition.opener == "unless":
            own = tuple(map(negation, condition.clauses))
        elif condition.opener == "unless all" and not excused and not _follows_its_kind(scene, at):
            own = (negation(condition.clauses[0]),)
        own = clauses if at == changed else own
        if condition.opener == "trigger":
            given, when = [*given, *own[:-1]], own[-1]
        else:
            given += own
    if len(given) > MOST_GIVENS:
        given[MOST_GIVENS - 1 :] = [" and ".join(given[MOST_GIVENS - 1 :])]
    return tuple(given), when


def _follows_its_kind(scene: Scene, at: int) -> bool:
    return at > 0 and scene.conditions[at - 1].opener == "unless all"


def _distinguishing(scene: Scene, given: tuple[str, ...], when: str) -> str:
    triggered = any(each.opener == "trigger" for each in scene.conditions)
    if triggered or (not given and limits.points(when)):
        return when
    return "all the conditions are met" if given[2:] else " and ".join(given)


def _kind(scene: Scene, applies: bool, setting: tuple[str, ...]) -> Kind:
    if applies:
        bad = scene.refuses or (not scene.untriggered and _is_trouble(setting))
        return NEGATIVE if bad and not scene.guards else HAPPY
    if scene.guards:
        return NEGATIVE
    return HAPPY if _kind(scene, True, (*_setting(scene)[0], scene.when)) == NEGATIVE else ALTERNATIVE


def _is_trouble(clauses: tuple[str, ...]) -> bool:
    tokens = [{english.bare(word) for word in english.words(clause)} for clause in clauses]
    return any(bool(_TROUBLE & each) and not each & {"not", "no"} for each in tokens)


def _draft(kind: Kind, given: tuple[str, ...], when: str, then: str, about: str) -> Draft:
    attempt = re.fullmatch(r"(.+?) (?:tries|try) to (.+)", when)
    if attempt and about in ("", when):
        refused = outcome_of(then) == "reject" or " not " in then
        title = english.capitalised(brief(f"{attempt[1]} {'cannot' if refused else 'can'} {attempt[2]}"))
    elif attempt and then.endswith(("do so", "attempt is allowed", "attempt is refused")):
        title = titled(
            f"{attempt[1]} {'cannot' if outcome_of(then) == 'reject' else 'can'} {attempt[2]}", about
        )
    else:
        title = titled(then, about)
    return Draft(kind, title, given, when, then)


def _outsider(scene: Scene) -> Iterator[Draft]:
    if scene.outsider and scene.exclusive:
        then = "the attempt is refused" if " other than " in scene.outsider else scene.otherwise
        given = () if " something other " in scene.outsider else _setting(scene)[0]
        yield _draft(NEGATIVE, given, scene.outsider, then, scene.outsider)


def _shortfall(scene: Scene) -> Iterator[Draft]:
    if scene.shortfall:
        (given, when), (lack, then) = _setting(scene), scene.shortfall
        yield _draft(NEGATIVE, (*given, lack), when, then, lack)


def _lapses(scene: Scene) -> Iterator[Draft]:
    """What is valid for a time is so until then, and not afterwards."""
    for subject, phrase in scene.duties:
        term = re.fullmatch(
            r"(?:be|remain) (valid|active|refundable) for (\d\S* [a-z]+)(?: (?:from|after) (.+))?", phrase
        )
        if term and english.singular_word(term[2].partition(" ")[2]) in TIME_UNITS:
            name, since = english.one_of(subject), f" since {term[3]}" if term[3] else ""
            for kind, side, state in (
                (ALTERNATIVE, "just under", "still"),
                (NEGATIVE, "more than", "no longer"),
            ):
                passed = f"{side} {term[2]} {'has' if term[2].startswith('1 ') else 'have'} passed{since}"
                then = f"{english.definite(name)} {english.to_be(name)} {state} {term[1]}"
                given = (*_setting(scene)[0], says(name, f"be {term[1]}"))
                yield Draft(kind, titled(then, passed), given, passed, then)


def _passed(limit: Threshold) -> str:
    return f"exactly {limits.amount_of(limit)} {'has' if limit.value == '1' else 'have'} passed"


def _bounded_duties(scene: Scene) -> Iterator[Draft]:
    """A duty with a deadline is done by then; one with a count is not done again past it."""
    given, when = _setting(scene)
    for subject, phrase in scene.duties:
        name = subject if english.is_system(subject) else english.definite(english.one_of(subject))
        if (limit := limits.deadline(phrase)) and limit.comparison == "<=":
            before, _, after = phrase.partition(f" {limit.text}")
            amount, since = limits.amount_of(limit), after.startswith((" of ", " from ", " after "))
            done = english.perfect(name, before if since else before + after)
            passed = _passed(limit)
            if done and amount and limit.unit not in ("second", "millisecond"):
                later = (
                    f"{passed} since {after.split(' ', 2)[2]}"
                    if since and english.core(after[4:])
                    else passed
                )
                yield Draft(ALTERNATIVE, titled(done, passed), (*given, when), later, done)
        for limit in find_thresholds(phrase, "action"):
            before, found, after = phrase.partition(f" {limit.text}")
            if (
                before.endswith(" for")
                and limit.comparison == ">="
                and limit.unit in TIME_UNITS
                and " " in before
            ):
                still = says(name, f"still {before.removesuffix(' for')}")
                passed = _passed(limit)
                yield Draft(ALTERNATIVE, titled(still, passed), (*given, when), passed, still)
            if limit.unit == "time" and limit.comparison == "<=" and found and " per " not in after:
                done = english.perfect(name, f"{before} exactly {limits.amount_of(limit)}")
                then = says(name, f"{before} again", negated=True)
                if done:
                    yield Draft(ALTERNATIVE, titled(then, done), (*given, done), when, then)
