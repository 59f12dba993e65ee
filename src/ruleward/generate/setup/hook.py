"""The entry in .pre-commit-config.yaml. An existing file is only ever appended to."""

import json
import os
import re
import textwrap
from typing import Any

from ruleward.generate.setup.origin import Origin
from ruleward.generate.setup.steps import Step, is_linked
from ruleward.model.errors import Unreadable
from ruleward.readers.common.structured import load_yaml
from ruleward.repo.files import read_file

HOOK_FILE = ".pre-commit-config.yaml"

_LOCAL = """\
- repo: local
  hooks:
    - id: ruleward
      name: ruleward
      entry: ruleward hook
      language: system # everyone who commits needs `ruleward` on PATH
      stages: [pre-commit, pre-merge-commit, pre-push, manual]
      always_run: true
      pass_filenames: false
      verbose: true # shows findings that need review, which do not fail the hook
"""
_REMOTE = """\
- repo: {url}
  rev: {rev}
  hooks:
    - id: ruleward
"""
_FIRST_ITEM = re.compile(rb"^( *)-\s+(?:\{\s*)?(?:repo|rev|hooks)\b", re.MULTILINE)


def hook_step(root: str, origin: Origin | None) -> Step:
    entry = _REMOTE.format(url=json.dumps(origin.url), rev=json.dumps(origin.rev)) if origin else _LOCAL
    what = f"a hook from {origin.url}" if origin else "a hook that runs the installed `ruleward`"
    path = os.path.join(root, HOOK_FILE)
    if not os.path.lexists(path):
        return Step(HOOK_FILE, "write", what, b"repos:\n" + textwrap.indent(entry, "  ").encode())
    paste = Step(HOOK_FILE, "paste", "", entry.encode())
    if is_linked(root, HOOK_FILE) or not os.path.isfile(path):
        return paste._replace(what="it is not a plain file; add this under `repos`")
    old = read_file(path)
    before = _loaded(old)
    if _has_hook(before):
        return Step(HOOK_FILE, "keep", "it has the hook already")
    new = _appended(old, entry, has_key="repos" in before)
    # Whatever the file's layout, the text is right only if it reads as the old value plus our entry.
    repos = before.get("repos") or []
    if isinstance(repos, list) and _loaded(new) == before | {
        "repos": repos + load_yaml(entry.encode()).value
    }:
        return Step(HOOK_FILE, "append", what, new)
    return paste._replace(what="an entry at its end would not be read as one of its `repos`; add this there")


def _loaded(data: bytes) -> dict[str, Any]:
    try:
        value = load_yaml(data).value
    except Unreadable:
        return {}
    return value if isinstance(value, dict) else {}


def _has_hook(config: dict[str, Any]) -> bool:
    return any(
        hook.get("id") == "ruleward"
        or re.search(r"\bruleward (?:hook(?! --sync)|check)", str(hook.get("entry")))
        for repo in _mappings(config.get("repos"))
        for hook in _mappings(repo.get("hooks"))
    )


def _mappings(items: object) -> list[dict[str, Any]]:
    return [item for item in items if isinstance(item, dict)] if isinstance(items, list) else []


def _appended(old: bytes, entry: str, has_key: bool) -> bytes:
    """In the file's own indentation and line ends."""
    first = _FIRST_ITEM.search(old)
    added = "repos:\n" * (not has_key) + textwrap.indent(entry, first[1].decode() if first else "  ")
    if old and not old.endswith(b"\n"):
        added = f"\n{added}"
    return old + added.replace("\n", "\r\n" if b"\r\n" in old else "\n").encode()
