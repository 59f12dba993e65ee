"""Feature files, which are tests."""

from ruleward.catalog.engine import Phase, Stage
from ruleward.model.settings import Settings
from ruleward.pipeline.plan import ChangeCheck, Kind

_FOREIGN_FOLDERS = frozenset({"node_modules", "vendor", "site-packages", "testdata"})


def _is_feature(path: str, settings: Settings) -> bool:
    return path.lower().endswith(".feature") and _FOREIGN_FOLDERS.isdisjoint(path.split("/"))


KINDS = (Kind("feature", _is_feature),)
STAGES = (
    Stage("catalog.gherkin:link", ("feature",), Phase.LINK, "catalog.gherkin:jobs"),
    Stage("checks.gherkin_syntax:check", ("feature",), Phase.CHECK),
)
CHANGE_CHECKS = (ChangeCheck("checks.gherkin_style:check", ("feature",)),)
