"""Which framework a project's suite is for, and where it goes."""

import posixpath
from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

from ruleward.catalog.view import FILES, View
from ruleward.model.errors import CannotCheck
from ruleward.model.languages import language_of
from ruleward.model.source import Source
from ruleward.repo.config_generate import Framework
from ruleward.repo.facts import Refused
from ruleward.repo.paths import folder_of, is_vendored

_PYTHON_NAME = "test_br_suite.py"
_SCRIPT_NAME = "br-test-suite.test.ts"
_SCRIPTS = ("javascript", "typescript", "tsx")
_PYTHON_PROJECTS = ("pyproject.toml", "setup.py", "requirements.txt", "pytest.ini")


class Target(NamedTuple):
    framework: Framework
    path: str  # from the repository's root


def target_of(view: View, scope: str, framework: Framework | None, path: str) -> Target:
    """A suite that exists is found by its name, wherever it has been moved."""
    files = [
        file for (file,) in view.scan(FILES).values() if file.scope == scope and not is_vendored(file.path)
    ]
    names = [_PYTHON_NAME, _SCRIPT_NAME] if framework is None else [_file_name(framework)]
    path = path or next((file.path for file in files if posixpath.basename(file.path) in names), "")
    python = framework == "pytest" if framework else path.endswith(".py") if path else _is_python(files)
    if path and language_of(path) not in (("python",) if python else _SCRIPTS):
        fix = f"Give a path that ends as `{_PYTHON_NAME if python else _SCRIPT_NAME}` does."
        raise CannotCheck(f"{framework or 'a test runner'} would not read a file of this name", fix, path)
    if python:
        return Target("pytest", path or f"{_package(files, scope, _PYTHON_PROJECTS)}tests/{_PYTHON_NAME}")
    package = _package(files, scope, ("package.json",))
    folder = "src" if any(file.path.startswith(f"{package}src/") for file in files) else "tests"
    path = path or f"{package}{folder}/{_SCRIPT_NAME}"
    return Target(framework or _script_runner(view, files, path), path)


def _file_name(framework: Framework) -> str:
    return _PYTHON_NAME if framework == "pytest" else _SCRIPT_NAME


def _is_python(files: Sequence[Source]) -> bool:
    """By the language of most tests, or else of most code, or else by the project's files."""
    for group in ([file for file in files if file.kind == "test"], files):
        languages = Counter(language_of(file.path) for file in group)
        if lead := languages["python"] - sum(languages[name] for name in _SCRIPTS):
            return lead > 0
    names = {posixpath.basename(file.path) for file in files}
    return "package.json" not in names and not names.isdisjoint(_PYTHON_PROJECTS)


def _package(files: Sequence[Source], scope: str, manifests: Sequence[str]) -> str:
    """Of the folders with a manifest, the one that is nearest to most tests, or else the shallowest."""
    folders = [folder_of(file.path) for file in files if posixpath.basename(file.path) in manifests]
    folders.sort(key=lambda folder: (folder.count("/"), folder))
    tests = Counter(
        next((folder for folder in reversed(folders) if file.path.startswith(folder)), None)
        for file in files
        if file.kind == "test"
    )
    return max(folders, key=lambda folder: tests[folder], default=scope)


def _script_runner(view: View, files: Sequence[Source], path: str) -> Framework:
    above = [
        file
        for file in files
        if posixpath.basename(file.path) == "package.json" and path.startswith(folder_of(file.path))
    ]
    for manifest in sorted(above, key=lambda file: -len(file.path)):
        try:
            text = view.text(manifest)
        except Refused:
            continue
        if '"vitest' in text or '"jest' in text:
            return "vitest" if '"vitest' in text else "jest"
    return "vitest"
