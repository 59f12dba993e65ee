"""Changes of meaning, for a terminal or a script."""

from collections.abc import Iterator

from ruleward.model.code import MeaningChange, Review, Unread
from ruleward.report.plain import counted, printable, to_json


def render_json(review: Review) -> str:
    return to_json(
        {
            "schemaVersion": "1.0",
            "changes": [change._asdict() for change in review.changes],
            "unread": [problem._asdict() for problem in review.unread],
        }
    )


def render_text(review: Review, colour: bool = False) -> str:
    blocks = [list(_describe(change, colour)) for change in review.changes]
    blocks += [[_note(problem) for problem in review.unread if problem.partly], [_summary(review)]]
    return "\n\n".join("\n".join(block) for block in blocks if block) + "\n"


def _describe(change: MeaningChange, colour: bool) -> Iterator[str]:
    where = f" in {change.symbol}" if change.symbol else ""
    claimed = f", claimed by {', '.join(change.rules)}" if change.rules else ""
    risks = f" (higher risk: {', '.join(change.risks)})" if change.risks else ""
    yield _paint(change.kind, "1", colour) + printable(f"{where}{claimed}{risks}")
    yield printable(f"  --> {change.path}:{change.line}")
    for sign, text, code in (("-", change.before, "31"), ("+", change.after, "32")):
        if text is not None:
            yield _paint(printable(f"    {sign} {text}"), code, colour)


def _note(problem: Unread) -> str:
    return printable(f"note: {problem.path}:{problem.line}: {problem.cause}, so changes there may be missed")


def _summary(review: Review) -> str:
    if not review.files:
        return "No application code or SQL changed."
    read = review.files - sum(not problem.partly for problem in review.unread)
    if not read and not review.changes:
        return "No changed file of code could be read."
    files = (
        counted(read, "changed file") + " of code" + (" that could be read" if read < review.files else "")
    )
    if not review.changes:
        return f"No change of business meaning in {files}."
    risky = sum(bool(change.risks) for change in review.changes)
    return f"{counted(len(review.changes), 'change')} of meaning in {files}" + (
        f", {risky:,} of higher risk." if risky else "."
    )


def _paint(text: str, code: str, colour: bool) -> str:
    return f"\x1b[{code}m{text}\x1b[0m" if colour else text
