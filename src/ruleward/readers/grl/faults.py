"""Words for a token that does not belong: the cause, and the fix for the mistake that it suggests."""

from ruleward.readers.grl.lexer import KEYWORDS, OPERATORS, Tokens
from ruleward.readers.grl.literals import first_foreign

_STRAIGHT = "Use straight quotes."
_PLAIN_SPACE = "Replace it with a plain space."
_CHARACTER_FIXES = {
    **dict.fromkeys("“”„‘’`", _STRAIGHT),
    **dict.fromkeys("–—−‑", "Use a plain hyphen."),
    "#": "Start a comment with `//`.",
    "_": "Start a name with a letter, and write a number without separators.",
    "^": "Use Pow(x, y) for a power.",
    "?": "GRL has no conditional expression: write a rule for each case.",
}
# By the token before and the token met; "" stands for any.
_HABIT_FIXES = {
    ("", "and"): "Write `&&`.",
    ("", "or"): "Write `||`.",
    ("not", ""): "Write `!` for `not`.",
    ("if", "("): "GRL has no `if`: write a rule for each case.",
    ("", "else"): "GRL has no `else`: write a rule for each case.",
    (",", ")"): "Remove the trailing comma.",
    (";", ";"): "Remove the extra `;`.",
    ("}", ";"): "Remove the `;` after the rule.",
    ("then", "}"): "Add a statement, such as `Complete();`.",
    ("when", "then"): "Add a condition, such as `true`.",
    (")", "."): "Remove the parentheses: a field or method cannot follow a bracketed expression.",
    ("<", ">"): "Write `!=`.",
    ("==", "="): "Write `==`.",
}
# By what was wanted and the token met.
_CONTEXT_FIXES = {
    ("an operator or `then`", ";"): "Remove the `;`: the condition does not end in one.",
    ("an operator or `then`", "="): "Compare with `==`.",
    ("`)`", "="): "Compare with `==`.",
    ("a value", "-"): "A minus belongs to a number literal only: write `0 - x`.",
    ("a value", "+"): "Remove the `+`.",
    ("a value", "["): "GRL has no list literal: pass the items as arguments, as in `x.In(a, b)`.",
    ("`{`", "-"): "Write the rule's name with letters, digits and `_` only.",
    ("`{`", ""): 'Start the rule as `rule Name "description" salience 10 {`, in that order.',
    ("`rule`", ""): "A file holds only rules and comments: remove this, or check the braces above it.",
    ("`;`", "+"): "Write `x += 1`: a statement is an assignment or a call.",
    ("`;`", "-"): "Write `x -= 1`: a statement is an assignment or a call.",
    ("a whole number", ""): "Write the salience as an integer, such as 10 or -1.",
}
_CLOSERS = {"`;`": ";", "`)`": ")", "`,` or `)`": ")", "`]`": "]", "`}`": "}"}


class Refusal(Exception):
    def __init__(self, cause: str, fix: str, offset: int, mark: str) -> None:
        super().__init__(cause, fix, offset, mark)
        self.cause, self.fix, self.offset, self.mark = cause, fix, offset, mark


def unexpected(tokens: Tokens, index: int, wanted: str) -> Refusal:
    kind, word, offset = tokens.kinds[index], tokens.words[index], tokens.offsets[index]
    if kind == "bad":
        return _bad_token(word, offset)
    if kind in KEYWORDS and wanted.endswith(" name"):
        cause = f"`{word}` is a keyword in any letter case, so it cannot be {wanted}"
        return Refusal(cause, "Rename it, or reach it through a method.", offset, word)
    if number := _malformed_number(tokens, index):
        return number
    met = "the end of the file" if kind == "end" else f"`{_short(word)}`"
    fix = _fix(tokens, index, wanted)
    if kind == "end" or (not fix and wanted in _CLOSERS):
        # What is missing belongs after the last token, which may be lines above the one met.
        offset, word = tokens.end(index - 1), ""
        fix = f"Add `{_CLOSERS[wanted]}` here." if wanted in _CLOSERS else "Finish the rule."
    return Refusal(f"expected {wanted}, found {met}", fix or f"Write {wanted} here.", offset, word)


def out_of_range(tokens: Tokens, index: int, what: str) -> Refusal:
    word = tokens.words[index]
    return Refusal(
        f"{_short(word)} does not fit {what}", "Use a smaller number.", tokens.offsets[index], word
    )


def wrong_escape(offset: int, text: str) -> Refusal:
    if text[0] != "\\":
        return Refusal(
            "a string cannot hold a doubled quote", f"Write \\{text[0]} for a quote.", offset, text
        )
    fix = "Remove the backslash." if text[1] in "\"'" else f"Write \\{text} for a backslash in the text."
    return Refusal(f"{text} is not an escape that this string can hold", fix, offset, text)


def _fix(tokens: Tokens, index: int, wanted: str) -> str:
    before, word = tokens.words[index - 1].lower() if index else "", tokens.words[index].lower()
    fixes = (
        _HABIT_FIXES.get((before, word)),
        _HABIT_FIXES.get(("", word)),
        _HABIT_FIXES.get((before, "")),
        _CONTEXT_FIXES.get((wanted, word)),
        _CONTEXT_FIXES.get((wanted, "")),
        wanted == "`;`" and word in OPERATORS and "Assign with `=`: a statement is an assignment or a call.",
    )
    return next(filter(None, fixes), "") or ""


def _bad_token(word: str, offset: int) -> Refusal:
    if word[0] in "\"'":
        fix = "Close it, or look above for a string that lacks its closing quote."
        return Refusal("this string is never closed", fix, offset, word[0])
    if word.startswith("/*"):
        return Refusal("this comment is never closed", "Close it with `*/`.", offset, "/*")
    if word[1:2] in ("+", "-"):
        fix = f"Put spaces around the sign: `{word[0]} {word[1]} {_short(word[2:])}`."
        return Refusal(f"Grule reads `{_short(word)}` as the exponent of a number", fix, offset, word)
    index = first_foreign(word) or 0
    char = word[index]
    name = f"`{char}`" if char.isprintable() and char != "`" else f"the character U+{ord(char):04X}"
    fix = _CHARACTER_FIXES.get(char, _PLAIN_SPACE if char.isspace() else "Remove it.")
    return Refusal(f"{name} is not allowed here", fix, offset + index, char)


def _malformed_number(tokens: Tokens, index: int) -> Refusal | None:
    """`08`, `0b1` and `1.` are each cut in two, and it is what comes second that does not fit."""
    start = index - 2 if tokens.kinds[index - 1] == "." else index - 1
    if start < 0 or tokens.kinds[start] not in ("int64", "float64"):
        return None
    last = start + 1
    if tokens.end(start) != tokens.offsets[last] or tokens.kinds[last] not in (
        "int64",
        "float64",
        "name",
        ".",
    ):
        return None
    word = tokens.words[start] + tokens.words[last]
    fix = "Write it like 8, 8.0, 1e3 or 0x1F; a leading zero makes it octal."
    return Refusal(f"`{_short(word)}` is not a number", fix, tokens.offsets[start], word)


def _short(word: str) -> str:
    line = word[:40].partition("\n")[0]
    return line if line == word else line + "..."
