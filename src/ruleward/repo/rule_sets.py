"""Which GRL files load together."""

from ruleward.model.grl import RuleSet
from ruleward.model.settings import Settings
from ruleward.repo.paths import matches


def set_of(path: str, settings: Settings) -> RuleSet:
    """The first that the config gives it, else its top-level folder under `rules/`, else its own folder."""
    for name, globs in settings.grl.sets:
        if matches(path, globs):
            return RuleSet(name, settings.path, "static")
    folders = path.split("/")[:-1]
    # The innermost `rules` gives the smaller set, and so never a clash between files that load apart.
    under = [index + 1 for index, name in enumerate(folders[:-1]) if name.lower() == "rules"]
    if under:
        folders = folders[: under[-1] + 1]
    return RuleSet(folders[-1] if folders else ".", "/".join(folders) or ".")


def spans_subfolders(rule_set: RuleSet) -> bool:
    return rule_set.folder.lower().split("/")[-2:-1] == ["rules"]
