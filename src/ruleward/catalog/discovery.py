"""Which Markdown files hold rules when the config does not say."""

import re

MARKDOWN = (".md", ".markdown", ".mdx")

_NAMES = ("prd", "requirements", "srs", "business-rules")
_FOLDERS = frozenset({"prd", "prds", "requirements", "business-rules", "use-cases"})
_NEVER_BELOW = frozenset("archive archived archives bmad bmad-core specify".split())
# Higher up these are as likely the product's own subject: services/reports/docs/prd.md.
_NEVER_IN = frozenset({"checklists", "reports", "templates"})
# Below a hidden folder these hold instructions for tools: .claude/commands/create-prd.md.
_TOOL_FOLDERS = frozenset("agents commands issue-template prompts rules skills workflows".split())
_KINDS = "prd|requirements?|srs|spec|rules?|use-case|feature|story|epic"
_NEVER_NAMES = (
    rf"(?:^|(?:{_KINDS}|quality|review)-)(?:checklist|template|tmpl)s?$|^(?:checklist|template)-|(?<![a-z])archived$"
    r"|(?:prd|requirements|srs|validation|quality|readiness|traceability)-report|^semantic-gaps$"
)


def is_markdown(path: str) -> bool:
    return path.lower().endswith(MARKDOWN)


def looks_like_requirements(path: str, scope: str = "") -> bool:
    if not is_markdown(path):
        return False
    *folders, name = path.lower().replace("_", "-").replace(" ", "-").split("/")
    stem = name.rpartition(".")[0]
    named = any(word in stem for word in _NAMES) or (stem == "spec" and "specs" in folders)
    return (named or not _FOLDERS.isdisjoint(folders)) and not is_set_aside(path.removeprefix(scope))


def is_set_aside(path: str) -> bool:
    """Checklists, templates, archives, reports and prompts."""
    *folders, name = path.lower().replace("_", "-").replace(" ", "-").split("/")
    stem = name.rpartition(".")[0]
    if stem == "spec" and folders[-2:-1] == ["specs"]:
        folders.pop()  # the feature's own name, which may well be "reports"
    if any(folder.startswith(".") for folder in folders) and not _TOOL_FOLDERS.isdisjoint(folders):
        return True
    names = [folder.lstrip(".-") for folder in folders]
    in_one = not (_NEVER_BELOW.isdisjoint(names) and _NEVER_IN.isdisjoint(names[-1:]))
    return in_one or bool(re.search(_NEVER_NAMES, stem))
