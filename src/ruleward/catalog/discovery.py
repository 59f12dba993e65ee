"""Which Markdown files hold rules when the config does not say."""

import re

MARKDOWN = (".md", ".markdown", ".mdx")

_NAMES = ("prd", "requirements", "srs", "business-rules")
_FOLDERS = frozenset({"prd", "prds", "requirements", "business-rules", "use-cases"})
_NEVER_FOLDERS = frozenset(
    "archive archived archives checklists reports templates bmad bmad-core specify".split()
)
# Below a hidden folder these hold instructions for tools: .claude/commands/create-prd.md.
_TOOL_FOLDERS = frozenset("agents commands issue-template prompts rules skills workflows".split())
_NEVER_NAMES = re.compile(
    r"checklist(?!\w)|(?<![a-z])(?:template|tmpl|archived)$|^template-"
    r"|(?:prd|requirements|srs|validation|quality|readiness|traceability)-report|^semantic-gaps$"
)


def is_markdown(path: str) -> bool:
    return path.lower().endswith(MARKDOWN)


def looks_like_requirements(path: str) -> bool:
    if not is_markdown(path):
        return False
    *folders, name = path.lower().replace("_", "-").replace(" ", "-").split("/")
    stem = name.rpartition(".")[0]
    named = any(word in stem for word in _NAMES) or (stem == "spec" and "specs" in folders)
    return (named or not _FOLDERS.isdisjoint(folders)) and not is_set_aside(path)


def is_set_aside(path: str) -> bool:
    """Checklists, templates, archives, reports and prompts."""
    *folders, name = path.lower().replace("_", "-").replace(" ", "-").split("/")
    stem = name.rpartition(".")[0]
    if stem == "spec" and folders[-2:-1] == ["specs"]:
        folders.pop()  # the feature's own name, which may well be "reports"
    if any(folder.startswith(".") for folder in folders) and not _TOOL_FOLDERS.isdisjoint(folders):
        return True
    return any(folder.lstrip(".-") in _NEVER_FOLDERS for folder in folders) or bool(_NEVER_NAMES.search(stem))
