"""A document's clauses as the gate sees them: with the config and any quality report applied."""

from collections.abc import Iterator
from typing import NamedTuple

from ruleward.catalog.companions import Assessment, assessment_of
from ruleward.catalog.view import View, files_of
from ruleward.model.documents import Clause, Document, Flagged, Vague
from ruleward.model.ids import id_key
from ruleward.model.settings import Settings
from ruleward.model.source import Source
from ruleward.repo.facts import Job, Reader

READY = 60  # the lowest testability at which a document is gated
_ENOUGH_TO_SCORE = 3  # rules; fewer say too little about a document to refuse it

_READER = Reader("readers.prd.document:read_document", Document)


class Reading(NamedTuple):
    source: Source
    document: Document
    clauses: tuple[Clause, ...]
    unready: bool
    assessment: Assessment | None  # the outside report whose score counts


def document_jobs(view: View, path: str) -> list[Job[Document]]:
    return [_READER.on(source) for source in view.get(files_of("document"), path)]


def read_clauses(view: View, source: Source) -> Reading:
    document, settings = view.read(_READER.on(source)), view.settings(source.scope)
    if document.template and settings.documents is None and source.path not in view.layout.paths:
        return Reading(source, document, (), False, None)
    clauses = tuple(_with_status(clause, settings) for clause in _told_apart(document.clauses))
    active = sum(clause.state == "active" for clause in clauses)
    assessment = assessment_of(view, source)
    if assessment:
        clauses = tuple(_as_assessed(clause, assessment.report.flagged) for clause in clauses)
        if assessment.report.score is not None:
            return Reading(
                source, document, clauses, bool(active) and assessment.report.score < READY, assessment
            )
    return Reading(
        source, document, clauses, active >= _ENOUGH_TO_SCORE and document.testability < READY, None
    )


def _told_apart(clauses: tuple[Clause, ...]) -> Iterator[Clause]:
    """Keeps `within` only where it is needed: for an id that restarts under each story or use case."""
    groups: dict[str | None, set[str | None]] = {}
    for clause in clauses:
        groups.setdefault(clause.author_id, set()).add(clause.within)
    for clause in clauses:
        restarts = len(groups[clause.author_id]) > 1
        yield clause if restarts or not clause.within else clause._replace(within=None)


def _with_status(clause: Clause, settings: Settings) -> Clause:
    status = clause.status.casefold().strip()
    if status and status in settings.retired_statuses:
        return clause._replace(state="retired")
    if status and status in settings.draft_statuses and clause.state == "active":
        return clause._replace(state="draft")
    return clause


def _as_assessed(clause: Clause, flagged: tuple[Flagged, ...]) -> Clause:
    """An outside report's judgement takes the place of our own."""
    words = f"-{id_key(clause.statement)}-"
    own = id_key(clause.author_id or "")
    vague = tuple(
        Vague(
            flag.quote or clause.statement,
            "the quality report calls it ambiguous: say what a test can observe",
        )
        for flag in flagged
        if (
            id_key(flag.rule) == own
            if flag.rule and own
            else flag.quote and f"-{id_key(flag.quote)}-" in words
        )
    )
    return clause._replace(ambiguous=bool(vague), vague=vague)
