"""The gate's projection of a program: what each rule says, and digests that change only when that does."""

import json
import re
from collections.abc import Iterator, Mapping

from ruleward.model.cobol import LiftedRule
from ruleward.model.cobol_logic import Basis, CobolLogic, Flow, Logic, Mark, Performed
from ruleward.model.digest import digest
from ruleward.readers.cobol.action import Action
from ruleward.readers.cobol.callers import performed
from ruleward.readers.cobol.conditions import spelled_out
from ruleward.readers.cobol.data import Item
from ruleward.readers.cobol.drafts import Draft
from ruleward.readers.cobol.naming import is_message
from ruleward.readers.cobol.numbering import Numbering
from ruleward.readers.cobol.parsing import Parsed, parse, without_collector
from ruleward.readers.cobol.phrasing import expanded, listed, sentence
from ruleward.readers.cobol.program import lift

_BLANK = ("ZERO", "SPACES", "LOW-VALUES")
_LITERAL_OR_DECIMAL = re.compile(r"'[^']*'|(?<![\w.-])\d*+\.\d++")


@without_collector
def read_logic(data: bytes, glossary: str = "[]", *, includes: Mapping[str, bytes]) -> CobolLogic:
    """`glossary` is JSON: pairs of a name and its display name."""
    programs, numbering = parse(data, includes, dict(json.loads(glossary))), Numbering()
    rules: list[Logic] = []
    performs: list[Performed] = []
    for parsed in programs:
        lifted = dict(zip(parsed.found.drafts, lift(parsed, numbering).rules, strict=True))
        rules += _Projection(parsed).rules(lifted)
        performs += performed(parsed, lifted)
    flow = Flow(tuple(name for parsed in programs for name in parsed.names if name), tuple(performs))
    gaps = sorted({gap for parsed in programs for gap in _gaps(parsed)})
    return CobolLogic((programs[0].name or "?") if programs else "", tuple(rules), tuple(gaps), flow)


def _gaps(parsed: Parsed) -> Iterator[tuple[int, str]]:
    procedure = parsed.places[parsed.blocks[0].first - 1].line
    for note in parsed.notes:
        if note.code == "W-STATEMENT-UNKNOWN":
            yield note.line, f"`{note.detail}` is not understood"
        elif note.code == "W-NO-STATEMENTS":
            yield note.line, f"program {note.detail} has no statements"
        elif note.code == "W-COPY-UNRESOLVED" and note.line > procedure and parsed.found.statements:
            yield note.line, f"copybook {note.detail} is not found, so its statements are unknown"


class _Projection:
    def __init__(self, parsed: Parsed) -> None:
        self.parsed = parsed
        self._bases: dict[tuple[Item, str], Basis | None] = {}

    def rules(self, lifted: Mapping[Draft, LiftedRule]) -> Iterator[Logic]:
        pairs = lifted.items()
        # What is a rule of its own is no part of a decision's outcome, so one edit is one change.
        apart = {(draft.parent, id(draft.action)) for draft, rule in pairs if rule.role != "plumbing"}
        decisions: dict[Draft | None, tuple[str, str]] = {}  # for each draft, the nearest decision around it
        for draft, rule in pairs:
            parent = draft.parent and lifted[draft.parent]
            direct = parent and parent.role == "decision"
            decisions[draft] = (
                (parent.id, draft.branch) if parent and direct else decisions.get(draft.parent, ("", ""))
            )
            steps = [
                (label, step) for label, step in draft.steps if step.logic and (draft, id(step)) not in apart
            ]
            yield self._logic(draft, rule, steps, *decisions[draft])

    def _logic(self, draft: Draft, rule: LiftedRule, steps: list[tuple[str, Action]], *parent: str) -> Logic:
        action, plumbing = draft.action, rule.role == "plumbing"
        outcome = tuple(
            (("otherwise " if label == "ELSE" else "") + step.clause, digest(label, _plain(step.logic)))
            for label, step in steps
        )
        bases = () if plumbing else self._rests_on(action, [step for _, step in steps])
        reads, writes = _names(action.reads), _names(action.writes)
        core = _plain(action.logic)
        mark = Mark(
            action.type[0] + digest(*(writes or reads))[:5],
            digest(core)[:6],
            digest(core, *(logic for _, logic in outcome), *(basis.logic for basis in bases))[:10],
            digest(
                draft.path.digest if action.about in ("WHEN", "OTHER") else draft.outer.digest, draft.branch
            )[:8],
        )
        nearest = draft.path.spoken[-1].text if draft.path.spoken else ""
        statement = sentence(f"when {nearest}, {action.clause}" if nearest else action.clause)
        member, member_line = (rule.copied.member, rule.copied.line) if rule.copied else ("", 0)
        place = rule.line, rule.end_line, rule.paragraph
        quote = "".join(rule.code[:1])[:200]
        logic = Logic(
            rule.id,
            rule.role,
            mark,
            *place,
            statement,
            quote,
            member,
            member_line,
            rule.reachable,
            rule.confidence,
        )
        if plumbing:
            return logic
        return logic._replace(
            when=draft.path.words,
            steps=outcome,
            bases=bases,
            parent=parent[0],
            branch=parent[1],
            reads=reads,
            writes=writes,
        )

    def _rests_on(self, action: Action, steps: list[Action]) -> tuple[Basis, ...]:
        if action.about == "OTHER":  # the arms before it answer for what it tests
            action = action._replace(reads=())
        moved = (item for step in steps if step.type in ("MAPPING", "FLAG-MUTATION") for item in step.reads)
        uses = [
            (item, "value") for item in (*action.reads, *moved) if not is_message(item) or item.level == 88
        ]
        if action.type == "CALCULATION":
            uses += [(item, "picture") for item in (*action.writes, *action.reads)]
        for use in uses:
            if use not in self._bases:
                self._bases[use] = self._basis(*use)
        return tuple(basis for use in dict.fromkeys(uses) if (basis := self._bases[use]))

    def _basis(self, item: Item, aspect: str) -> Basis | None:
        scope = self.parsed.scope
        name = scope.term(item.name)
        table = next((each.redefines for each in item.lineage() if each.redefines), None)
        if aspect == "picture":
            words, logic = f"{name} is PIC {item.picture}", expanded(item.picture)
        elif item.level == 88:
            test = spelled_out(item, scope)
            words, logic = f"{name} means that {test and test.yes.words.text}", repr(sorted(item.values))
        else:
            item = item if item.values or not table else table
            values = list(_values_in(item))
            values = values if any(map(_is_figure, values)) else []
            words, logic = f"{name} has the value{'s' * (len(values) > 1)} {listed(values)}", " ".join(values)
        if not (logic and item.place):
            return None
        quote = self.parsed.source.layouts[item.place.member].code[item.place.own_line - 1].strip()[:200]
        return Basis(
            words, digest(item.name, aspect, _plain(logic)), item.place.member, item.place.own_line, quote
        )


def _values_in(item: Item) -> Iterator[str]:
    """A table of rates is usually a group of values that another item redefines."""
    todo = [item]
    while todo:
        each = todo.pop()
        if each.level != 88:
            yield from (value for value, _ in each.values)
            todo += reversed(each.children)


def _is_figure(value: str) -> bool:
    """Neither an empty start nor a heading or a message."""
    wording = value.count(" ", 1, len(value.rstrip("' "))) > 1 and not any(map(str.isdigit, value))
    return bool(value.strip("+-0. '")) and value not in _BLANK and not wording


def _names(items: tuple[Item, ...]) -> tuple[str, ...]:
    return tuple(dict.fromkeys(item.name for item in items))


def _plain(logic: str) -> str:
    """`0.10`, `.10` and `0.1` are one number."""
    if "." not in logic:
        return logic
    return _LITERAL_OR_DECIMAL.sub(
        lambda m: m[0] if m[0][0] == "'" else m[0].strip("0").rstrip(".") or "0", logic
    )
