"""Repository text, made safe for a terminal or a CI log."""

import json


def printable(text: str) -> str:
    """One line in which nothing can move the cursor, reorder the text or start a workflow command."""
    if not text.isprintable():
        text = "".join(
            char if char.isprintable() else " " if char.isspace() else char.encode("unicode_escape").decode()
            for char in text
        )
    if text.lstrip().startswith("::"):
        text = text.replace("::", ": :", 1)
    return text.replace("##[", "## [")


def counted(number: int, noun: str, plural: str = "") -> str:
    return f"{number:,} {noun if number == 1 else plural or noun + 's'}"


def to_json(value: object) -> str:
    # GitHub's runner obeys `##[command]` anywhere in a line; the escape leaves the value the same.
    return json.dumps(value, indent=2).replace("##[", "#\\u0023[") + "\n"
