"""A difference in logic, in the words of a finding."""

from collections.abc import Sequence

from ruleward.model.code import Difference, Risk, Spot
from ruleward.model.findings import Evidence
from ruleward.model.words import clip

_LONGEST = 70  # characters of code in a headline


def summary(difference: Difference) -> str:
    before, after = (text and _short(text) for text in (difference.before, difference.after))
    if difference.kind == "layer":
        return f"{difference.before} is now in the {difference.layer} layer"
    if before and after:
        return f"`{before}` became `{after}`"
    return f"`{after}` was added" if after else f"`{before}` was removed"


def quote_difference(difference: Difference, spot: Spot) -> Evidence:
    before, after, old = difference.before, difference.after, difference.old
    if after is None and old:
        return Evidence(old.path, old.line, before or "", note="before the change this was here")
    return Evidence(spot.path, spot.line, after or "", note=f"was: {before}" if before else "new")


def risk_note(risks: Sequence[Risk]) -> str:
    return f" (higher risk: {', '.join(risks)})" if risks else ""


def _short(text: str) -> str:
    return clip(text, _LONGEST)
