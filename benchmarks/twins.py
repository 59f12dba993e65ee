"""Writes the same rules and tests in the format of each tool: 20 rules a document, and a test file a rule."""

import subprocess
from collections.abc import Iterator
from pathlib import Path

PER_DOCUMENT = 20
Files = Iterator[tuple[str, str]]


def build(tool: str, root: Path, rules: int) -> None:
    documents = [range(first, first + PER_DOCUMENT) for first in range(1, rules + 1, PER_DOCUMENT)]
    for name, text in (*WRITERS[tool](documents), (".gitignore", "output/\n")):
        (root / name).parent.mkdir(parents=True, exist_ok=True)
        (root / name).write_text(text)
    git(root, "init", "-q")
    git(root, "add", "-A")
    git(root, "commit", "-qm", "Twin")
    git(root, "gc", "-q")


def git(root: Path, *args: str) -> None:
    settings = ("-c", "user.name=bench", "-c", "user.email=bench@example.com", "-c", "gc.auto=0")
    subprocess.run(["git", *settings, *args], cwd=root, check=True)


def sentence(number: int) -> str:
    return f"The system MUST reject withdrawal type {number} when the amount exceeds {number * 10} EUR."


def test_path(number: int) -> str:
    return f"tests/d{(number - 1) // PER_DOCUMENT:03}/test_r{number:04}.py"


def _test(number: int, above: str = "", inside: str = "") -> tuple[str, str]:
    call = f"withdraw(kind={number}, amount={number * 10 + 1})"
    body = f"{inside}    result = {call}\n    assert result.rejected\n"
    return test_path(number), f"from bank import withdraw\n\n\n{above}def test_rule_{number}():\n{body}"


def _ruleward(documents: list[range]) -> Files:
    yield "ruleward.yaml", 'domain: financial\ndocuments: ["docs/*.md"]\n'
    for d, numbers in enumerate(documents):
        yield (
            f"docs/d{d:03}.md",
            f"# Doc {d}\n\n" + "".join(f"- **REQ-{n:04}** {sentence(n)}\n" for n in numbers),
        )
        yield from (_test(n, above=f"# REQ-{n:04}\n") for n in numbers)


def _spec_trace(documents: list[range]) -> Files:
    language = (
        'name = "python"\ntest_glob = "test_*.py"\ncomment = "#"\n' + r"test_function = 'def\s+(test_\w+)'"
    )
    yield "spec-trace.toml", f'specs_dir = "docs"\n\n[[languages]]\n{language}\n'
    for d, numbers in enumerate(documents):
        yield (
            f"docs/d{d:03}.md",
            f"# Doc {d}\n\n" + "".join(f"- {sentence(n)} `[rule-{n}]`\n" for n in numbers),
        )
        yield from (_test(n, above=f"# SPEC: d{d:03}#rule-{n}\n") for n in numbers)


def _reqcov(documents: list[range]) -> Files:
    inputs = 'requirements: ["docs/**/*.md"]\nsources: []\ntests: ["tests/**/*.py"]\njunit: []\n'
    rules = "rules: {min_test_coverage: 100, require_parent_for: []}\n"
    yield "reqcov.yml", inputs + rules + "report: {out_dir: output, formats: [json]}\n"
    for d, numbers in enumerate(documents):
        sections = "".join(f"\n## REQ-{n:04} — Rule {n}\n{sentence(n)}\n" for n in numbers)
        yield f"docs/d{d:03}.md", f"# Doc {d}\n{sections}"
        yield from (_test(n, above=f"# @req REQ-{n:04}\n") for n in numbers)


_STRICTDOC_CONFIG = """from strictdoc.api import ProjectConfig


def create_config():
    return ProjectConfig(
        project_title="bench",
        dir_for_sdoc_cache="output/_cache",
        project_features=["REQUIREMENT_TO_SOURCE_TRACEABILITY"],
        include_doc_paths=["/docs/"],
        include_source_paths=["/tests/**.py"],
    )
"""


def _strictdoc(documents: list[range]) -> Files:
    yield "strictdoc_config.py", _STRICTDOC_CONFIG
    for d, numbers in enumerate(documents):
        items = (
            f"\n[REQUIREMENT]\nUID: REQ-{n:04}\nTITLE: Rule {n}\nSTATEMENT: {sentence(n)}\n" for n in numbers
        )
        yield f"docs/d{d:03}.sdoc", f"[DOCUMENT]\nTITLE: Doc {d}\n{''.join(items)}"
        yield from (
            _test(n, inside=f'    """\n    @relation(REQ-{n:04}, scope=function)\n    """\n') for n in numbers
        )


def _doorstop(documents: list[range]) -> Files:
    for d, numbers in enumerate(documents):
        settings = (
            f"  digits: 4\n  itemformat: yaml\n  prefix: D{d:03}\n  sep: '-'\n" + "  parent: D000\n" * bool(d)
        )
        yield f"docs/d{d:03}/.doorstop.yml", f"settings:\n{settings}"
        for level, n in enumerate(numbers, 1):
            item = f"active: true\nderived: true\nheader: ''\nlevel: {level}\nlinks: []\nnormative: true\nref: ''\n"
            reference = f"references:\n- keyword: REQ-{n:04}\n  path: {test_path(n)}\n  type: file\n"
            yield (
                f"docs/d{d:03}/D{d:03}-{n:04}.yml",
                f"{item}{reference}reviewed: null\ntext: |\n  {sentence(n)}\n",
            )
            yield _test(n, above=f"# REQ-{n:04}\n")


WRITERS = {
    "ruleward": _ruleward,
    "spec-trace": _spec_trace,
    "reqcov": _reqcov,
    "strictdoc": _strictdoc,
    "doorstop": _doorstop,
}
