"""Documents, tests, and the joins and checks that every kind of rule shares."""

from ruleward.catalog.discovery import is_markdown, looks_like_requirements
from ruleward.catalog.engine import Phase, Stage
from ruleward.model.languages import language_of
from ruleward.model.lock import LOCK_NAME
from ruleward.model.settings import Settings
from ruleward.pipeline.plan import ChangeCheck, Kind
from ruleward.repo.config import QUALITY_FILE, SCENARIO_FILE
from ruleward.repo.paths import folder_of, matches


def _is_document(path: str, settings: Settings) -> bool:
    if settings.documents is None:
        return looks_like_requirements(path, folder_of(settings.path))
    return path in settings.documents or (is_markdown(path) and matches(path, settings.documents))


def _is_test(path: str, settings: Settings) -> bool:
    if language_of(path) is None:
        return False
    if settings.tests is not None:
        return matches(path, settings.tests)
    from ruleward.readers.tests.conventions import is_test_file

    return is_test_file(path)


KINDS = (
    Kind("lock", lambda path, _: f"/{path}".endswith(f"/{LOCK_NAME}")),
    Kind("quality-report", lambda path, _: path.lower().endswith(QUALITY_FILE)),
    Kind("scenario-set", lambda path, _: path.lower().endswith(SCENARIO_FILE)),
    Kind("document", _is_document, rule_source=True),
    Kind("markdown", lambda path, _: is_markdown(path)),
    Kind("test", _is_test),
)

STAGES = (
    Stage("catalog.pins:index_lock", ("scope",), Phase.INDEX),
    Stage("catalog.companions:index_quality_report", ("quality-report",), Phase.INDEX),
    Stage("catalog.companions:index_scenario_set", ("scenario-set",), Phase.INDEX),
    Stage(
        "catalog.companions:index_markdown",
        ("markdown",),
        Phase.INDEX,
        "catalog.companions:markdown_jobs",
        early=True,
    ),
    Stage(
        "catalog.prose:ask_for_numbers",
        ("document", "pin"),
        Phase.INDEX,
        "catalog.documents:document_jobs",
        early=True,
    ),
    Stage("catalog.numbering:give_numbers", ("demand",), Phase.INDEX),
    Stage("catalog.prose:state_rules", ("document",), Phase.STATE),
    Stage("catalog.vacated:note_vacated", ("pin",), Phase.LINK),
    Stage("catalog.qualifiers:qualify_shared_id", ("definition", "vacated"), Phase.LINK),
    Stage("catalog.rules:publish", ("stated",), Phase.LINK),
    Stage("catalog.names:gather_families", ("announced",), Phase.LINK),
    Stage(
        "catalog.test_files:link_test_file", ("test",), Phase.LINK, "catalog.test_files:test_jobs", early=True
    ),
    Stage("catalog.links:link_scenarios", ("scenario-set",), Phase.LINK),
    Stage("checks.coverage:check_family", ("rule", "citation", "scenario"), Phase.CHECK, rows_only=True),
    Stage("checks.conflicting_rules:check_bucket", ("bucket",), Phase.CHECK),
    Stage("checks.citations:check_strays", ("stray",), Phase.CHECK),
    Stage("checks.citations:check_unread_ids", ("citing-unread",), Phase.CHECK),
    Stage("checks.documents:check_document", ("document",), Phase.CHECK),
    Stage("checks.inputs:match_patterns", ("document",), Phase.CHECK),
    Stage("checks.inputs:check_settings", ("scope",), Phase.CHECK),
    Stage("checks.inputs:check_link", ("link",), Phase.CHECK),
)

CHANGE_CHECKS = (ChangeCheck("checks.stale:check", ("rule", "citation")),)
