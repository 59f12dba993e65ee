"""Reports of real runners. Each test of a fixture cites an id that says how it ended: PASS-1, FAIL-2, ..."""

import re
from pathlib import Path

import pytest

FIXTURES = Path(__file__).parent / "fixtures"
REPORTS = sorted(FIXTURES.glob("*/*.xml"))
# What the runners make of a test that a filter leaves out, where they list it at all.
DESELECTED = {"vitest": "uncovered", "jest": "uncovered", "behave": "uncovered", "node": None}


@pytest.mark.parametrize("folder", ["", "services/atm/"])
@pytest.mark.parametrize("report", REPORTS, ids=lambda report: report.stem)
def test_each_result_reaches_its_own_rule(repo, report, folder):
    sources = {
        folder + path.relative_to(report.parent).with_suffix("").as_posix(): path.read_text()
        for path in report.parent.rglob("*.txt")
    }
    ids = sorted(set(re.findall(r"(?:PASS|FAIL|SKIP|GONE)-\d", " ".join(sources.values()))))
    prd = "".join(
        f"- **{name}** (P0) The system MUST log each event of kind {name.lower()}x.\n" for name in ids
    )
    repo.write({**sources, "docs/prd.md": prd, "junit.xml": report.read_bytes()})

    drawn = {"FAIL": "uncovered", "SKIP": "uncovered", "GONE": DESELECTED.get(report.stem, "not-run")}
    expected = sorted(f"{drawn[name[:4]]} {name}" for name in ids if drawn.get(name[:4]))
    found = repo.check("--junit", "junit.xml", "--no-cache").found
    assert [finding for finding in found if finding.startswith(("uncovered", "not-run"))] == expected
