"""Puts a requirement's scenarios together."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from ruleward.generate.scenarios import coverage, english, fields, tidy
from ruleward.generate.scenarios import lexicon as lex
from ruleward.generate.scenarios.bearing import same_action
from ruleward.generate.scenarios.derive import MOST_GIVENS, derive
from ruleward.generate.scenarios.draft import HAPPY, QUOTA, Draft, Statement
from ruleward.generate.scenarios.english import capitalised, definite, one_of, says
from ruleward.generate.scenarios.mechanics import declarative
from ruleward.generate.scenarios.probes import probes
from ruleward.generate.scenarios.scene import Scene
from ruleward.generate.scenarios.sentence import Obligation, obligations
from ruleward.generate.scenarios.staging import stage
from ruleward.generate.scenarios.story import Story
from ruleward.generate.scenarios.terms import stems
from ruleward.generate.scenarios.titles import brief
from ruleward.readers.common.quantities import find_amounts
from ruleward.readers.prd.sentence import read_requirement


class Criteria(NamedTuple):
    requirement: Statement
    story: Story
    context: tuple[Statement, ...]
    scenarios: tuple[Draft, ...]
    fields: tuple[fields.Field, ...]
    coverage: tuple[coverage.Part, ...]
    questions: tuple[str, ...]  # those that belong to no one scenario


def compose(requirement: Statement, story: Story, context: Sequence[Statement]) -> Criteria:
    text = declarative(tidy.plain(requirement.text))
    clauses = read_requirement(text)
    scenes = stage(obligations(text), story)
    own = [derive(scene) for scene in scenes]
    drafts = [
        draft for scene, some in zip(scenes, own, strict=True) for draft in _grounded(some, scene, story)
    ]
    # Where a rewrite lost some of the requirement's words, the sentence is quoted as well.
    lost = dict.fromkeys(part.statement for part in coverage.measure(clauses, drafts) if not part.scenarios)
    for scene in stage([Obligation(tidy.plain(sentence).rstrip(". ")) for sentence in lost], story):
        drafts += _grounded(derive(scene), scene, story)
    drafts += _benefit(drafts, story)
    for rule in context:
        for scene in stage(obligations(declarative(tidy.plain(rule.text))), _lent(story, rule)):
            placed = (_in_context(draft, rule, scenes, own, story) for draft in derive(scene))
            drafts += _grounded(placed, scene, story)
    drafts = _distinct(drafts)
    mentioned = fields.fields_in(clause for draft in drafts for clause in draft.clauses)
    drafts = _distinct(_filled(drafts, _grounded(probes(scenes[0], own[0]), scenes[0], story)))
    drafts.sort(key=lambda draft: list(QUOTA).index(draft.kind))
    unset = [scene for scene in scenes if scene.untriggered]
    return Criteria(
        requirement,
        story,
        tuple(context),
        tuple(drafts),
        tuple(mentioned),
        tuple(coverage.measure(clauses, [draft for draft in drafts if not draft.source])),
        ("The requirement names no trigger. What sets it off?",) if unset else (),
    )


def _lent(story: Story, rule: Statement) -> Story:
    """The story's action sets a context rule off only if the rule is not about some other action."""
    vague = english.first(story.action) in ("manage", "handle", "use")
    about = stems(story.goal) & stems(rule.text) or not re.search(r"\bsystem\b", rule.text)
    return story if about and not vague else Story()


def _in_context(
    draft: Draft, rule: Statement, scenes: list[Scene], own: list[list[Draft]], story: Story
) -> Draft:
    """A context rule is tried while the requirement's own conditions are met."""
    acts = any(
        same_action(draft.when, when) for when in (story.step, *(each.when for each in scenes)) if when
    )
    usual = next((each.given for each in own[0] if each.kind == HAPPY), ())
    said = " . ".join(draft.clauses)
    clash = any(stems(each) & stems(" ".join(draft.given)) for each in usual) or (
        _units(" . ".join(usual)) & _units(said)
    )
    gated = scenes[0].refuses or scenes[0].guards
    if acts and gated and not clash and len(usual) + len(draft.given) <= MOST_GIVENS:
        draft = draft._replace(given=(*usual, *draft.given))
    return draft._replace(source=rule)


def _units(text: str) -> set[str]:
    return {amount.unit for amount in find_amounts(text)}


def _referring(draft: Draft) -> Draft:
    """What a Given has brought in is "the order" from there on, and not another "an order"."""
    known = {english.core(each) for each in draft.given if each.startswith("the ")}
    known |= {f"the {english.core(draft.when.partition('the system handles the ')[2])}"}

    def refer(clause: str) -> str:
        def article(found: re.Match[str]) -> str:
            noun = english.undetermined(english.core(clause[found.start() :]))
            acting = english.split_clause(clause) if not found.start() else None
            noun = english.undetermined(acting.subject) if acting else noun
            return "the " if f"the {noun}" in known else found[0]

        return clause if " other than " in clause or '"' in clause else re.sub(r"\ban? ", article, clause)

    return draft._replace(when=refer(draft.when), then=refer(draft.then))


def _grounded(drafts: Iterable[Draft], scene: Scene, story: Story) -> Iterator[Draft]:
    """Gives a scenario with no condition the starting state that its inputs do name."""
    for draft in drafts:
        yield _referring(draft) if draft.given else _with_start(draft, scene, story)


def _with_start(draft: Draft, scene: Scene, story: Story) -> Draft:
    actor = scene.actor
    named = english.first(actor) not in lex.PRONOUNS and english.core(actor) == actor and " or " not in actor
    if actor and named and draft.when.startswith(f"{actor} "):
        in_story = bool(story.role) and definite(actor).lower() == definite(story.role).lower()
        start = story.wish if in_story else says(one_of(english.undetermined(actor)), "be using the system")
        return draft._replace(given=(start,), when=definite(actor) + draft.when[len(actor) :])
    if story.role and not draft.when.startswith("someone "):
        return draft._replace(given=(story.wish,))
    return draft._replace(given=("the system is available",))


def _benefit(drafts: list[Draft], story: Story) -> list[Draft]:
    """The story says what the role gets from the case that goes well."""
    usual = next((draft for draft in drafts if draft.kind == HAPPY), None)
    when = story.step or (usual.when if usual else "")
    if not story.benefit or not when:
        return []
    given = tuple(each for each in (usual.given if usual else ()) if "the system" not in each)
    return [Draft(HAPPY, capitalised(brief(story.benefit)), given or (story.wish,), when, story.benefit)]


def _distinct(drafts: Iterable[Draft]) -> list[Draft]:
    """Drops a scenario whose steps another has, and lengthens a title that another has."""
    kept: dict[tuple[str, ...], Draft] = {}
    titles: set[str] = set()
    for draft in drafts:
        longer = f"{draft.then} when {draft.when}"
        title = re.sub(r"^Someone( other than .+?)? cannot ", r"Nobody\1 can ", draft.title)
        choices = (title, longer, f"{longer} and {' and '.join(draft.given)}")
        title = next((capitalised(each) for each in choices if each.casefold() not in titles), "")
        if title and draft.clauses not in kept:
            kept[draft.clauses] = draft._replace(title=title)
            titles.add(title.casefold())
    return list(kept.values())


def _filled(drafts: list[Draft], spare: Iterable[Draft]) -> list[Draft]:
    """Adds open questions only until each kind has its share."""
    counts = Counter(draft.kind for draft in drafts)
    for probe in spare:
        asked = any(probe.question == each.question or probe.title == each.title for each in drafts)
        if (
            counts[probe.kind] < QUOTA[probe.kind]
            and not asked
            and len(_distinct([*drafts, probe])) > len(drafts)
        ):
            drafts = [*drafts, probe]
            counts[probe.kind] += 1
    return drafts
