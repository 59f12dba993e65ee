import jsonschema
import pytest
import yaml

from ruleward.model.errors import Unreadable
from ruleward.model.semantics import Named, Pointer
from ruleward.readers.semantics.reader import read_semantics
from ruleward.readers.semantics.schema import SemanticsFile
from tests.support import PROJECT

EXAMPLE = (PROJECT / "examples/semantics/business.yaml").read_text()


def read(text, scope=""):
    return read_semantics(f"version: 1\n{text}".encode(), scope)


def test_a_rule_keeps_its_places_and_their_lines():
    (rule,) = read(
        "owner: Payments\n"
        "rules:\n"
        "  PAY-1:\n"
        "    enforced_at:\n"
        "      - ./pay.py::Payment.take\n"
        "      - {at: 'db\\limits.sql', quote: amount < 500}\n"
        "    audited_at: ../audit.py\n"
        "    reason_codes: [OVER, 402]\n"
        "    effective: {from: 2026-01-01, to: '2026-12-31'}\n",
        scope="shop/",
    ).rules
    assert rule.places == (
        ("enforced", Pointer("shop/pay.py", "Payment.take", "", 6)),
        ("enforced", Pointer("shop/db/limits.sql", "", "amount < 500", 7)),
        ("audited", Pointer("audit.py", "", "", 8)),
    )
    assert rule.reason_codes == (Named("OVER", 9), Named("402", 9))
    assert (rule.owner, rule.effective_from, rule.effective_to) == ("Payments", "2026-01-01", "2026-12-31")


def test_short_transitions_expand_and_a_state_has_one_spelling():
    (flow,) = read(
        "workflows:\n  w:\n    allowed:\n      - NEW, ON_HOLD -> DONE\n      - new → on-hold\n"
    ).workflows
    assert flow.states == ("NEW", "DONE", "ON_HOLD")
    assert [(step.source, step.target, step.line) for step in flow.transitions] == [
        ("NEW", "DONE", 5),
        ("ON_HOLD", "DONE", 5),
        ("NEW", "ON_HOLD", 6),
    ]


@pytest.mark.parametrize(
    "step",
    ["A -> B, C", "A --> B, C,", "A => B,C", "{from: A, to: 'B, C'}", "\n      from: A\n      to: B, C"],
)
def test_a_lone_transition_however_it_is_typed(step):
    (flow,) = read(f"workflows:\n  w:\n    allowed: {step}\n    forbidden: C -> A\n").workflows
    assert [step[:3] for step in flow.transitions] == [("A", "B", True), ("A", "C", True), ("C", "A", False)]


def test_commas_part_names_but_not_sentences():
    semantics = read("notes:\n  text: Slow, but right.\n  rules: A-1, A-2\n  rejected: true\n")
    (note,) = semantics.notes
    assert (note.text, note.rules) == ("Slow, but right.", (Named("A-1", 4), Named("A-2", 4)))


def test_an_id_or_code_that_looks_like_a_number_stays_as_written():
    codes = ["0100", "1.10", "1_000", "12:30", "0x1F"]
    entry = f"{{enforced_at: a.py, reason_codes: [{', '.join(codes)}]}}"
    rules = read(f"rules:\n  3.1:\n  3.10: {entry}\n").rules
    assert [(rule.rule, rule.line) for rule in rules] == [("3.1", 3), ("3.10", 4)]
    assert [code.name for code in rules[1].reason_codes] == codes


def test_an_empty_key_is_an_absent_one():
    assert read("notes:\nrules:\n  A-1:\n  A-2:\n    owner:\n").rules[1].owner == ""


def test_a_choice_may_be_typed_as_words():
    semantics = read_semantics(b"version: '1'\nrules: {A-1: {layer: Application Service}}")
    assert semantics.rules[0].layer == "application_service"


def test_one_actor_may_do_what_another_may_not():
    steps = "allowed: [{from: A, to: B, actor: admin}], forbidden: [{from: A, to: B, actor: guest}]"
    assert len(read("workflows: {w: {" + steps + "}}").workflows[0].transitions) == 2


@pytest.mark.parametrize(
    ("text", "line", "words"),
    [
        ("rules:\n  A-1:\n    onwer: x\n", 4, "the nearest is `owner`"),
        ("rules:\n  A-1:\n    onwer:\n", 4, "unknown key"),
        ("rules:\n  A-1: {layer: controller}\n", 3, "'domain'"),
        ("rules:\n  A-1: {enforced_at: /srv/pay.py}\n", 3, "folder of ruleward.yaml"),
        ("rules:\n  A-1: {enforced_at: a/../../b.py}\n", 3, "outside the repository"),
        ("rules:\n  A-1: {reason_codes: OVER}\n", 3, "needs `enforced_at`"),
        ("rules:\n  A-1:\n    effective: {from: 01/02/2026}\n", 4, "2026-06-30"),
        ("rules:\n  A-1:\n    effective: {from: 2026-02-01, to: 2026-01-01}\n", 4, "ends before"),
        ("rules:\n  A-1: {}\n  A-1: {}\n", 4, "given twice"),
        ("workflows:\n  w:\n    allowed:\n      - {from: OFF, to: A}\n", 5, "needs quotes"),
        ("workflows:\n  w:\n    allowed:\n      - A to B\n", 5, "FROM -> TO"),
        ("workflows:\n  w:\n    allowed: A -> B\n    forbidden: '* -> A'\n", 5, "no wildcard"),
        ("workflows:\n  w:\n    allowed: OPEN -> B\n    initial: OPN\n", 5, "OPN is in no transition"),
        ("workflows:\n  w:\n    allowed: []\n", 3, "from 1 to 500"),
        ("workflows:\n  w:\n    allowed: [{from: [], to: A}]\n", 3, "from 1 to 500"),
        ("workflows:\n  w:\n    allowed: [A -> B]\n    forbidden: [a -> b]\n", 5, "allowed on line 4"),
        ("vocabulary:\n  order: x\n  Order: y\n", 4, "defined twice"),
        ("vocabulary:\n  order: {meaning: x, rejected: cart}\n  cart: y\n", 3, "`cart` is rejected"),
        ("rules:\n  - id: A-1\n", 2, "a mapping of names to entries"),
        ("rules:\n\tA-1: {}\n", 3, "indented with a tab"),
        ("owner: x\n\tnotes: y\n", 3, "indented with a tab"),
        ("rules:\n  Ä-1:\n    owner: @acme/payments\n", 4, "cannot start with '@'"),
        ("notes:\n  - * -> A\n", 3, "`*` starts an alias"),
        ("notes: *.py\n", 2, "`*` starts an alias"),
        ("---\nnotes: x\n", 2, "a second document"),
        ("golden_cases:\n  a: {rules: A-1}\n", 3, "test` is missing"),
        ("golden_cases:\n  a: {test: []}\n", 3, "has no test"),
    ],
)
def test_a_mistake_is_refused_at_its_line(text, line, words):
    with pytest.raises(Unreadable) as refusal:
        read(text)
    assert words in refusal.value.cause
    assert refusal.value.line == line


@pytest.mark.parametrize(
    ("text", "words"), [("", "no format version"), ("version: 2\nnew: 1", "version 2"), ("- a", "mapping")]
)
def test_only_a_known_format_is_read(text, words):
    with pytest.raises(Unreadable, match=words):
        read_semantics(text.encode())


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "cp1252"])
def test_the_way_it_was_saved_changes_nothing(encoding):
    assert read_semantics(EXAMPLE.replace("\n", "\r\n").encode(encoding)) == read_semantics(EXAMPLE.encode())


def test_the_json_schema_takes_the_short_forms_and_refuses_a_typo():
    validator = jsonschema.Draft202012Validator(SemanticsFile.model_json_schema())
    as_an_editor_sees_it = EXAMPLE.replace("2026-01-01", "'2026-01-01'")
    validator.validate(yaml.safe_load(as_an_editor_sees_it))
    assert not validator.is_valid(yaml.safe_load(as_an_editor_sees_it.replace("layer:", "layr:")))
