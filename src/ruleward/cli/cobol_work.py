"""One file's share of `ruleward cobol`, run in a worker process when there are several."""

import os
from collections.abc import Iterator, Mapping, Sequence
from hashlib import sha256
from typing import NamedTuple

from ruleward.catalog.cobol_ids import assign_ids
from ruleward.checks.cobol_output import hard_faults, page_faults, soft_faults
from ruleward.model.cobol import SUPPLIED_COPYBOOKS, Program, Ranges
from ruleward.model.errors import CannotCheck, Unreadable
from ruleward.model.limits import COBOL_BYTES
from ruleward.readers.cobol.logic import read_logic
from ruleward.readers.cobol.numbering import stem_of
from ruleward.readers.cobol.parsing import without_collector
from ruleward.readers.cobol.program import read_programs
from ruleward.repo.cobol_on_disk import Located, read_copybooks
from ruleward.repo.files import read_file, write_file
from ruleward.repo.on_disk import shown
from ruleward.report.cobol_json import (
    PAGE_FILE,
    PROFILE_FILE,
    RULES_FILE,
    Origin,
    dump,
    profile_document,
    rules_document,
)
from ruleward.report.cobol_page import render_page
from ruleward.report.plain import counted

_REMAKE = "Make the profile again with `ruleward cobol profile`, or leave out --profile."
_WORTH_SAYING = {
    "W-STATEMENT-UNKNOWN": "not understood: {}",
    "W-COPY-UNRESOLVED": "copybook {} is not found; give its folder with --copybook-dir",
    "W-COPY-RECURSIVE": "copybook {} copies itself, and is read once",
    "W-NO-STATEMENTS": "program {} has no statements",
}
_MOST_REMARKS = 10


class Task(NamedTuple):
    program: Located
    out: str
    rules: bool  # false for the profile alone
    glossary: Mapping[str, str] | None
    profile: str | None
    style_profile: bool


class Result(NamedTuple):
    wrote: list[str]
    remarks: list[str]
    checkpoints: list[str]
    error: CannotCheck | None = None


@without_collector
def work(task: Task) -> Result:
    """An error is returned, so that one bad file does not stop a folder."""
    result = Result([], [], [])
    try:
        _work(task, result)
    except Unreadable as error:
        return result._replace(error=error.at(shown(task.program.path)))
    except CannotCheck as error:
        return result._replace(error=error)
    return result


def _work(task: Task, result: Result) -> None:
    path = shown(task.program.path)
    data = read_file(path, COBOL_BYTES)
    checksum = sha256(data).hexdigest()
    given = _verified(task.profile, checksum, path) if task.profile else None
    copybooks = read_copybooks(data, task.program.path, task.program.library)
    includes = {name: content for name, (_, content) in copybooks.items()}
    programs = read_programs(data, includes, task.glossary or {})
    if not programs:
        if task.program.named:
            raise Unreadable(
                "it is not a COBOL program: it has no PROGRAM-ID or PROCEDURE DIVISION",
                "If it is a copybook, give a program that copies it.",
            )
        result.remarks.append(f"{path}: a copybook, not a program; skipped")
        return
    if task.program.pins and task.rules:
        logic = read_logic(data, includes=includes).rules
        ids = dict(zip((rule.id for rule in logic), assign_ids(logic, task.program.pins), strict=True))
        programs = tuple(_renamed(program, ids) for program in programs)
    members = {name: file for name, (file, _) in copybooks.items()}
    for number, program in enumerate(programs):
        others = () if number else tuple(each.name for each in programs[1:])
        origin = Origin(
            path, checksum, members, others, PROFILE_FILE, task.glossary is not None, task.style_profile
        )
        out = (
            os.path.join(task.out, f"{number + 1}-{stem_of(program.name.upper())[:60]}")
            if number
            else task.out
        )
        files = (
            {}
            if given is not None and not number
            else {PROFILE_FILE: dump(profile_document(program, origin))}
        )
        if task.rules:
            files |= _rule_files(program, origin, task, None if number else given)
        for name, content in files.items():
            write_file(os.path.join(out, name), content)
        size = (
            counted(len(program.rules), "rule")
            if task.rules
            else counted(len(program.paragraphs), "paragraph")
        )
        written = ", ".join(os.path.normpath(os.path.join(out, name)) for name in files)
        result.wrote.append(f"{program.name or path}: {size}; wrote {written}")
        result.remarks.extend(_remarks(program, path))
        result.checkpoints.extend(_checkpoints(program, task, len(members), list(files)))


def _verified(profile_path: str, checksum: str, path: str) -> Ranges:
    from ruleward.readers.cobol.profile import read_profile

    try:
        profile = read_profile(read_file(profile_path))
    except Unreadable as error:
        raise CannotCheck(error.cause, _REMAKE, profile_path, error.line) from None
    if profile.sha256 != checksum:
        raise CannotCheck(
            f"E-SOURCE-DRIFT: {path} has changed since the profile was made", _REMAKE, profile_path
        )
    return profile.ranges


def _rule_files(program: Program, origin: Origin, task: Task, given: Ranges | None) -> dict[str, bytes]:
    ranges = {each.name: [(each.line, each.end_line)] for each in program.paragraphs}
    if given is not None:
        # Another analyser knows no paragraph without a header, nor one that a copybook brings.
        ours = (each.name for each in program.paragraphs if each.implicit or each.member or " " in each.name)
        ranges = {name: ranges[name] for name in ours} | given
        origin = origin._replace(profile_path=shown(os.path.abspath(task.profile or "")))
    document = rules_document(program, origin)
    hashes = origin.sha256, sha256(read_file(origin.path, COBOL_BYTES)).hexdigest()
    if fault := next(hard_faults(document, ranges, hashes), None):
        raise CannotCheck(
            fault,
            "Run it again, and report it if it recurs." if given is None else _REMAKE,
            task.profile or origin.path,
        )
    warnings = sorted({*document["warnings"], *soft_faults(document, program.defaults)})
    page = render_page(program, origin, warnings)
    document["warnings"] = sorted({*warnings, *page_faults(page, RULES_FILE)})
    return {RULES_FILE: dump(document), PAGE_FILE: page.encode("utf-8", "backslashreplace")}


def _renamed(program: Program, ids: Mapping[str, str]) -> Program:
    """With the ids that the lock pins, as the gate has them."""
    rules = (
        rule._replace(id=ids[rule.id], parent=rule.parent and ids[rule.parent]) for rule in program.rules
    )
    notes = (
        note._replace(detail=ids[note.detail]) if note.code == "W-LOW-CONFIDENCE" else note
        for note in program.notes
    )
    return program._replace(rules=tuple(rules), notes=tuple(notes))


def _remarks(program: Program, path: str) -> list[str]:
    notes = sorted(
        (
            note
            for note in program.notes
            if note.code in _WORTH_SAYING and not note.detail.startswith(SUPPLIED_COPYBOOKS)
        ),
        key=lambda note: note.line,
    )
    lines = [f"{path}:{note.line}: warning: {_WORTH_SAYING[note.code].format(note.detail)}" for note in notes]
    more = len(lines) - _MOST_REMARKS
    return lines[:_MOST_REMARKS] + (
        [f"{path}: {counted(more, 'more warning')} in the JSON"] if more > 0 else []
    )


def _checkpoints(program: Program, task: Task, copybooks: int, files: Sequence[str]) -> Iterator[str]:
    codes = [note.code for note in program.notes]
    yield f"profile=ok programId={program.name}"
    missing, dead = codes.count("W-COPY-UNRESOLVED"), sum(not each.reachable for each in program.paragraphs)
    yield f"helpers=ok glossaryTerms={len(task.glossary or ())} copybooks={copybooks} missing={missing}"
    yield f"walk=ok paragraphs={len(program.paragraphs)} unreachable={dead}"
    yield f"segment=ok statements={program.statements} notUnderstood={codes.count('W-STATEMENT-UNKNOWN')}"
    if task.rules:
        yield f"lift=ok rules={len(program.rules)}"
        yield f"merge=ok groups={len({rule.group for rule in program.rules} - {None})}"
        yield f"resolve=ok unresolved={codes.count('W-FIELD-UNRESOLVED')}"
        yield f"score=ok lowConfidence={codes.count('W-LOW-CONFIDENCE')}"
    yield f"emit=ok files={','.join(files)}"
