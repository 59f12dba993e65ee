"""The pack's terms, objects, workflows and golden cases, from the entries of the semantics files."""

from ruleward.catalog.semantics import rules_called
from ruleward.checks.semantics import workflow_gap
from ruleward.checks.semantics.context import Context
from ruleward.checks.semantics.places import enum_at, live_tests
from ruleward.generate.pack import evidence, proof
from ruleward.generate.pack.evidence import UNKNOWN, Json
from ruleward.generate.pack.limits import Ids, most, short
from ruleward.generate.pack.rules import rule_id
from ruleward.generate.pack.task import Given, Selected, Task
from ruleward.model.semantics import BusinessObject, GoldenCase, Term, Transition, Workflow

_MOST_STATES, _MOST_TRANSITIONS = 50, 100


class Domain:
    """Collects the sections. `rule_ids` holds the rules that are in the pack: a guard may name no other."""

    def __init__(self, task: Task, given: Given, rule_ids: Ids) -> None:
        self._view, self._given, self._rule_ids = task.change.head, given, rule_ids
        self._ids = Ids()
        self.terms: list[Json] = []
        self.objects: list[Json] = []
        self.workflows: list[Json] = []
        self.object_files: list[str] = []
        self.state_machines: list[str] = []
        self.tested: list[Json] = []  # entries of the validation map
        self.to_review: list[Json] = []
        self.gaps: list[str] = []
        self.left_out: list[str] = []
        for file in task.files:
            for term in file.terms:
                self._term(file, term)
            for item in file.objects:
                self._object(file, item)
            for flow in file.workflows:
                self._workflow(file, flow)
            for case in file.golden_cases:
                self._golden_case(case)

    def _term(self, file: Selected, term: Term) -> None:
        name, context = short(term.term), term.context or file.scope.rstrip("/") or UNKNOWN
        if any(
            (name.casefold(), context) == (old["term"].casefold(), old["owning_context"])
            for old in self.terms
        ):
            context += f" ({file.path})"
        _, found = proof.located(self._view, "its definition", filter(None, [term.source]))
        self.terms.append(
            {
                "term": name,
                "meaning": term.meaning,
                "owning_context": context,
                "aliases_or_conflicts": [f"rejected: {word}" for word in term.rejected],
                "evidence": [
                    evidence.stated(f"{file.path}:{term.line} defines it.", file.path),
                    *found,
                    *evidence.unknown({"owning context": context != UNKNOWN}),
                ],
            }
        )
        if len(self.terms) <= most("business_vocabulary"):
            self.to_review.append(evidence.for_review("term", name, ""))

    def _object(self, file: Selected, item: BusinessObject) -> None:
        name = self._ids.of(("object", file.scope, item.name), f"OBJ.{item.name}")
        places, found = proof.located(self._view, "its model", item.code)
        fields = {"owner": item.owner, "identity": item.identity, "lifecycle": item.lifecycle}
        self.objects.append(
            {"object_id": name, "name": item.name, "category": item.category}
            | {key: value or UNKNOWN for key, value in fields.items()}
            | {
                "evidence": [
                    evidence.stated(f"{file.path}:{item.line} describes it.", file.path),
                    *evidence.unknown(fields),
                    *found,
                ]
            }
        )
        self.object_files += [f"{name} -> {place}" for place in places]
        if len(self.objects) <= most("business_objects"):
            self.to_review.append(evidence.for_review("object", name, item.owner))

    def _workflow(self, file: Selected, flow: Workflow) -> None:
        gaps = [f"{gap.finding}." for gap in workflow_gap.gaps(Context(self._view, file.scope), flow)]
        self.gaps += [gap[0].upper() + gap[1:] if gap.startswith("the ") else gap for gap in gaps]
        if reason := self._unfit(flow):
            self.left_out.append(f"The workflow `{flow.name}` is left out: {reason}.")
            return
        name = self._ids.of(("workflow", file.scope, flow.name), flow.name)
        places, found = proof.located(self._view, "its enum", filter(None, [flow.enum]))
        for place in places:
            self.state_machines.append(f"{name} -> {place}")
            if enum := enum_at(self._view, place):
                members = ", ".join(member.name for member in enum.members)
                found = [evidence.in_source(f"{place} has the members {members}.", place.path)]
        self.workflows.append(
            {
                "workflow_id": name,
                "name": flow.name,
                "owner": flow.owner or UNKNOWN,
                "states": [short(state) for state in flow.states],
                "transitions": [self._transition(file, name, step) for step in flow.transitions],
                "evidence": [
                    evidence.stated(f"{file.path}:{flow.line} describes it.", file.path),
                    *found,
                    *evidence.unknown({"owner": flow.owner, "enum": flow.enum}),
                    *map(evidence.question, gaps),
                ],
            }
        )
        self.to_review.append(evidence.for_review("workflow", name, flow.owner, *gaps))

    def _unfit(self, flow: Workflow) -> str:
        if len({step.allowed for step in flow.transitions}) < 2:
            return "the format needs an allowed and a forbidden transition, and none may be made up"
        too_large = len(flow.states) > _MOST_STATES or len(flow.transitions) > _MOST_TRANSITIONS
        return (
            "it is past the format's limits" if too_large or len(self.workflows) == most("workflows") else ""
        )

    def _transition(self, file: Selected, workflow_id: str, step: Transition) -> Json:
        rules = (rule for guard in step.guards for rule in rules_called(self._view, file.scope, guard))
        guards = [rule_id(self._rule_ids, rule) for rule in rules if (rule.scope, rule.id) in self._rule_ids]
        said = [
            evidence.stated(
                f"{file.path}:{step.line} {'allows' if step.allowed else 'forbids'} it.", file.path
            ),
            *evidence.unknown({"trigger": step.trigger, "actor": step.actor}),
        ]
        if step.tests or not step.allowed:
            claim = f"{workflow_id}:{step.source}->{step.target}"
            claim = claim if claim == short(claim) else workflow_id
            self.tested.append(
                proof.validated(self._given, "workflow", claim, live_tests(self._view, step.tests))
            )
            said += self.tested[-1].get("evidence", ())
        return {
            "from": short(step.source),
            "to": short(step.target),
            "trigger": step.trigger or UNKNOWN,
            "actor": step.actor or UNKNOWN,
            "guard_rule_ids": list(dict.fromkeys(guards)),
            "allowed": step.allowed,
            "reason_code": step.reason_code,
            "evidence": said,
        }

    def _golden_case(self, case: GoldenCase) -> None:
        tests = live_tests(self._view, case.tests)
        self.tested.append(proof.validated(self._given, "golden_case", short(case.name), tests))
