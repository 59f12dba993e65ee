import pytest

from ruleward.catalog.discovery import looks_like_requirements
from ruleward.repo.paths import is_vendored, matches
from tests.gate.samples import BANK, LIMIT, PRD, citing, found
from tests.support import ruleward


@pytest.mark.parametrize(
    "path",
    "PRD.MD docs/srs-v2.md Business_Rules.md docs/use_cases/a.md specs/004-reports/spec.md prd/email-templates.md "
    ".kiro/specs/a/requirements.md .vibeflow/artifacts/prd.md prd/expense-report.md "
    "prd/email-template.md services/reports/docs/prd.md".split(),
)
def test_documents_are_found_by_name(path):
    assert looks_like_requirements(path)


@pytest.mark.parametrize(
    "path",
    "README.md requirements.txt specs/a/plan.md specs/a/checklists/requirements.md prd-template.md archive/prd.md "
    ".ruleward/reports/business-rules.md prd-validation-report.md .claude/commands/create-prd.md".split(),
)
def test_checklists_templates_archives_and_reports_are_not(path):
    assert not looks_like_requirements(path)


def test_vendor_is_vendored_unless_it_is_the_projects_own_subject():
    paths = ("vendor/x/prd.md", "web/node_modules/x/prd.md", "tests/vendor/test_a.py")
    assert list(map(is_vendored, paths)) == [True, True, False]


@pytest.mark.parametrize(
    "glob, yes, no",
    [
        ("docs/*.md", "Docs/A.MD", "docs/a/b.md"),
        ("docs/**/*.md", "docs/a.md", "doc/a.md"),
        ("docs", "docs/a/b.md", "docs2/a.md"),
        ("**/*.{md,txt}", "a/b.txt", "a/b.rst"),
        ("v[1-3].md", "v2.md", "v4.md"),
        ("*a" * 30 + "b", "a" * 60 + "b", "a" * 60),  # no backtracking, or this would never end
        ("{docs,a/b}/**", "a/b/c/d.md", "a/c.md"),
        ("a+(b).md", "a+(b).md", "aab.md"),
    ],
)
def test_globs(glob, yes, no):
    assert matches(yes, [glob]) and not matches(no, [glob])


@pytest.mark.parametrize(
    "domain, sentence, priority",
    [
        ("financial", "The desk MUST stamp each card.", "P0"),
        ("healthcare", "The desk SHOULD stamp each form.", "P1"),
        ("financial", "The desk must stamp each card.", "P1"),
        ("financial", "A member MAY renew a loan.", "P3"),
        ("e-commerce", "The shop MUST show each price.", "P1"),
        ("e-commerce", "The shop MUST encrypt each payment.", "P0"),
        ("general", "The desk MUST stamp each card.", "P1"),
        ("general", "The desk must stamp each card.", "P2"),
    ],
)
def test_default_priorities(repo, domain, sentence, priority):
    repo.write({"prd.md": f"## Rules\n\n{sentence}\n", "vibeflow.config.json": f'{{"domain": "{domain}"}}'})
    assert repo.run("rules", "--format", "json").json["rules"][0]["priority"] == priority


@pytest.mark.parametrize(
    "name, text",
    [
        ("ruleward.yaml", b"priorities: {WD-2: P0}"),
        ("ruleward.yml", "priorities:\r\n\u00a0 wd-2: “p0”\r\nexclude:\r\n".encode("utf-16")),
        (".vibeflow/artifacts/priority-hints.json", '{\r\n\t"WD-2": "P0"}'.encode("utf-8-sig")),
    ],
)
def test_a_hint_beats_the_tag(bank, name, text):
    run = bank.commit({name: text, "tests/test_log.py": None}).check()
    assert (run.verdict, found(run)) == ("BLOCKED", ["uncovered WD-2"])


def test_an_excuse_is_shown_and_ends(bank):
    hint = "priorities:\n  WD-1: {priority: P1, why: checked by hand, until: 2999-01-01}\n"
    bank.commit({"ruleward.yaml": hint, "tests/test_limit.py": None})
    assert "excused: WD-1 is P1 until 2999-01-01: checked by hand" in bank.run("check").out
    run = bank.commit({"ruleward.yaml": ("2999", "2001")}).check()
    assert run.verdict == "BLOCKED" and "ended on 2001-01-01" in run.finding("unread-input")["finding"]


def test_a_hint_that_names_no_rule_is_pointed_out(bank):
    finding = bank.commit({"ruleward.yaml": "priorities:\n  WD-21: P0\n"}).check().finding("unread-input")
    assert (finding["path"], finding["line"]) == ("ruleward.yaml", 2) and "nearest is WD-" in finding[
        "mitigation"
    ]


def test_an_input_that_git_ignores_is_pointed_out(bank):
    bank.commit({".gitignore": ".vibeflow/\n", ".vibeflow/artifacts/priority-hints.json": "{}"})
    assert "with -f if git ignores it" in bank.check("--staged").finding("unread-input")["mitigation"]


BOMB = "a: &a [x, x, x, x, x, x, x, x]\n" + "".join(
    f"{chr(98 + n)}: &{chr(98 + n)} [{', '.join([f'*{chr(97 + n)}'] * 8)}]\n" for n in range(9)
)


@pytest.mark.parametrize(
    "text, says",
    [
        (
            "risk_tolerence: low\n",
            "ruleward.yaml:1: unknown key `risk_tolerence` (the nearest is `risk_tolerance`)",
        ),
        ("grl:\n  dep: true\n", "`deep`"),
        ("domain: banking\ninherited: no\n", "line 2: `inherited`"),
        ("domain: [\n", "not valid YAML"),
        ("domain: general\ndomain: financial\n", "given twice"),
        ("- a\n", "mapping"),
        ("documents: [nothing/*.md]\n", "`nothing/*.md` matches no"),
        ("semantics: ../outside.yaml\n", "leads out of the repository"),
        ("priorities: {WD-1: {priority: P1, until: 2030-01-01}}\n", "needs a `why`"),
        ("priorities:\n  WD-1: {priority: P1, why: x, until: 2030-02-30}\n", ":2: 2030-02-30 is not a date"),
        ("domain: !!python/object/apply:os.getcwd []\n", "not valid YAML"),
        ("exclude: " + "[" * 300 + "]" * 300, "limit of 200"),
        (BOMB, "1,000,000 nodes"),
    ],
    ids=lambda value: value[:20],
)
def test_a_bad_config_names_the_file_the_cause_and_the_fix(bank, text, says):
    run = bank.write({"ruleward.yaml": text}).check()
    assert (run.code, run.out) == (2, "")
    assert "ruleward.yaml" in run.err and says in run.err and "fix:" in run.err


def test_a_change_can_mend_a_broken_config(bank):
    bank.commit({"ruleward.yaml": "domian: general\n"}).stage({"ruleward.yaml": "domain: general\n"})
    assert bank.check("--staged").verdict == "APPROVED"


@pytest.mark.parametrize("files", [{"README.md": "# Hello\n"}, {"prd.md": "# To be written\n"}])
def test_nothing_to_check_is_not_a_pass(repo, files):
    run = repo.commit(files).check()
    assert run.code == 2 and "ruleward init" in run.err


def test_documents_and_tests_replace_the_defaults(bank):
    config = "documents: [product]\ntests: ['checks/*.py']\n"
    bank.commit({"ruleward.yaml": config, "product/a.md": PRD, "checks/limit.py": citing("WD-1")})
    run = bank.check()
    assert [(f["rule"], f["path"]) for f in run.json["findings"] if f["category"] == "uncovered"] == [
        ("WD-2", "product/a.md")
    ]


def test_each_part_of_a_monorepo_has_its_own_ids_tests_and_lock(repo):
    repo.write({f"cash/{name}": text for name, text in BANK.items()} | {"cash/ruleward.yaml": ""})
    repo.write({"cards/ruleward.yaml": "domain: financial\n", "cards/prd.md": f"- **WD-1** {LIMIT}\n"}).run(
        "sync"
    )
    run = repo.commit().check()
    assert (found(run), run.finding("uncovered")["path"]) == (["uncovered WD-1"], "cards/prd.md")
    assert "rule WD-1 prd.md " in repo.read("cards/ruleward.lock") and "WD-2" in repo.read(
        "cash/ruleward.lock"
    )
    assert ruleward("check", cwd=repo.root / "cash/tests").code == 0
    assert repo.commit({"ruleward.yaml": "exclude: [cards]\n"}).check().verdict == "APPROVED"


def test_the_schema_accepts_what_the_gate_does():
    import jsonschema

    validator = jsonschema.Draft202012Validator(ruleward("schema", "config").json)
    assert validator.is_valid({"domain": "financial", "priorities": {"A-1": "P0", "A-2": {"priority": "P1"}}})
    assert not validator.is_valid({"domian": "financial"})


def test_a_glob_that_names_a_vendored_folder_reads_it(bank):
    config = "documents: [docs, 'lib/vendor/*.md']\n"
    bank.commit(
        {"ruleward.yaml": config, "lib/vendor/a.md": "- **NX-1** (P0) A supplier MUST sign within 3 days."}
    )
    assert found(bank.check()) == ["uncovered NX-1"]


def test_a_catalog_of_vague_rules_is_nothing_to_check(repo):
    run = repo.commit({"prd.md": "The app MUST be fast."}).check()
    assert run.code == 2 and "too vague" in run.err
    assert len(repo.run("rules", "--format", "json").json["filtered"]) == 1


@pytest.mark.parametrize("setting", ["semantics: ../common/a.yaml", "grl: {bindings: ../common/a.yaml}"])
def test_a_broken_input_outside_a_part_stops_that_part_and_no_other(repo, setting):
    repo.write({f"{part}/{name}": text for part in ("cash", "cards") for name, text in BANK.items()})
    repo.write({"cash/a.grl": "rule A { when true then Complete(); }", "common/a.yaml": "a: ["})
    repo.commit({"cash/ruleward.yaml": setting, "cards/ruleward.yaml": ""})
    run = ruleward("check", cwd=repo.root / "cash")
    assert run.code == 2 and "common/a.yaml" in run.err
    assert ruleward("check", cwd=repo.root / "cards").code == 0
