"""Turns a semantics file into plain facts that remember their lines."""

import posixpath

from ruleward.model import semantics as facts
from ruleward.model.errors import Unreadable
from ruleward.model.semantics import Named, Pointer, Role, Semantics, state_key
from ruleward.readers.common.structured import Location, Structured, load_yaml
from ruleward.readers.semantics import schema

MOST_TRANSITIONS = 500
_ROLES: tuple[Role, ...] = ("enforced", "previewed", "defended", "audited")


def read_semantics(data: bytes, scope: str = "") -> Semantics:
    """`scope` is the folder from which the file gives its paths."""
    file = load_yaml(data, numbers=False)
    _refuse_other_version(file)
    written = file.validate(schema.SemanticsFile)
    read = _Reader(file, scope, written.owner)
    semantics = Semantics(
        vocabulary=tuple(read.term(*item) for item in written.vocabulary.items()),
        objects=tuple(read.business_object(*item) for item in written.objects.items()),
        rules=tuple(read.rule(*item) for item in written.rules.items()),
        workflows=tuple(read.workflow(*item) for item in written.workflows.items()),
        golden_cases=tuple(read.golden_case(*item) for item in written.golden_cases.items()),
        notes=tuple(read.note(*item) for item in enumerate(written.notes)),
        owner=written.owner,
        lines=tuple(file.text.split("\n")),
    )
    _refuse_muddled_terms(semantics.vocabulary)
    return semantics


class _Reader:
    def __init__(self, file: Structured, scope: str, owner: str) -> None:
        self.line, self.scope, self.owner = file.line, scope, owner

    def term(self, name: str, term: schema.Term) -> facts.Term:
        at = ("vocabulary", name)
        source = self.pointer(term.source, (*at, "source")) if term.source else None
        return facts.Term(name, term.meaning, tuple(term.rejected), term.context, source, self.line(*at))

    def business_object(self, name: str, item: schema.BusinessObject) -> facts.BusinessObject:
        at = ("objects", name)
        code, owner = self.pointers(item.code, (*at, "code")), item.owner or self.owner
        return facts.BusinessObject(
            name, item.category, owner, item.identity, item.lifecycle, code, self.line(*at)
        )

    def rule(self, name: str, rule: schema.Rule) -> facts.RuleRecord:
        at = ("rules", name)
        return facts.RuleRecord(
            rule=name,
            owner=rule.owner or self.owner,
            layer=rule.layer,
            places=tuple(
                (role, pointer)
                for role in _ROLES
                for pointer in self.pointers(getattr(rule, f"{role}_at"), (*at, f"{role}_at"))
            ),
            entry_points=self.pointers(rule.entry_points, (*at, "entry_points")),
            reason_codes=self.names(rule.reason_codes, (*at, "reason_codes")),
            effective_from=str(rule.effective.start or ""),
            effective_to=str(rule.effective.to or ""),
            timezone=rule.effective.timezone,
            risks=tuple(rule.risk),
            residual_risk=tuple(rule.residual_risk),
            line=self.line(*at),
        )

    def workflow(self, name: str, flow: schema.Workflow) -> facts.Workflow:
        at = ("workflows", name)
        if not 0 < sum(len(s.source) * len(s.to) for s in flow.allowed + flow.forbidden) <= MOST_TRANSITIONS:
            cause = f"workflow `{name}` should have from 1 to {MOST_TRANSITIONS} transitions"
            raise Unreadable(cause, "Add its transitions, or split it.", self.line(*at))
        # A state is spelt as it was first, so that `paid` and `PAID` are one.
        states = {state_key(flow.initial): flow.initial} if flow.initial else {}
        transitions = tuple(
            facts.Transition(
                source=states.setdefault(state_key(source), source),
                target=states.setdefault(state_key(target), target),
                allowed=key == "allowed",
                trigger=step.trigger,
                actor=step.actor,
                guards=tuple(step.guards),
                reason_code=step.reason_code,
                tests=self.pointers(step.test, (*at, key, number, "test")),
                line=self.line(*at, key, number),
            )
            for key, steps in (("allowed", flow.allowed), ("forbidden", flow.forbidden))
            for number, step in enumerate(steps)
            for source in step.source
            for target in step.to
        )
        _refuse_contradictions(transitions)
        if flow.initial and not any(flow.initial in (step.source, step.target) for step in transitions):
            cause = f"the initial state {flow.initial} is in no transition of `{name}`"
            raise Unreadable(cause, "Correct it, or add its transitions.", self.line(*at, "initial"))
        return facts.Workflow(
            name=name,
            transitions=transitions,
            states=tuple(states.values()),
            initial=flow.initial,
            enum=self.pointer(flow.enum, (*at, "enum")) if flow.enum else None,
            owner=flow.owner or self.owner,
            line=self.line(*at),
            ignored=tuple(flow.ignore),
        )

    def golden_case(self, name: str, case: schema.GoldenCase) -> facts.GoldenCase:
        at = ("golden_cases", name)
        if not case.test:
            raise Unreadable(f"golden case `{name}` has no test", "Give one as `path::name`.", self.line(*at))
        return facts.GoldenCase(
            name=name,
            tests=self.pointers(case.test, (*at, "test")),
            rules=self.names(case.rules, (*at, "rules")),
            reason_codes=self.names(case.reason_codes, (*at, "reason_codes")),
            given=tuple(case.given),
            when=case.when,
            then=tuple(case.then),
            line=self.line(*at),
        )

    def note(self, number: int, note: schema.Note) -> facts.Note:
        at = ("notes", number)
        source = self.pointer(note.source, (*at, "source")) if note.source else None
        return facts.Note(
            note.text, self.names(note.rules, (*at, "rules")), source, note.rejected, self.line(*at)
        )

    def names(self, names: list[str], at: Location) -> tuple[Named, ...]:
        return tuple(Named(name, self.line(*at, number)) for number, name in enumerate(names))

    def pointers(self, places: list[schema.Place], at: Location) -> tuple[Pointer, ...]:
        return tuple(self.pointer(place, (*at, number)) for number, place in enumerate(places))

    def pointer(self, place: schema.Place, at: Location) -> Pointer:
        path = posixpath.normpath(self.scope + schema.path_of(place.at))
        if path.partition("/")[0] == "..":
            fix = "Give the path from the folder of ruleward.yaml."
            raise Unreadable(f"`{place.at}` is outside the repository", fix, self.line(*at))
        return Pointer(path, place.at.partition("::")[2].strip(), place.quote, self.line(*at))


def _refuse_other_version(file: Structured) -> None:
    """First, because another version's keys would only give a list of unknown ones."""
    if file.value is not None and not isinstance(file.value, dict):
        return
    version = (file.value or {}).get("version")
    if version is None:
        raise Unreadable("the file gives no format version", f"Start it with `version: {schema.VERSION}`.", 1)
    if version != str(schema.VERSION):
        fix = f"Write `version: {schema.VERSION}`, or upgrade Ruleward if the file is in a newer format."
        raise Unreadable(f"format version {version} is not known", fix, file.line("version"))


def _refuse_contradictions(transitions: tuple[facts.Transition, ...]) -> None:
    """A ban with no actor or trigger is a ban for all of them."""
    allowed = [step for step in transitions if step.allowed]
    for ban in (step for step in transitions if not step.allowed):
        for step in allowed:
            if (
                (step.source, step.target) == (ban.source, ban.target)
                and ban.actor.casefold() in ("", step.actor.casefold())
                and ban.trigger.casefold() in ("", step.trigger.casefold())
            ):
                cause = f"{ban.source} -> {ban.target} is forbidden here, and allowed on line {step.line}"
                raise Unreadable(cause, "Keep one, or tell them apart by `actor` or `trigger`.", ban.line)


def _refuse_muddled_terms(vocabulary: tuple[facts.Term, ...]) -> None:
    terms: dict[str, facts.Term] = {}
    for term in vocabulary:
        if (first := terms.setdefault(term.term.casefold(), term)) is not term:
            cause = f"`{term.term}` is defined twice, first on line {first.line}"
            raise Unreadable(cause, "Keep one of the two.", term.line)
    for term in vocabulary:
        for word in term.rejected:
            if defined := terms.get(word.casefold()):
                cause = f"`{word}` is rejected here, and defined as a term on line {defined.line}"
                raise Unreadable(cause, "Take it out of `rejected`, or remove the term.", term.line)
