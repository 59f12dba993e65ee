"""`program-profile.json` and `business-rules.json`."""

import json
from collections import Counter
from collections.abc import Iterator, Mapping
from functools import lru_cache
from typing import Any, NamedTuple

from ruleward.model.cobol import RULE_TYPES, SCHEMA_VERSION, Field, LiftedRule, Note, Program

Document = dict[str, Any]

PROFILE_FILE, RULES_FILE, PAGE_FILE = "program-profile.json", "business-rules.json", "business-rules.md"
_LONGEST_PROGRAM_ID = 8
_HIGH_COMPLEXITY = 50
_LOCATED = ("W-STATEMENT-UNKNOWN", "W-LINE-SKIPPED", "W-PARAGRAPH-UNRESOLVED")
_OF_RULES = ("W-FIELD-UNRESOLVED", "W-LOW-CONFIDENCE")
_ENCODE = json.JSONEncoder(ensure_ascii=False, check_circular=False).encode


class Origin(NamedTuple):
    """Where a program and the other inputs came from."""

    path: str
    sha256: str
    members: Mapping[str, str]  # each copybook's path
    others: tuple[str, ...] = ()  # further programs in the file
    profile_path: str = PROFILE_FILE
    glossary: bool = False
    style_profile: bool = False


def profile_document(program: Program, origin: Origin) -> Document:
    return {
        "schemaVersion": SCHEMA_VERSION,
        "source": {
            "path": origin.path,
            "dialect": program.dialect,
            "format": program.format,
            "sha256": origin.sha256,
        },
        "identification": {
            "programId": program.name,
            "author": program.author,
            "dateWritten": program.date_written,
        },
        "environment": {
            "files": [
                dict(
                    zip(
                        ("logicalName", "ddName", "organization", "accessMode", "recordKey", "statusVar"),
                        file,
                        strict=True,
                    )
                )
                for file in program.files
            ]
        },
        "data": _data(program, origin),
        "procedure": _procedure(program),
        "metrics": {
            "loc": dict(zip(("total", "code", "comment"), program.lines, strict=True)),
            "cyclomatic": program.cyclomatic,
            "deadParagraphs": [each.name for each in program.paragraphs if not each.reachable],
            "statements": program.statements,
            "statementsNotUnderstood": sum(note.code == "W-STATEMENT-UNKNOWN" for note in program.notes),
        },
        "warnings": [
            {"code": note.code, "detail": note.detail, "line": note.line or None}
            for note in sorted(_profile_notes(program, origin), key=lambda note: (note.line, note))
        ],
        "chaining": {"styleProfileSeen": origin.style_profile},
    }


def rules_document(program: Program, origin: Origin) -> Document:
    counts = Counter(rule.type for rule in program.rules)
    notes = [*program.notes, *_nested(origin), *([] if origin.glossary else [Note("W-NO-GLOSSARY")])]
    exits = [each._asdict() for each in program.exits]
    live = {each.name for each in program.paragraphs if each.reachable}
    return {
        "schemaVersion": SCHEMA_VERSION,
        "source": {
            "profilePath": origin.profile_path,
            "programPath": origin.path,
            "programId": program.name,
            "sourceSha256": origin.sha256,
        },
        "summary": {
            "ruleCount": len(program.rules),
            "byType": {name: counts[name] for name in RULE_TYPES},
            "unreachableRules": sum(not rule.reachable for rule in program.rules),
        },
        "rules": [
            _rule(rule, origin) for rule in sorted(program.rules, key=lambda rule: (rule.line, rule.id))
        ],
        "paths": dict(program.paths),
        "programExit": min(exits, key=lambda each: each["paragraph"] not in live, default=None),
        "programExits": exits,
        "warnings": sorted({_warning(note, origin) for note in notes}),
        "chaining": {"styleProfileSeen": origin.style_profile, "profileSchemaVersion": SCHEMA_VERSION},
    }


def dump(document: Document) -> bytes:
    """Each entry of a list takes one line, so that a diff or a search shows whole rules."""
    return b"".join([piece.encode("utf-8", "backslashreplace") for piece in (*_pieces(document, "\n"), "\n")])


def _pieces(value: object, newline: str) -> Iterator[str]:
    inner = newline + "  "
    if isinstance(value, dict) and value:
        for number, (key, each) in enumerate(value.items()):
            yield f"{',' if number else '{'}{inner}{_ENCODE(key)}: "
            yield from _pieces(each, inner)
        yield newline + "}"
    elif isinstance(value, list) and value:
        yield from [f"{',' if number else '['}{inner}{_ENCODE(each)}" for number, each in enumerate(value)]
        yield newline + "]"
    else:
        yield _ENCODE(value)


def _rule(rule: LiftedRule, origin: Origin) -> Document:
    copied = rule.copied
    return {
        "id": rule.id,
        "groupId": rule.group,
        "parentId": rule.parent,
        "paragraph": rule.paragraph,
        "section": rule.section,
        "startLine": rule.line,
        "endLine": rule.end_line,
        "type": rule.type,
        "role": rule.role,
        "statement": rule.statement,
        "trigger": _trigger(*rule.trigger) if rule.trigger else "ALWAYS",
        "expression": rule.expression,
        "dataItems": {"reads": list(map(_field, rule.reads)), "writes": list(map(_field, rule.writes))},
        "domainTerms": rule.terms,
        "sourceSnippet": rule.snippet,
        "copybook": copied
        and {
            "member": copied.member,
            "path": origin.members[copied.member],
            "startLine": copied.line,
            "endLine": copied.end_line,
        },
        "confidence": rule.confidence,
        "reachable": rule.reachable,
    }


def _trigger(head: str, arm: str, priority: int | None, condition: str) -> Document:
    return {"head": head, "arm": arm, "priority": priority, "condition": condition}


@lru_cache(maxsize=4096)
def _field(field: Field) -> Document:
    return field._asdict()


def _warning(note: Note, origin: Origin) -> str:
    if note.code in _LOCATED:
        return f"{note.code}:{origin.path}:{note.line}: {note.detail}"
    return f"{note.code}:{note.detail}" if note.detail else note.code


def _data(program: Program, origin: Origin) -> Document:
    records = program.records
    return {
        "fileSection": [
            {"fd": each.file, "record01": each.name} for each in records if each.section == "FILE"
        ],
        "workingStorage": [
            {"name": each.name, "flags": each.flags}
            for each in records
            if each.section in ("WORKING-STORAGE", "LOCAL-STORAGE")
        ],
        "linkage": [{"name": each.name} for each in records if each.section == "LINKAGE"],
        "copybooks": [
            {
                "member": member,
                "resolvedPath": origin.members.get(member),
                "replacing": replacing,
                "includedAtLine": line,
            }
            for member, line, replacing in program.copies
        ],
    }


def _procedure(program: Program) -> Document:
    # To perform a section is to enter its first paragraph.
    entries = {each.section: each.name for each in reversed(program.paragraphs)}
    fan_in = Counter(entries.get(edge.target, edge.target) for edge in program.performs)
    fan_out = Counter(edge.source for edge in program.performs)
    return {
        "paragraphs": [
            {
                "name": each.name,
                "section": each.section,
                "startLine": each.line,
                "endLine": each.end_line,
                "loc": each.end_line - each.line + 1,
                "fanIn": fan_in[each.name],
                "fanOut": fan_out[each.name],
                "maxNestingDepth": each.depth,
                "reachable": each.reachable,
                "implicit": each.implicit,
                "copybook": each.member or None,
            }
            for each in program.paragraphs
        ],
        "performEdges": [
            dict(zip(("from", "to", "kind", "condition", "line"), edge, strict=True))
            for edge in sorted(program.performs, key=lambda edge: (edge.line, edge.target))
        ],
        "callEdges": [
            {
                "from": source,
                "target": target,
                "callType": "dynamic" if dynamic else "static",
                "line": line,
                "using": using,
                "external": True,
            }
            for source, target, dynamic, line, using in program.calls
        ],
        "gotoEdges": [
            {"from": edge.source, "to": edge.target, "line": edge.line}
            for edge in sorted(program.gotos, key=lambda edge: (edge.line, edge.target))
        ],
        "execSqlBlocks": [
            {"verb": each.verb, "tables": each.tables, "hostVars": each.host_variables, "line": each.line}
            for each in program.embedded
            if each.language == "SQL"
        ],
        "execCicsBlocks": _commands(program, "CICS"),
        "execDliBlocks": _commands(program, "DLI"),
    }


def _commands(program: Program, language: str) -> list[Document]:
    blocks = (each for each in program.embedded if each.language == language)
    return [{"verb": each.verb, "args": dict(each.options), "line": each.line} for each in blocks]


def _profile_notes(program: Program, origin: Origin) -> list[Note]:
    notes = [note for note in program.notes if note.code not in _OF_RULES] + _nested(origin)
    notes += [Note("W-DEAD-CODE", each.name, each.line) for each in program.paragraphs if not each.reachable]
    if len(program.name) > _LONGEST_PROGRAM_ID:
        notes.append(Note("W-PROGID-TOO-LONG", program.name))
    if program.cyclomatic > _HIGH_COMPLEXITY:
        notes.append(Note("W-HIGH-COMPLEXITY", f"cyclomatic complexity {program.cyclomatic}"))
    return notes


def _nested(origin: Origin) -> list[Note]:
    return [Note("W-NESTED-PROGRAMS", ", ".join(origin.others))] if origin.others else []
