"""Findings on a whole document: `unready-prd` and `duplicate-id`."""

from collections.abc import Iterator

from ruleward.catalog.documents import READY, Reading, read_clauses
from ruleward.catalog.tables import report
from ruleward.catalog.view import Row, View, files_of
from ruleward.model.digest import text_digest
from ruleward.model.documents import Clause
from ruleward.model.findings import Evidence, Finding, found
from ruleward.model.ids import id_key
from ruleward.repo.facts import Refused


def check_document(view: View, path: str) -> Iterator[Row]:
    (source,) = view.get(files_of("document"), path)
    try:
        reading = read_clauses(view, source)
    except Refused:  # reported where its rules are stated
        return
    yield from map(report, [_unready(reading)] if reading.unready else _duplicate_ids(reading))


def _unready(reading: Reading) -> Finding:
    path, outside = reading.source.path, reading.assessment
    evidence = [
        Evidence(path, clause.line, clause.statement, clause.vague[0].phrase, clause.vague[0].better)
        for clause in {clause.statement: clause for clause in reading.clauses if clause.vague}.values()
    ][:5] or [Evidence(path, reading.clauses[0].line, reading.clauses[0].statement)]
    draft = "To land it ungated meanwhile, put `ruleward: draft` in its front matter."
    if outside:
        score, why = outside.report.score, f"{outside.source.path} scores it under {READY}."
        evidence.append(Evidence(outside.source.path, outside.report.score_line, outside.report.score_quote))
        fix = f"Mend what the quality report flags, and make the report again. {draft}"
    else:
        score, why = reading.document.testability, " ".join(reading.document.testability_notes)
        fix = f"Replace each vague phrase with something that a test can observe. {draft}"
    message = f"{path} scores {score} of 100 for testability, and needs {READY}"
    basis = path, reading.source.oid
    return found("unready-prd", "blocker", message, evidence=evidence, fix=fix, basis=basis, why=why)


def _duplicate_ids(reading: Reading) -> Iterator[Finding]:
    definitions: dict[tuple[str, str | None], dict[int, list[Clause]]] = {}
    for clause in reading.clauses:
        if clause.author_id and clause.state == "active":
            key = id_key(clause.author_id), clause.within
            definitions.setdefault(key, {}).setdefault(clause.id_line, []).append(clause)
    for places in (places for places in definitions.values() if len(places) > 1):
        # The same words twice are one rule, merged.
        distinct = {
            " ".join(text_digest(c.normalized) for c in clauses): clauses[0] for clauses in places.values()
        }
        if len(distinct) > 1:
            first, *later = distinct.values()
            yield found(
                "duplicate-id",
                "review",
                f"{first.author_id} is defined {len(distinct)} times in {reading.source.path}",
                rule=first.author_id,
                evidence=[Evidence(reading.source.path, c.line, c.statement) for c in (*later[:3], first)],
                fix=f"Keep {first.author_id} on line {first.id_line}, and give the other an id of its own.",
                basis=sorted(distinct),
            )
