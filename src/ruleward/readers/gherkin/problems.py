"""Turns the parser's errors into a cause and a fix."""

from gherkin.dialect import Dialect
from gherkin.errors import ParserException

from ruleward.model.gherkin import SyntaxProblem
from ruleward.readers.common.nearest import nearest

# The start of the parser's message, and what to do about it.
_FIXES = {
    "Language not supported": "Use one of Gherkin's language codes, such as `en`, `de` or `pt`.",
    "A tag may not contain whitespace": "Join the tag's words with `-`, or start each with `@`.",
    "inconsistent cell count": "Give the row as many cells as the table's first row, and end it with `|`.",
}
_EXPECTED = {
    "#FeatureLine": "`Feature:`",
    "#StepLine": "a step",
    "#TableRow": "a table row",
    "#ScenarioLine": "a scenario",
}


def describe(error: ParserException, lines: list[str], dialect: Dialect) -> SyntaxProblem:
    number = min(error.location["line"], len(lines))
    while number > 1 and not lines[number - 1].strip():
        number -= 1
    quote, message = lines[number - 1].strip()[:200], str(error).partition("): ")[2]
    for start, fix in _FIXES.items():
        if message.startswith(start):
            return SyntaxProblem(number, quote, message[0].lower() + message[1:200], fix)
    if message.startswith("unexpected end of file"):
        if "#DocStringSeparator" in message:
            return SyntaxProblem(number, quote, "a doc string is never closed", "Close it as it was opened.")
        return SyntaxProblem(
            number, quote, "the file ends after a tag", "Add its scenario, or remove the tag."
        )
    tokens = message.partition(", got ")[0]
    expected = " or ".join(words for token, words in _EXPECTED.items() if token in tokens) or "a keyword"
    return SyntaxProblem(
        number, quote, f"expected {expected}", _fix(quote, dialect, "#FeatureLine" in tokens)
    )


def _fix(quote: str, dialect: Dialect, at_start: bool) -> str:
    steps = dialect.given_keywords + dialect.when_keywords + dialect.then_keywords + dialect.and_keywords
    titles = dialect.feature_keywords + dialect.scenario_keywords + dialect.scenario_outline_keywords
    keywords = {word.strip() for word in steps} | {f"{word}:" for word in titles + dialect.examples_keywords}
    word = quote.split()[0] if quote else ""
    meant = nearest(word, keywords, cutoff=0.7)
    if meant and meant != word:
        return f"Write `{meant}` for `{word}`."
    if at_start:
        return "Start the file with `Feature:`, under a `# language:` line if it is not in English."
    if meant:
        return f"Move this line: `{word}` cannot stand here."
    return "Start the line with a keyword, join it to the line above, or make it a comment with `#`."
