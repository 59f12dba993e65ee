"""Whatever is done to a repository, a run that applies deltas to the cache prints what a fresh run does."""

import os
import random
import re

import pytest

from tests.gate.samples import BANK, FINE, LIBRARY, LIMIT, citing
from tests.support import PROJECT

SEEDS = range(int(os.environ.get("SOAK", "5")))  # SOAK=200 for a longer search
STEPS = 14

SETTINGS = [
    "grl: {bindings: rules/bindings.yaml}",
    "grl: {bindings: rules/bindings.yaml, deep: true}",
    "semantics: business.yaml",
    "cobol: {glossary: glossary.yaml}",
    "domain: financial",
    "inherited: warn",
    "risk_tolerance: low",
    "exclude: [specs/002-refunds, copy]",
    "priorities: {BR-0001: P0, FR-001: P2, WD-2: P0}",
]
EXTRAS = {
    "docs/cash-prd.md": BANK["docs/prd.md"],
    "docs/loans-prd.md": LIBRARY["docs/prd.md"],
    "specs/001-login/spec.md": f"- **FR-001** (P0) {FINE}\n- **FR-002** {LIMIT}\n",
    "specs/002-refunds/spec.md": "- **FR-001** A clerk MUST waive a fine above 20 EUR.\n\n## UC-7: Cancel\n\n"
    "- The shop MUST refund within 5 days.\n- The shop MUST release the stock.\n",
    "notes/cards.md": "- **CD-1** A card MUST expire after 3 years.\n",
    "tests/test_specs.py": citing("FR-001 UC-7.2 CD-1 WD-9")
    + citing("SC-1", "test_b")
    + citing(LIMIT, "test_c"),
    "features/limit.feature": "Feature: Cash\n  @WD-1\n  Scenario: Too much\n    When the customer withdraws 501 EUR\n"
    "    Then the withdrawal is rejected\n",
    "queries/active.sql": "SELECT id FROM accounts WHERE balance >= 100;\n",
    "change.bsp.json": '{"business_semantic_pack": {"schema_version": 1}}\n',
    ".vibeflow/reports/scenario-set.md": "### SC-1 - Log\n- **Maps to**: WD-2\n",
    ".vibeflow/reports/prd-quality-report.md": "- **PRD path**: `docs/loans-prd.md`\n- Testability Score: 61/100\n",
} | {name: text for name, text in (BANK | LIBRARY).items() if "test" in name}


def every_kind_of_source():
    files = dict(EXTRAS)
    for example in ("grl", "cobol", "semantics"):
        folder = PROJECT / "examples" / example
        for path in sorted(folder.rglob("*.*")):
            if path.suffix in (".grl", ".yaml", ".cbl", ".cpy", ".md", ".py") and path.stem != "ruleward":
                files[path.relative_to(folder).as_posix()] = path.read_text()
    return files | {"ruleward.yaml": "\n".join(SETTINGS[1:5])}


class Editor:
    """Each public method is one thing that people do."""

    def __init__(self, repo, dice):
        self.repo, self.dice, self.original = repo, dice, every_kind_of_source()
        repo.commit(self.original).git("branch", "other")

    def change_a_number(self):
        path = self._pick()
        text = self.repo.read(path)
        if numbers := list(re.finditer(r"\d+", text)):
            old = self.dice.choice(numbers)
            new = str(self.dice.choice([0, 1, 2, int(old[0]) + 1])).zfill(len(old[0]))
            self.repo.write({path: text[: old.start()] + new + text[old.end() :]})

    def drop_or_move_a_line(self):
        path = self._pick()
        lines = self.repo.read(path).split("\n")
        line = lines.pop(self.dice.randrange(len(lines)))
        for _ in range(self.dice.randrange(3)):
            lines.insert(self.dice.randrange(len(lines) + 1), line)
        self.repo.write({path: "\n".join(lines)})

    def rename_or_copy(self):
        path = self._pick()
        folder = self.dice.choice(["prd", "part", "specs/003-more", "rules/more", "tests"])
        text = self.repo.read(path)
        self.repo.write({path: self.dice.choice([None, text])}).write(
            {f"{folder}/{path.rpartition('/')[2]}": text}
        )

    def delete(self):
        self.repo.write({self._pick(): None})

    def restore(self):
        self.repo.write(dict(self.dice.sample(sorted(self.original.items()), 8)))

    def configure(self):
        chosen = {line.partition(":")[0]: line for line in self.dice.sample(SETTINGS, 4)}
        self.repo.write({"ruleward.yaml": "\n".join(chosen.values())})

    def make_a_part(self):
        name = "specs/001-login/ruleward.yaml"
        self.repo.write({name: None if (self.repo.root / name).exists() else "domain: healthcare"})

    def sync(self):
        self.repo.run("sync")

    def switch_branch(self):
        self.repo.commit().git("checkout", "-q", self.dice.choice(["main", "other"]))

    def _pick(self):
        paths = self.repo.git("ls-files", "--cached", "--others").split("\n")
        # A broken YAML file or lock ends a run before it has shown anything.
        editable = [
            path for path in paths if (self.repo.root / path).exists() and not path.endswith(("yaml", "lock"))
        ]
        return self.dice.choice(editable)


@pytest.mark.parametrize("seed", SEEDS)
def test_cached_output_equals_uncached_output(repo, seed):
    dice = random.Random(seed)
    editor = Editor(repo, dice)
    actions = [getattr(editor, name) for name in vars(Editor) if not name.startswith("_")]
    outputs = set()
    for _ in range(STEPS):
        for action in dice.sample(actions, 2):
            action()
        save, *command = dice.choice(
            [
                (repo.write, "check"),
                (repo.stage, "check", "--staged"),
                (repo.commit, "check", "--base", "HEAD^"),
                (repo.commit, "check"),
                (repo.commit, "rules"),
            ]
        )
        save({})
        cached = repo.run(*command, "--format", "json")
        assert cached == repo.run(*command, "--format", "json", "--no-cache")
        outputs.add(cached.out)
    assert len(outputs) > 2, "the runs ended in errors, and so compared nothing"
