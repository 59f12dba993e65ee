"""What a heading or a label says about the text under it."""

import re
from typing import Literal

from ruleward.model.rules import Priority
from ruleward.model.words import phrases, table
from ruleward.readers.prd.priorities import as_tag

# From the least to the most likely to hold rules. "steps" holds scenarios and flows.
Zone = Literal["closed", "steps", "aside", "intro", "plain", "features", "rules"]

_ZONES: dict[Zone, str] = {
    "closed": """out of scope, not in scope, non goal, nongoal, non requirement, non objective, anti goal,
    excluded, not included, scope exclusion, open question, open issue, open item, open point, unresolved
    question, outstanding question, future, future work, future enhancement, future consideration, future
    improvement, future requirement, future scope, future feature, future extension, future phase, future
    plan, future version, future release, future iteration, roadmap, won't have, wont have, will not have,
    removed requirement, renamed requirement, changelog, change log, revision history, version history,
    document history, change history, traceability, traceability matrix, coverage map,
    coverage matrix, test coverage, alternative considered, rejected alternative, review checklist, acceptance
    checklist, execution status, execution flow, quick guideline, to be determined list, copyright""",
    "steps": """scenario, acceptance scenario, given when then, gherkin, flow, main flow, basic flow, normal
    flow, alternative flow, alternate flow, exception flow, main success scenario, success scenario, main
    scenario, alternative scenario, flow of event, basic path, main path, basic course, normal course,
    extension, exception, error condition, error case, error flow, alternative, step, precondition, pre
    condition, postcondition, post condition, success postcondition, failure postcondition, success guarantee,
    minimal guarantee, trigger, stimulus, response sequence, user flow, happy path""",
    "aside": """goal, objective, vision, mission, background, context, motivation, rationale, problem, problem
    statement, opportunity, persona, stakeholder, audience, intended audience, target user, target audience,
    user class, user characteristic, actor, glossary, definition, terminology, acronym, abbreviation,
    reference, see also, further reading, related document, related work, example, risk, mitigation, threat,
    threat model, abuse case, misuse case, success metric, success criteria, kpi, measurable outcome,
    timeline, milestone, release plan, rollout plan, competitive analysis, competitor, market analysis, user
    journey, journey, user scenario, testing, test, test plan, testing strategy, test strategy, test case,
    independent test, why, why this priority, reason, justification, source, clarification, entity,
    dependency, conclusion, next step, implementation plan, implementation note, acknowledgement,
    acknowledgment, contributing, how to contribute, convention, document convention, reading suggestion,
    document overview, document boundary, document scope, document structure, document control, document
    information, document purpose, faq, current state, current state analysis,
    current process, checklist result report, pain point, benefit, value
    proposition, tech stack, technology stack, test vector, depends on, related, traces to, impact, question,
    related use case, related user story, related story, related feature,
    exclusion, content, licence, license""",
    "intro": """introduction, overview, summary, executive summary, abstract, purpose,
    about, scope, in scope, assumption, product perspective, overall description, general description,
    preface, note, appendix, architecture, system model, data model, operating environment, user
    documentation, product function, technical consideration, design consideration, task, approval, sign off,
    history, verification, migration, input, owner, author, term, metric""",
}
_ZONE_OF = {name: zone for zone, names in _ZONES.items() for name in phrases(names)}
# A heading that ends in one of these announces rules.
_RULE_NOUNS = table(
    """requirement rule criteria criterion constraint invariant policy validation behavior behaviour limit
    restriction guarantee permission eligibility nfr fr
    obligation"""
)
# Where rules have ids, a list of features is only their summary.
_FEATURE_NOUNS = table("function functionality capability feature")
_ASIDE_NOUNS = table("reason goal objective benefit problem challenge example question persona term")
_TOPICS = table(
    """goal task approval history verification migration input owner author metric milestone timeline content
    question license licence exclusion journey risk traceability roadmap step testing test changelog copyright
    opportunity"""
)
_RECORDS = table("traceability copyright coverage history changelog log execution")
_SHEET_NOUNS = table(
    """overview metadata meta summary detail identification information info attribute property description
    priority specification classification"""
)
_SHEET_TOPICS = table("use case requirement rule feature story general basic brief and status")
_MOST_NEIGHBOURS = 12
_RULE_PHRASES = phrases(
    "edge case, error handling, business logic, quality attribute, system attribute, performance target"
)
# Words that do not change what kind of section it is: "Key business goals".
_QUALIFIERS = table(
    """the our key main primary secondary core business product project user system general high level known
    explicit explicitly technical potential possible additional other remaining strategic integration
    requirement requirements fr mvp v1 for this in of release version phase mandatory optional document"""
)
_CLOSING_STARTS = (
    *("out of scope", "non goal", "open question", "not in scope", "won't have", "wont have", "removed req"),
    *("future work", "future enhancement", "future consideration", "what's not", "what is not in"),
)
_STEP_STARTS = ("scenario", "alternative flow", "alternate flow", "exception flow", "main flow", "basic flow")
_ASIDE_STARTS = ("example", "journey", "persona ", "risk ", "why ", "session 20")
_SET_ASIDE = r"\bthis (?:document|prd|spec|specification|srs|file)\b|\bpost mvp\b|cross reference|\(future\b"
_ORDER: tuple[Zone, ...] = ("closed", "steps", "aside", "intro", "plain", "features", "rules")


def zone_of(title: str) -> Zone | None:
    """The kind of section that a title names as a whole; None for a topic, such as "Savings goals"."""
    title = title[:200].lower().replace("-", " ")
    bare = re.sub(r"\([^()]*\)|^appendix \w\b|^[\d.\s]+|^[ivx]+\.", "", title).strip(" :.")
    name = " ".join(re.findall(r"[\w']+", bare))
    if name.startswith(_CLOSING_STARTS) or "(out of scope" in title or name.endswith(" out of scope"):
        return "closed"
    if re.search(_SET_ASIDE, title):
        return "aside"
    parts = [_zone_of_name(part) for part in re.split(r",|&|/| and ", bare) if part.strip()]
    if "rules" in parts:
        return "rules" if len(set(parts) - {None}) == 1 or "intro" not in parts else "plain"
    if parts and (None not in parts or "features" in parts):
        return max((part for part in parts if part), key=_ORDER.index)
    if name.startswith(_STEP_STARTS) or name.endswith((" course", "main flow")):
        return "steps"
    if name.startswith(_ASIDE_STARTS) and (":" in bare or not name.startswith("risk")):
        return "aside"
    if ":" in bare:
        return "rules" if _zone_of_name(bare.partition(":")[0]) == "rules" else None
    return "intro" if any(parts) and parts[0] else None


def is_topic(title: str) -> bool:
    """Whether a heading among requirements may name a part of the product: "Tasks", "Goals", "History"."""
    names = re.findall(r"[a-z]+", title[:200].lower())
    return any(_singular(name) in _TOPICS for name in names) and not {"non", "open", "key", "matrix"} & set(
        names
    )


def names_entity(title: str, others: list[str]) -> bool:
    """Beside "Company" and "Contact", a singular "Opportunity" or "Task" is one more part of the product."""
    names = re.findall(r"[a-z]+", title[:200].lower())
    if len(names) != 1 or names[0] not in _TOPICS or names[0].endswith("ing"):
        return False
    topics = sum(zone_of(other) is None for other in others[:_MOST_NEIGHBOURS])
    return topics > 1 and 2 * topics >= min(len(others), _MOST_NEIGHBOURS)


def is_fact_sheet(title: str) -> bool:
    """Whether a section only describes the one that it stands in: "Use case information", "Metadata"."""
    names = [_singular(name) for name in re.findall(r"[a-z]+", title[:200].lower())]
    return not _SHEET_NOUNS.isdisjoint(names) and all(n in _SHEET_NOUNS or n in _SHEET_TOPICS for n in names)


def may_name_product(title: str) -> bool:
    """A closed section that, unlike "Out of scope", may as well be a part of the product: "Traceability"."""
    return not _RECORDS.isdisjoint(re.findall(r"[a-z]+", title[:200].lower()))


def zone_of_lead(keys: list[str]) -> Zone | None:
    """What a lead-in calls its list: "for these reasons:", "The following rules apply:"."""
    nouns = {_singular(key) for key in keys[-6:] if key.endswith(("s", "criteria"))}
    if nouns & {"rule", "requirement", "criteria", "constraint", "restriction", "invariant"}:
        return "rules"
    return "aside" if nouns & _ASIDE_NOUNS else None


def heading_tag(title: str) -> Priority | None:
    """A heading that names a priority: "Must have", "P0 requirements", "High priority: payments"."""
    for part in re.split(
        r"[:()]| - ", title[:200].lstrip("0123456789. ").replace("–", ":").replace("—", ":")
    ):
        names = [
            word
            for word in part.split()
            if _singular(word.lower()) not in _RULE_NOUNS | _FEATURE_NOUNS | {"story", "item"}
        ]
        if names[:1] and names[0].lower() in ("must", "should", "could") and "for" in names[:3]:
            names = names[: names.index("for")]  # "Must have for launch"
        if tag := as_tag(" ".join(names)):
            bare_adjective = len(names) == 1 and names[0].lower() in ("normal", "important", "may", "med")
            return None if bare_adjective else tag
    return None


def _zone_of_name(text: str) -> Zone | None:
    names = [_singular(word) for word in re.findall(r"[a-z][\w']*", text)]
    if not names:
        return None
    for start in range(len(names)):
        for end in range(len(names), start, -1):
            if zone := _ZONE_OF.get(" ".join(names[start:end])):
                return (
                    "rules" if names[-1] == "requirement" and end < len(names) and zone != "closed" else zone
                )
            if names[end - 1] not in _QUALIFIERS:
                break
        if names[start] not in _QUALIFIERS:
            break
    ends = names[:-1] if names[-1] in ("catalog", "catalogue", "list", "table") else names
    announces = ends and (ends[-1] in _RULE_NOUNS or " ".join(ends[-2:]) in _RULE_PHRASES)
    if announces or (names[0] in ("requirement", "rule") and names[1:2] in (["for"], ["on"], ["of"])):
        return "rules"
    return "features" if names[-1] in _FEATURE_NOUNS else None


def _singular(word: str) -> str:
    if word.endswith("ies"):
        return word[:-3] + "y"
    return (
        word[:-2]
        if word.endswith("sses")
        else word
        if word.endswith(("ss", "us", "is")) or word in ("depends", "traces")
        else word.removesuffix("s")
    )
