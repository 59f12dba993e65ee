"""GRL files: their rules join the catalog, and their calls are resolved against the bindings."""

from ruleward.catalog.engine import Phase, Stage
from ruleward.pipeline.plan import Kind
from ruleward.repo.paths import is_vendored

KINDS = (
    Kind("grl", lambda path, _: path.lower().endswith(".grl") and not is_vendored(path), rule_source=True),
)
STAGES = (
    Stage("catalog.grl:state", over=("grl",), phase=Phase.STATE, ahead="catalog.grl:jobs"),
    Stage("checks.grl.stages:check_bindings", over=("grl-scope",), phase=Phase.CHECK),
    Stage("checks.grl.stages:check_file", over=("grl",), phase=Phase.CHECK),
)
CHANGE_CHECKS = ()
