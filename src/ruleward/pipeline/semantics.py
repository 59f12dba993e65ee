"""The semantics file and committed packs."""

from ruleward.catalog.engine import Phase, Stage
from ruleward.model.pack import is_pack
from ruleward.pipeline.plan import ChangeCheck, Kind

KINDS = (
    Kind("semantics", lambda path, settings: path == settings.semantics),
    Kind("pack", lambda path, settings: is_pack(path)),
)
STAGES = (
    Stage("catalog.semantics:split", over=("scope",), phase=Phase.INDEX),
    Stage("catalog.semantics:link", over=("semantics-part",), phase=Phase.LINK),
    Stage("checks.semantics.standing:check", over=("semantics-part",), phase=Phase.CHECK),
    Stage("checks.invalid_pack:check", over=("pack",), phase=Phase.CHECK),
)
CHANGE_CHECKS = (ChangeCheck("checks.semantics.changed:check", over=("rule", "code", "semantics-part")),)
