import json

import jsonschema
import pytest
import yaml

from ruleward.readers.pack.reader import read_pack
from ruleward.readers.pack.schema import PackDocument
from tests.semantics.packs import DOCUMENTS, DROP, REPEAT, document, fact
from tests.support import ruleward

PACK, RECORD, GOLDEN, EVENT = DOCUMENTS
RULE, STEP = "business_rules.0", "workflows.0.transitions.1"
DATING, PROOF = f"{RULE}.effective_dating", f"{RULE}.evidence.0"
CLAIM = document()[PACK]["validation_map"][0]


def causes(value):
    return [problem.cause for problem in read_pack(json.dumps(value).encode(), "json").problems]


@pytest.mark.parametrize("kind", DOCUMENTS)
def test_each_kind_is_valid_as_json_as_yaml_and_by_the_json_schema(kind):
    bare_dates = yaml.safe_dump(document(kind)).replace("'2026-01-01'", "2026-01-01")
    assert read_pack(bare_dates.encode(), "yaml") == (kind, ())
    assert read_pack(json.dumps(document(kind)).encode("utf-16"), "json") == (kind, ())
    jsonschema.validate(document(kind), PackDocument.model_json_schema())


@pytest.mark.parametrize(
    ("kind", "at", "value", "words"),
    [
        (PACK, "schema_version", 2, "should be 1"),
        (PACK, "schema_version", True, "should be 1"),
        (PACK, "code_mapping", DROP, "`code_mapping` is missing"),
        (PACK, "extension", 1, "unknown key `extension`"),
        (PACK, "created_at", "last week", "not a date"),
        (PACK, f"{RULE}.owner", DROP, "owner` is missing"),
        (PACK, f"{RULE}.owner", "  ", "is blank"),
        (PACK, f"{RULE}.rule_name", "x" * 201, "at most 200"),
        (PACK, f"{RULE}.reason_codes", [], "at least 1"),
        (PACK, f"{RULE}.entry_points", [], "at least 1"),
        (PACK, f"{RULE}.tests", [], "neither tests nor a residual risk"),
        (PACK, f"{RULE}.authoritative_enforcement_paths", DROP, "names no file"),
        (PACK, f"{RULE}.audit_paths", None, "valid list"),
        *[
            (PACK, f"{RULE}.audit_paths", [path], "outside the repository")
            for path in ("a/../../b", "/a", "~/a", "../a", "a\\..\\..\\b", "C:\\a")
        ],
        (PACK, f"{DATING}.effective_from", "2026-02-30", "not a date"),
        (PACK, f"{DATING}.effective_to", "2025-12-31", "ends before it starts"),
        (PACK, f"{DATING}.effective_to", DROP, "is missing"),
        *[
            (PACK, PROOF, fact(source_kind=source), "cannot prove a FACT")
            for source in ("repository_graph", "memory_projection", "agent_inference")
        ],
        (PACK, PROOF, fact(source_paths=[]), "at least one entry"),
        (PACK, PROOF, fact(source_kind="owner_review"), "source_refs"),
        (PACK, PROOF, fact(source_kind="validation_result"), "source_refs"),
        (PACK, PROOF, fact(freshness="stale"), "must be `current`"),
        (PACK, f"{PROOF}.verification_status", DROP, "must be `verified`"),
        *[
            (PACK, f"{section}.0", REPEAT, "defined twice")
            for section in ("business_rules", "business_objects", "business_vocabulary", "workflows")
        ],
        (PACK, "workflows.0.states.0", REPEAT, "defined twice"),
        (PACK, STEP, DROP, "no forbidden transition"),
        (PACK, "workflows.0.transitions.0", DROP, "no allowed transition"),
        (PACK, f"{STEP}.allowed", "false", "valid boolean"),
        (PACK, f"{STEP}.to", "LOST", "`LOST` is not in `states`"),
        (PACK, f"{STEP}.from", "OUT", "both allowed and forbidden"),
        (PACK, f"{STEP}.guard_rule_ids", ["LOAN.RENEW-2"], "not in `business_rules`"),
        (PACK, "validation_map.0.claim_id", "OTHER", "not in `business_rules`"),
        (PACK, "validation_map.0.claim_type", "object", "not in `business_objects`"),
        (PACK, "validation_map.0.evidence", DROP, "needs evidence"),
        (PACK, "validation_map.0.evidence", [fact(evidence_class="MEMORY_SIGNAL")], "needs evidence"),
        (PACK, "validation_map.0.status", "residual_risk", "none is given"),
        (PACK, "memory_projection.stale", ["mem_a"], "both accepted and stale"),
        (PACK, "context_control.selected_references.0.reason", DROP, "reason` is missing"),
        (RECORD, "rule_id", "loan-1", "pattern"),
        (RECORD, "rule_id", "LOAN-1\n", "pattern"),
        (RECORD, "audit_paths", [], "unknown key"),
        (RECORD, "tests", [], "neither tests"),
        (RECORD, "evidence.0.confidence", "high", "unknown key"),
        (RECORD, "evidence.0.source_kind", "memory_projection", "cannot prove a FACT"),
        (GOLDEN, "case_id", "OverdueLoan", "pattern"),
        (GOLDEN, "when", ["a", "b"], "valid string"),
        (EVENT, "event_id", "a", "pattern"),
        (EVENT, "source_check_required", False, "always needs a source check"),
        (EVENT, "source_confirmation.status", "stale", "it is accepted"),
        (EVENT, "source_confirmation.current_source_paths", [], "by no file"),
        (EVENT, "bounded_paths", ["a/../.."], "outside the repository"),
    ],
)
def test_one_fault_is_one_problem(kind, at, value, words):
    (cause,) = causes(document(kind, at, value))
    assert words in cause


@pytest.mark.parametrize(
    ("at", "value"),
    [
        (PROOF, {"evidence_class": "FACT", "source_kind": "user_provided_source", "summary": "Told."}),
        (PROOF, fact(evidence_class="INFERENCE", source_kind="repository_graph")),
        (f"{RULE}.audit_paths", ["a/../b", "a..b/c"]),
        (f"{DATING}.effective_to", "2026-01-01"),
        ("validation_map.0", CLAIM | {"claim_type": "workflow", "claim_id": "LENDING:OUT->RENEWED"}),
        ("validation_map.0", CLAIM | {"claim_type": "golden_case", "claim_id": "kept-elsewhere"}),
        (
            "workflows.0.transitions.1",
            document()[PACK]["workflows"][0]["transitions"][0] | {"allowed": False, "actor": "guest"},
        ),
    ],
)
def test_what_is_only_unusual_is_valid(at, value):
    assert causes(document(PACK, at, value)) == []


@pytest.mark.parametrize("value", [None, [], {}, {PACK: None}, {"pack": {}}, document() | document(GOLDEN)])
def test_a_file_needs_exactly_one_known_root(value):
    assert causes(value) == ["the file should be one object under a single root key"]


@pytest.mark.parametrize(
    ("data", "format", "words"),
    [
        (b"```json\n{}\n```\n", "json", "Markdown code fence"),
        (b"\n```yaml\na: 1\n```\n", "yaml", "Markdown code fence"),
        (b"\r\n", "json", "is empty"),
    ],
)
def test_a_file_that_was_pasted_or_cut_short_is_told_so(data, format, words):
    (problem,) = read_pack(data, format).problems
    assert words in problem.cause


def test_the_command_names_the_line_and_the_fix(tmp_path):
    text = json.dumps(document(PACK, f"{STEP}.to", "RENEWD"), indent=1)
    line = text[: text.index("RENEWD")].count("\n") + 1
    (tmp_path / "bad.json").write_text(text)
    (tmp_path / "good.yml").write_text(yaml.safe_dump(document(GOLDEN)))
    run = ruleward("pack", "check", "bad.json", "good.yml", cwd=tmp_path)
    assert run.code == 1
    assert f"bad.json:{line}: " in run.out
    assert "write `RENEWED`" in run.out
    assert "good.yml: valid golden case" in run.out
    assert ruleward("pack", "check", "good.yml", cwd=tmp_path).code == 0


def test_a_folder_gives_its_packs_and_no_other_files(tmp_path):
    (tmp_path / "cut.bsp.json").write_text("{")
    (tmp_path / "event.json").write_text(json.dumps(document(EVENT)))
    (tmp_path / "package.json").write_text("{}")
    run = ruleward("pack", "check", ".", "--format", "json", cwd=tmp_path)
    assert [(file["path"], file["valid"]) for file in run.json["files"]] == [
        ("cut.bsp.json", False),
        ("event.json", True),
    ]
    assert run.code == 1


@pytest.mark.parametrize("path", [".", "missing.json"])
def test_nothing_to_check_is_no_pass(tmp_path, path):
    run = ruleward("pack", "check", path, cwd=tmp_path)
    assert (run.code, run.out) == (2, "")
    assert "fix:" in run.err
