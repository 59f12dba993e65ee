"""A file's programs, each with its structure and all its rules."""

from collections.abc import Mapping
from itertools import islice

from ruleward.model.cobol import Copied, Field, LiftedRule, Note, Paragraph, Program, Role
from ruleward.readers.cobol.classify import roles, rule_type
from ruleward.readers.cobol.data import Item
from ruleward.readers.cobol.drafts import Draft
from ruleward.readers.cobol.layout import LONGEST_LINE
from ruleward.readers.cobol.numbering import Numbering
from ruleward.readers.cobol.parsing import Parsed, parse, without_collector
from ruleward.readers.cobol.phrasing import sentence

_LONGEST_SNIPPET = 40  # lines; a longer decision cites its condition, and its statements cite themselves
_CODE_LINES = 4
_DEEP = 3


@without_collector
def read_programs(
    data: bytes, includes: Mapping[str, bytes], glossary: Mapping[str, str]
) -> tuple[Program, ...]:
    """`includes` holds copybooks by the names that `copy_names` gives, and `glossary` display names."""
    numbering = Numbering()
    return tuple(lift(parsed, numbering) for parsed in parse(data, includes, glossary))


def lift(parsed: Parsed, numbering: Numbering) -> Program:
    found, data, layout = parsed.found, parsed.scope.data, parsed.source.layouts[""]
    lifter = _Lifter(parsed, numbering)
    rules = tuple(map(lifter.rule, found.drafts, roles(found.drafts)))
    unresolved = [
        Note("W-FIELD-UNRESOLVED", field.name) for field in lifter.fields.values() if field.pic is None
    ]
    doubtful = [Note("W-LOW-CONFIDENCE", rule.id) for rule in rules if rule.confidence < 0.5]
    return Program(
        name=parsed.name,
        author=layout.entries.get("AUTHOR") or None,
        date_written=layout.entries.get("DATE-WRITTEN") or None,
        format="free" if layout.format == "free" else "fixed",
        dialect=_dialect(layout.lines),
        lines=(len(layout.lines), sum(map(bool, layout.code)), layout.comments),
        files=tuple(data.files.values()),
        records=tuple(data.records),
        copies=tuple(parsed.source.copies),
        paragraphs=tuple(_paragraph(parsed, at) for at, name in enumerate(parsed.names) if name),
        performs=tuple(found.performs),
        gotos=tuple(found.gotos),
        calls=tuple(found.calls),
        embedded=tuple(found.embedded),
        exits=tuple(found.exits),
        cyclomatic=1 + found.branches,
        statements=found.statements,
        rules=rules,
        defaults=tuple(lifter.groups[group] for group in found.defaults),
        paths=tuple(sorted(found.paths.named.items())),
        notes=tuple(parsed.notes + unresolved + doubtful),
    )


def _dialect(lines: list[str]) -> str:
    directives = [line.lstrip().upper() for line in lines[:50]]
    if any(line.startswith("$SET") for line in directives):
        return "micro-focus"
    return (
        "gnucobol"
        if any(line.startswith(">>") and "SOURCE" in line for line in directives)
        else "ibm-enterprise-cobol"
    )


def _paragraph(parsed: Parsed, at: int) -> Paragraph:
    block = parsed.blocks[at]
    first = block.first if block.name else block.sentences[0][0].first
    line = parsed.places[first].line
    end_line = _end_line(parsed, "", parsed.places[max(first, block.last)].line)
    depth = parsed.found.depths[at]
    return Paragraph(
        parsed.names[at],
        block.section,
        line,
        end_line,
        depth,
        at in parsed.reached,
        not block.name,
        parsed.places[first].member,
    )


def _statement(draft: Draft) -> str:
    clause = draft.action.clause
    if (
        "; otherwise " in clause and draft.outer.spoken and draft.test
    ):  # "otherwise" answers the IF's own condition alone
        return sentence(f"{draft.preface}when {draft.outer.words}: if {draft.test.yes.words.text}, {clause}")
    return sentence(f"{draft.preface}when {draft.path.words}, {clause}" if draft.path.spoken else clause)


def _end_line(parsed: Parsed, member: str, line: int) -> int:
    return parsed.source.layouts[member].continued.get(line, line)


def _written(draft: Draft) -> tuple[Item, ...]:
    return draft.action.writes + tuple([item for _, step in draft.steps for item in step.writes])


class _Fields(dict[Item, Field]):
    def __missing__(self, item: Item) -> Field:
        return self.setdefault(item, item.describe())


class _Lifter:
    def __init__(self, parsed: Parsed, numbering: Numbering) -> None:
        self.parsed, self.numbering = parsed, numbering
        self.fields = _Fields()
        self.groups: dict[object, str] = {}
        self.ids: dict[Draft | None, str] = {}
        self.first_exits = {each.paragraph: each.line for each in reversed(parsed.found.exits)}

    def rule(self, draft: Draft, role: Role) -> LiftedRule:
        parsed, action = self.parsed, draft.action
        paragraph = parsed.names[draft.block]
        self.ids[draft] = self.numbering.next("BR", paragraph)
        if draft.group and draft.group not in self.groups:
            self.groups[draft.group] = self.numbering.next("G", paragraph)
        reads, writes = self._fields(draft.path.items + action.reads), self._fields(_written(draft))
        statement = _statement(draft)
        glossary = parsed.scope.glossary
        terms = (
            {glossary[each.name]: None for each in reads + writes if each.name in glossary}
            if glossary
            else {}
        )
        line, end_line, copied, snippet, code = self._citation(draft)
        return LiftedRule(
            id=self.ids[draft],
            group=self.groups.get(draft.group),
            parent=self.ids.get(draft.parent),
            paragraph=paragraph,
            section=parsed.blocks[draft.block].section,
            line=line,
            end_line=end_line,
            copied=copied,
            type=rule_type(draft),
            role=role,
            statement=statement,
            trigger=draft.trigger,
            expression=action.expression or None,
            reads=reads,
            writes=writes,
            terms=tuple(term for term in terms if term.lower() in statement.lower()) if terms else (),
            snippet=snippet,
            code=code,
            confidence=self._confidence(draft, reads + writes, bool(terms), end_line),
            reachable=draft.live and draft.block in parsed.reached,
            row=draft.row,
        )

    def _fields(self, items: tuple[Item, ...]) -> tuple[Field, ...]:
        return tuple(map(self.fields.__getitem__, dict.fromkeys(items)))

    def _citation(self, draft: Draft) -> tuple[int, int, Copied | None, str, tuple[str, ...]]:
        places = self.parsed.places
        first, last = places[draft.first], places[draft.last]
        if last.member != first.member or not 0 <= last.own_line - first.own_line < _LONGEST_SNIPPET:
            last = places[draft.head_last]
        own_end = max(last.own_line, first.own_line) if last.member == first.member else first.own_line
        own_end = _end_line(self.parsed, first.member, own_end)
        layout, span = self.parsed.source.layouts[first.member], slice(first.own_line - 1, own_end)
        snippet = "\n".join(layout.lines[span])
        code = tuple(
            [line[:LONGEST_LINE].strip() for line in islice(filter(None, layout.code[span]), _CODE_LINES)]
        )
        if first.member:
            return first.line, first.line, Copied(first.member, first.own_line, own_end), snippet, code
        return first.line, own_end, None, snippet, code

    def _confidence(self, draft: Draft, fields: tuple[Field, ...], in_glossary: bool, end_line: int) -> float:
        glossary = self.parsed.scope.glossary
        tenths = (
            2 * bool([field for field in fields if field.pic is None and field.name not in glossary])
            + 2 * draft.action.dynamic
            + (self.parsed.found.depths[draft.block] >= _DEEP)
            + (self.first_exits.get(self.parsed.names[draft.block], end_line) < end_line)
            + (not in_glossary)
            + 5 * (not draft.understood)
        )
        return max(1, 10 - tenths) / 10
