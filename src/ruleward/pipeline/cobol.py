"""COBOL: programs state rules, and a change to one of them is drift."""

from ruleward.catalog.engine import Phase, Stage
from ruleward.pipeline.plan import ChangeCheck, Kind
from ruleward.repo.cobol_members import is_copybook, is_program
from ruleward.repo.paths import is_vendored

KINDS = (
    Kind("cobol", lambda path, _: is_program(path) and not is_vendored(path), rule_source=True),
    Kind("copybook", lambda path, settings: is_copybook(path, settings.cobol.copybook_dirs)),
)
STAGES = (
    Stage("catalog.cobol_index:index_file", over=("cobol", "copybook"), phase=Phase.INDEX),
    Stage("catalog.cobol_index:index_scope", over=("cobol-program",), phase=Phase.INDEX),
    Stage("catalog.cobol_index:index_moved", over=("pin",), phase=Phase.INDEX, needs="cobol"),
    Stage("catalog.cobol_index:index_citations", over=("test", "feature"), phase=Phase.INDEX, needs="cobol"),
    Stage("catalog.cobol:state", over=("cobol",), phase=Phase.STATE, ahead="catalog.cobol:jobs"),
)
CHANGE_CHECKS = (ChangeCheck("checks.cobol_drift:check", over=("cobol-logic",)),)
