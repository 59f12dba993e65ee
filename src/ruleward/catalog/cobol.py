"""COBOL rules in the catalog: decisions and calculations, and whatever else a test, a hint or the lock names."""

import json
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from ruleward.catalog.cobol_ids import assign_ids
from ruleward.catalog.cobol_index import CITED, MEMBERS, MOVED
from ruleward.catalog.pins import pins_of
from ruleward.catalog.rules import declare
from ruleward.catalog.tables import PINS, STATED, report
from ruleward.catalog.view import Row, Table, View, files_of, scoped
from ruleward.model.cobol_logic import CobolLogic, Flow, Logic, id_stem
from ruleward.model.digest import digest
from ruleward.model.errors import CannotCheck
from ruleward.model.findings import Evidence, Finding, found
from ruleward.model.ids import bare, id_key
from ruleward.model.limits import COBOL_BYTES
from ruleward.model.rules import Place, Rule
from ruleward.model.source import Source
from ruleward.repo.cobol_members import choose, closure, member_key
from ruleward.repo.facts import Job, Reader, Refused


class Stated(NamedTuple):
    """One file's rules, as drift compares them."""

    program: str
    ids: tuple[str, ...]  # of `rules`, without a qualifier
    rules: tuple[Logic, ...]
    members: tuple[tuple[str, str], ...]  # each copybook's name and path
    flow: Flow


LOGIC = Table("cobol-logic", Stated)  # by path

_NAMES = Reader("readers.cobol.copying:copy_names", tuple[str, ...], COBOL_BYTES)
_READER = Reader("readers.cobol.logic:read_logic", CobolLogic, COBOL_BYTES)
_GLOSSARY = Reader("readers.cobol.glossary:read_glossary", tuple[tuple[str, str], ...])
_GAPS_SHOWN = 5


def jobs(view: View, path: str) -> list[Job[CobolLogic]]:
    try:
        return [_job(view, source, _copybooks(view, source)) for source in view.get(files_of("cobol"), path)]
    except CannotCheck:  # the stage meets it again, and reports it
        return []


def state(view: View, path: str) -> Iterator[Row]:
    (source,) = view.get(files_of("cobol"), path)
    copybooks = _copybooks(view, source)
    facts = view.read(_job(view, source, copybooks))
    locked = view.get(PINS, path) or view.get(MOVED, scoped(source.scope, member_key(path)))
    carried = tuple(pins_of(view.before.get(STATED, path))) if view.before else ()
    ids = assign_ids(facts.rules, locked, carried)
    pinned = {pin.id for pin in locked if not pin.retired}
    named = _named(view, source, ids) | {id_key(name) for name in pinned}
    kept = [
        (name, rule)
        for name, rule in zip(ids, facts.rules, strict=True)
        if rule.role != "plumbing" or (named and id_key(name) in named)
    ]
    members = {name: copybook.path for name, copybook in copybooks.items()}
    yield from declare(source, [_catalogued(source, *each, members, each[0] in pinned) for each in kept])
    if facts.program:
        names, rules = tuple(name for name, _ in kept), tuple(rule for _, rule in kept)
        yield LOGIC.row(path, Stated(facts.program, names, rules, tuple(members.items()), facts.flow))
    if facts.gaps:
        yield report(_unread(source, facts.gaps))


def _job(view: View, source: Source, copybooks: dict[str, Source]) -> Job[CobolLogic]:
    settings = view.settings(source.scope)
    terms: Sequence[tuple[str, str]] = ()
    if settings.cobol.glossary:
        if not (glossary := view.source(settings.cobol.glossary)):
            cause = f"`cobol.glossary` names {settings.cobol.glossary}, which is not among the files judged"
            raise CannotCheck(cause, "Correct the path, or add the file to git.", settings.path)
        terms = view.require(_GLOSSARY.on(glossary))
    return _READER.on(source, json.dumps(terms), includes=copybooks.items())


def _copybooks(view: View, program: Source) -> dict[str, Source]:
    folders = view.settings(program.scope).cobol.copybook_dirs

    def find(name: str) -> Source | None:
        path = choose(name, view.get(MEMBERS, member_key(name)), program.path, folders)
        return view.source(path) if path else None

    def names_in(source: Source) -> tuple[str, ...]:
        try:
            return view.read(_NAMES.on(source))
        except Refused:  # reading the program meets the same fault, and says where it is copied
            return ()

    return closure(names_in(program), find, names_in)


def _named(view: View, source: Source, ids: Sequence[str]) -> set[str]:
    """The keys of the ids that hints and tests may mean."""
    keys = {id_key(bare(hint.rule)) for hint in view.settings(source.scope).hints}
    for stem in dict.fromkeys(map(id_stem, ids)):
        keys.update(view.get(CITED, scoped(source.scope, id_key(stem))))
    return keys


def _catalogued(source: Source, name: str, rule: Logic, members: dict[str, str], pinned: bool) -> Rule:
    copied = (
        [Place(members[rule.member], rule.member_line, rule.member_line, rule.paragraph)]
        if rule.member
        else []
    )
    return Rule(
        id=name,
        parent=name,
        statement=rule.statement,
        normalized=rule.statement,
        # Two programs may hold the same logic under the same id, and still each needs its own tests.
        meaning=".".join([*rule.mark, digest(member_key(source.path))[:6]]),
        source=Place(source.path, rule.line, rule.end_line, rule.paragraph),
        scope=source.scope,
        origin="cobol",
        actor=member_key(source.path),
        action=", ".join(rule.writes),
        condition=rule.when or "always",
        priority_why="the default for a rule lifted from COBOL",
        confidence=rule.confidence,
        also_at=tuple(copied),
        pinned=pinned,
    )


def _unread(source: Source, gaps: tuple[tuple[int, str], ...]) -> Finding:
    more = f", and {len(gaps) - 1} more in this program" if len(gaps) > 1 else ""
    return found(
        "unread-input",
        "warning",
        gaps[0][1] + more,
        evidence=[Evidence(source.path, line, text) for line, text in gaps[:_GAPS_SHOWN]],
        fix="Correct the statement, or add the copybook; until then, review changes to these lines by hand.",
        basis=(source.path, *(text for _, text in gaps)),
        why="The COBOL reader cannot tell what these lines do, so no rule stands for them.",
    )
