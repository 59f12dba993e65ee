"""Generated suites, run by the real runners and judged by the gate."""

import os
import shutil
import subprocess
import sys

import pytest
import yaml

from ruleward.readers.junit import read_junit
from tests.support import PROJECT

RUNNERS = PROJECT / "tests" / "runners" / "node_modules"

PRD = """# Bank\u2028boom()

- **WD-1** (P0) The system MUST reject a withdrawal when the amount exceeds 500 EUR.
- **WD-2** (P0) A password MUST be between 8 and 64 characters.
- **WD-3** (P0) The system MUST charge a fee when the total is at least 99.99 EUR.
- **WD-4** (P0) The system MUST reject a withdrawal when the card is frozen.
- **WD-5** (P1) The system MUST log `"); boom("` and \"\"\" and */ and ${boom()}
  // @vitest-environment nowhere for each path such as `C:\\new\\`.
"""
PYTHON = """from types import SimpleNamespace

class Refused(Exception): ...

def withdraw(amount=1, frozen=False):
    return SimpleNamespace(rejected=amount > 500 or frozen)

def set_password(password):
    if len(password) < 8 or len(password) > 64:
        raise Refused

def fee(total):
    return 2 if total >= 99.99 else 0
"""
SCRIPT = """class Refused extends Error {}
const withdraw = async ({ amount = 1, frozen = false }) => ({ rejected: amount > 500 || frozen });
function setPassword(password) {
  if (password.length < 8 || password.length > 64) throw new Refused();
}
const fee = (total) => (total >= 99.99 ? 2 : 0);
"""
NAMES = "{ Refused, withdraw, setPassword, fee }"
OFF_BY_ONE = {"> 500": ">= 500", "< 8": "< 7", ">= 99.99": "> 99.99"}


def section(imports, amount, password, frozen):
    rules = {
        "WD-1": {"call": amount},
        "WD-2": {"call": password, "raises": "Refused"},
        "WD-3": {"call": "fee(value)", "applies": "result > 0"},
        "WD-4": {"happy_call": frozen[0], "negative_call": frozen[1]},
    }
    return yaml.safe_dump({"generate": {"imports": imports, "rejected": "result.rejected", "rules": rules}})


def project(framework):
    if framework == "pytest":
        calls = "withdraw(amount=value)", "set_password('x' * value)", ("withdraw()", "withdraw(frozen=True)")
        return {"bank.py": PYTHON, "ruleward.yaml": section("from bank import *", *calls)}
    frozen = "withdraw({ frozen: false })", "withdraw({ frozen: true })"
    calls = "withdraw({ amount: value })", "setPassword('x'.repeat(value))", frozen
    export, imports = {
        "vitest": (f"export {NAMES};", f'import {NAMES} from "./bank.js";'),
        "jest": (f"module.exports = {NAMES};", f'const {NAMES} = require("./bank.js");'),
    }[framework]
    manifest = f'{{"devDependencies": {{"{framework}": "*"}}}}'
    files = {"src/bank.js": SCRIPT + export, "package.json": manifest, ".gitignore": "node_modules\n"}
    return {**files, "ruleward.yaml": section(imports, *calls)}


def run(repo, framework):
    """Whether the suite passed, and what the runner printed. pytest and Vitest leave junit.xml."""
    command = [sys.executable, "-B", "-m", "pytest", "-q", "--junitxml=junit.xml"]
    if framework != "pytest":
        if not (RUNNERS.is_dir() and shutil.which("node")):
            (pytest.fail if os.environ.get("CI") else pytest.skip)("needs `npm ci --prefix tests/runners`")
        if not (modules := repo.root / "node_modules").exists():
            modules.mkdir()
            (modules / framework).symlink_to(RUNNERS / framework)
        options = {
            "vitest": ["run", "--reporter=junit", "--outputFile=junit.xml"],
            "jest": ["--runInBand", f"--cacheDirectory={repo.root.parent / 'jest'}"],
        }
        command = [RUNNERS / ".bin" / framework, *options[framework]]
    plain = {**os.environ, "PYTEST_DISABLE_PLUGIN_AUTOLOAD": "1", "NO_COLOR": "1"}
    done = subprocess.run(command, cwd=repo.root, env=plain, capture_output=True, text=True)
    return done.returncode == 0, done.stdout + done.stderr


@pytest.mark.parametrize("framework", ["pytest", "vitest", "jest"])
def test_the_suite_passes_on_correct_code_and_fails_on_an_off_by_one(repo, framework):
    files = project(framework)
    repo.stage({"docs/prd.md": PRD, **files})
    assert f" for {framework} (rules: 5 added)" in repo.run("tests").out
    assert repo.check().found == ["uncovered WD-5"]
    passed, output = run(repo, framework)
    assert passed, output
    if framework != "jest":
        endings = [result.ending for result in read_junit((repo.root / "junit.xml").read_bytes())]
        assert (endings.count("passed"), endings.count("skipped")) == (20, 2)
        assert repo.check("--junit", "junit.xml").found == ["uncovered WD-5"]

    for fault in OFF_BY_ONE.items():
        repo.write({next(iter(files)): fault})
    passed, output = run(repo, framework)
    assert not passed
    if framework == "jest":
        assert "6 failed, 2 skipped, 14 passed" in output
    else:
        assert repo.check("--junit", "junit.xml").found == [f"uncovered WD-{n}" for n in (1, 2, 3, 5)]
