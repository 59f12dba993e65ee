"""Shows a rule with its priority, tests, findings and history; a category of finding; or why PATH:LINE is a rule."""

import argparse
import os
import re
import sys

from ruleward import gate
from ruleward.model.categories import CATEGORIES
from ruleward.model.errors import CannotCheck, Unreadable
from ruleward.model.ids import bare, is_called
from ruleward.model.rules import Rule
from ruleward.model.verdict import Catalog, Entry
from ruleward.readers.common.nearest import nearest
from ruleward.readers.common.text import decode
from ruleward.repo.files import read_file
from ruleward.repo.git import find_repository
from ruleward.report import explain


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("subject", metavar="ID|CATEGORY|PATH:LINE")


def run(args: argparse.Namespace) -> int:
    if args.subject.lower() in CATEGORIES:
        sys.stdout.write(explain.category(args.subject.lower()))
    elif place := re.fullmatch(r"(.+):([0-9]{1,9})", args.subject):
        sys.stdout.write(_line(place[1], int(place[2])))
    else:
        sys.stdout.write(_rule(args.subject))
    return 0


def _rule(name: str) -> str:
    report, catalog = gate.survey()
    entries = [
        entry
        for entry in _everything(catalog)
        if any(is_called(own, name) for own in (entry.rule.id, *entry.rule.aliases))
    ]
    if not entries:
        meant = nearest(name, [*CATEGORIES, *(entry.rule.id for entry in _everything(catalog))], 0.5)
        fix = (f"The nearest is {meant}. " if meant else "") + "`ruleward rules` lists every id."
        raise CannotCheck(f"`{name}` is not a rule, a category or PATH:LINE", fix)
    ids = {rule_id for entry in entries for rule_id in (entry.rule.id, entry.rule.parent)}
    findings = [finding for finding in report.findings if finding.rule in ids]
    return explain.rules(entries, findings, _history(entries[0].rule))


def _history(rule: Rule) -> list[tuple[str, ...]]:
    git = find_repository(".")
    if not git or not git.head_tree:
        return []
    from ruleward.catalog.tables import STATED
    from ruleward.repo.rule_log import rule_log

    committed = gate.inspect(gate.Request(), lambda change: change.base.get(STATED, rule.source.path))
    same = [old for old in committed if old.meaning == rule.meaning]
    same = same or [old for old in committed if bare(old.parent) == bare(rule.parent)]
    return list(rule_log(git.root, same[0].source)) if same else []


def _line(path: str, line: int) -> str:
    from ruleward.readers.prd.document import explain_lines

    data = read_file(path)
    try:
        decisions = explain_lines(data)
    except Unreadable as refusal:
        raise refusal.at(path) from None
    length = decode(data).count("\n") + 1
    if not 1 <= line <= length:
        raise CannotCheck(f"the file has no line {line}", f"Give a line from 1 to {length}.", path)
    found = [decision for decision in decisions if decision.line <= line <= decision.end_line]
    entries, caveat = _catalogued(path, line) if any(decision.taken for decision in found) else ([], "")
    return explain.decisions(path, line, found, entries, caveat)


def _catalogued(path: str, line: int) -> tuple[list[Entry], str]:
    try:
        listed = _everything(gate.catalog())
    except CannotCheck as error:
        return [], f"It is in no catalog: {error.cause}."
    full = os.path.realpath(path).replace(os.sep, "/")
    places = [(entry, place) for entry in listed for place in (entry.rule.source, *entry.rule.also_at)]
    here = [(entry, place) for entry, place in places if full.endswith(f"/{place.path}")]
    if not here:
        return [], "But the gate takes no rules from this file: add it to `documents` in ruleward.yaml."
    entries = [entry for entry, place in here if place.line <= line <= place.end_line]
    return entries, "".join(
        dict.fromkeys(f"Set aside: {e.rule.filtered}. " for e in entries if e.rule.filtered)
    )


def _everything(catalog: Catalog) -> list[Entry]:
    return [*catalog.entries, *map(Entry, catalog.filtered)]
