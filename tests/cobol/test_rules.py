"""What each kind of statement becomes."""

import pytest

from ruleward.readers.cobol.phrasing import meaning
from ruleward.readers.cobol.program import read_programs
from tests.cobol.programs import DATA, lift, line_of, notes, read, source, statements

FILES = """
    ENVIRONMENT DIVISION.
    INPUT-OUTPUT SECTION.
    FILE-CONTROL.
        SELECT ACCOUNTS ASSIGN TO ACCT ORGANIZATION IS INDEXED
            ACCESS MODE IS RANDOM RECORD KEY IS A FILE STATUS IS PLAN.
"""


@pytest.mark.parametrize(
    ("statement", "kind"),
    [
        ("COMPUTE DUE = A * 2", "CALCULATION"),
        ("IF A NOT NUMERIC CONTINUE", "VALIDATION"),
        ("IF A > 5 PERFORM REJECT-ORDER", "VALIDATION"),
        ("IF A > 5 MOVE A TO B", "BRANCHING"),
        ("PERFORM MAIN UNTIL A > 5", "BRANCHING"),
        ("GO TO MAIN MAIN DEPENDING ON A", "BRANCHING"),
        ("EXEC SQL SELECT X INTO :A FROM T END-EXEC", "LOOKUP"),
        ("MOVE A TO B", "MAPPING"),
        ("MOVE 'PRO' TO PLAN", "FLAG-MUTATION"),
        ("SET PLAN-IS-PRO TO TRUE", "FLAG-MUTATION"),
        ("EXEC SQL COMMIT END-EXEC", "IO-EFFECT"),
        ("EXEC CICS SEND MAP('M') END-EXEC", "IO-EFFECT"),
        ("EXEC DLI GU SEGMENT(S) INTO(A) END-EXEC", "IO-EFFECT"),
        ("CALL 'SUB' USING A", "IO-EFFECT"),
        ("IF SQLCODE NOT = 0 CONTINUE", "ERROR-HANDLING"),
    ],
)
def test_types(statement, kind):
    assert lift(f"{statement}.").rules[0].type == kind


@pytest.mark.parametrize(
    ("statement", "expression"),
    [
        ("COMPUTE DUE = (A * 0.10) + 9.99", "DUE = (A * 0.10) + 9.99"),
        ("COMPUTE A B = C ** 2 -1", "A = C ** 2 - 1; B = C ** 2 - 1"),
        ("COMPUTE A = FUNCTION MAX(B, -1) * LENGTH OF PLAN", "A = MAX(B, -1) * LENGTH OF PLAN"),
        ("COMPUTE A = LENGTH(TRIM(PLAN)) B-AND 7", "A = LENGTH(TRIM(PLAN)) B-AND 7"),
        ("ADD A B TO C", "C = C + A + B"),
        ("ADD A TO B GIVING C", "C = A + B"),
        ("ADD A, B GIVING C", "C = A + B"),
        ("SUBTRACT A B FROM C", "C = C - A - B"),
        ("SUBTRACT A FROM 100 GIVING C", "C = 100 - A"),
        ("MULTIPLY A BY B", "B = B * A"),
        ("DIVIDE A INTO B", "B = B / A"),
        ("DIVIDE A INTO B GIVING C", "C = B / A"),
        ("DIVIDE A BY 4 GIVING B REMAINDER C", "B = A / 4; C = REMAINDER(A / 4)"),
    ],
)
def test_expressions(statement, expression):
    assert lift(f"{statement}.").rules[0].expression == expression


@pytest.mark.parametrize(
    ("condition", "arm", "words"),
    [
        ("A = 1 OR 2 OR > 9", "A == 1 || A == 2 || A > 9", "A is 1 or 2 or is greater than 9"),
        ("A NOT = 1 AND B", "A != 1 && A != B", "A is not 1 and is not B"),
        ("A = (1 OR 2) AND B < 3", "(A == 1 || A == 2) && B < 3", "(A is 1 or 2) and B is less than 3"),
        ("NOT (A = 1 OR B = 2)", "!(A == 1 || B == 2)", "A is not 1 and B is not 2"),
        ("(A + B) * 2 NOT LESS THAN C", "(A + B) * 2 >= C", "(A + B) × 2 is at least C"),
        ("A = 1 OR PLAN-IS-PRO", "A == 1 || PLAN-IS-PRO", "A is 1 or plan is pro"),
        ("PLAN = SPACES", "PLAN == SPACES", "PLAN is blank"),
    ],
)
def test_conditions(condition, arm, words):
    (rule,) = lift(f"IF {condition} GOBACK.").rules
    assert (rule.trigger.arm, rule.statement) == (arm, f"When {words}, the program ends.")


@pytest.mark.parametrize(
    ("name", "yes", "no"),
    [
        ("WS-EOF", "end-of-file is reached", "end-of-file is not reached"),
        ("CUST-NOT-FOUND", "customer is not found", "customer is found"),
        ("ACCT-HAS-OVERDRAFT", "account has overdraft", "account does not have overdraft"),
        ("GOLD-MEMBER", '"gold member" applies', '"gold member" does not apply'),
    ],
)
def test_88_levels_are_spoken_by_their_meaning(name, yes, no):
    assert meaning(name, None) == (yes, no)


def test_nested_conditions_are_carried_down_and_a_period_ends_them():
    *_, inner, other, after = lift(
        "IF PLAN-IS-PRO\n IF A > 5 ADD 1 TO B\n ELSE ADD 2 TO B.\nADD 3 TO B."
    ).rules
    assert inner.trigger.arm == "PLAN-IS-PRO && A > 5"
    assert other.trigger.condition == "(PLAN == 'PRO' || PLAN == 'MAX') && A <= 5"
    assert other.statement == "When plan is pro and A is at most 5, B is increased by 2."
    assert after.trigger is None


def test_a_jump_away_guards_what_follows():
    *_, simple, _, compound = lift(
        "IF A > 5 GOBACK.\nADD 1 TO C.\nIF B = 1 AND C = 2 GOBACK.\nADD 2 TO C."
    ).rules
    assert simple.statement == "When A is at most 5, C is increased by 1."
    assert compound.statement.startswith("When A is at most 5 and no earlier check has led elsewhere, C")
    assert compound.trigger.condition == "A <= 5 && !(B == 1 && C == 2)"


def test_a_glossary_changes_the_words_and_not_the_expression():
    glossary = {"DUE": "Amount Due", "PLAN-IS-PRO": "the plan is Pro", "C": "Unused"}
    rule = lift("IF PLAN-IS-PRO COMPUTE DUE ROUNDED = A * 0.10.", glossary=glossary).rules[1]
    assert rule.statement == "When the plan is Pro, Amount Due is computed as A × 0.10, rounded to scale 2."
    assert (rule.expression, rule.terms, rule.confidence) == (
        "DUE = A * 0.10",
        ("the plan is Pro", "Amount Due"),
        1,
    )
    assert rule.writes == (("DUE", "S9(5)V99 COMP-3", 1, "WORKING-STORAGE"),)


def test_an_if_without_else_says_that_its_flag_stays():
    assert statements("IF A > 5 MOVE 'PRO' TO PLAN.")[0].endswith("; otherwise PLAN is left unchanged.")


def test_the_arms_of_an_evaluate_share_a_group_with_one_default():
    program = lift(
        "EVALUATE TRUE\nWHEN A > 9 WHEN B > 9 ADD 1 TO C\nWHEN A > 5 CONTINUE\nWHEN OTHER ADD 2 TO C."
    )
    arms = [rule for rule in program.rules if rule.group == "G-MAIN-001"]
    assert [rule.trigger[:3] for rule in arms] == [
        ("EVALUATE TRUE", "A > 9 || B > 9", 1),
        ("EVALUATE TRUE", "A > 5", 2),
        ("EVALUATE TRUE", "DEFAULT", 999),
    ]
    assert arms[1].trigger.condition == "!(A > 9 || B > 9) && A > 5"
    assert (program.rules[1].parent, program.defaults) == (arms[0].id, ("G-MAIN-001",))


def test_size_error_is_a_second_rule_in_the_calculations_group():
    calculation, overflow, _, fits, _ = lift(
        "ADD A TO DUE ON SIZE ERROR MOVE 0 TO DUE\nNOT ON SIZE ERROR MOVE 1 TO B END-ADD."
    ).rules
    assert calculation.group == overflow.group == fits.group is not None
    assert (overflow.type, overflow.trigger.arm, fits.trigger.arm) == (
        "ERROR-HANDLING",
        "SIZE_ERROR",
        "!SIZE_ERROR",
    )


def test_sqlcode_is_tied_to_the_statement_before_it():
    program = lift("""
        EXEC SQL DELETE FROM OLD END-EXEC
        EXEC SQL SELECT R INTO :DUE FROM S.RATES R, PLANS -- it's keyed
            WHERE P = :PLAN END-EXEC
        EVALUATE SQLCODE WHEN 100 CONTINUE WHEN OTHER GOBACK.
    """)
    earlier, select, missing, default = program.rules
    assert earlier.group is None and select.group == missing.group == default.group is not None
    assert missing.statement.startswith(
        "After the SELECT on S.RATES and PLANS, when SQLCODE is 100 (no row found)"
    )
    assert ([f.name for f in select.reads], [f.name for f in select.writes]) == (["PLAN"], ["DUE"])


def test_files_and_their_status():
    read_, invalid, check = lift(
        "READ ACCOUNTS INVALID KEY GOBACK END-READ\nIF PLAN = '23' GOBACK.", DATA, FILES
    ).rules
    assert read_.statement == "A record of ACCOUNTS is read by A."
    assert (invalid.type, invalid.group, check.type, check.role) == (
        "ERROR-HANDLING",
        read_.group,
        "ERROR-HANDLING",
        "plumbing",
    )


def test_a_result_code_that_only_relays_a_status_is_plumbing():
    data = DATA + "    01 IO-RESULT PIC 99.\n    01 CHECK-RESULT PIC 99."
    text = """
        IF PLAN = '00' MOVE 0 TO IO-RESULT CHECK-RESULT END-IF
        IF A > 5 MOVE 8 TO CHECK-RESULT END-IF
        IF IO-RESULT = 0 CONTINUE END-IF
        IF CHECK-RESULT = 0 CONTINUE.
    """
    assert [rule.role for rule in lift(text, data, FILES).rules[-2:]] == ["plumbing", "decision"]


def test_a_dynamic_call_invents_no_target():
    (rule,) = lift("CALL PLAN USING BY CONTENT A B.").rules
    assert "delegates to a dynamically resolved sub-program" in rule.statement and rule.confidence == 0.7


def test_confidence_falls_with_each_doubt():
    program = lift("IF A > 1 GOBACK END-IF\nIF A = 1 IF B = 1 IF C = 1 CALL WHO.")
    assert program.rules[-1].confidence == 0.3
    assert notes(program, "W-LOW-CONFIDENCE")[0].detail == program.rules[-1].id


def test_perform_thru_is_one_rule():
    program = lift("MAIN.\n    PERFORM P1 THRU P3\n    GOBACK.\nP1. EXIT.\nP2. EXIT.\nP3. EXIT.")
    assert [(rule.type, rule.expression) for rule in program.rules] == [("BRANCHING", "P1 THRU P3")]
    assert [edge.target for edge in program.performs] == ["P1", "P2", "P3"]


def test_reachability_follows_perform_go_to_alter_and_falling_through():
    program = lift("""
        MAIN.
            PERFORM CALLED
            PERFORM PART
            ALTER SWITCH TO PROCEED TO ALTERED.
        SWITCH. GO TO JUMPED.
        SKIPPED. EXIT.
        JUMPED. EXIT.
        ALTERED. PERFORM FINISH.
        PAST-THE-END. EXIT.
        CALLED. EXIT.
        PAST-THE-RANGE. ADD 1 TO A.
        FINISH. STOP RUN.
        PART SECTION.
        PART-1. EXIT.
        PART-2. EXIT.
    """)
    assert [each.name for each in program.paragraphs if not each.reachable] == [
        "SKIPPED",
        "PAST-THE-END",
        "PAST-THE-RANGE",
    ]
    assert not program.rules[0].reachable


@pytest.mark.parametrize(
    "text",
    [
        "MOVE A TO B\nFROBNICATE A\nADD 1 TO C.",
        "MOVE A TO B.\nFROBNICATE.\nADD 1 TO C.",
        "FROBNICATE A WITH B\nADD 1 TO C.",
        "EXEC SQL FROB.\nADD 1 TO C.",
    ],
)
def test_an_unknown_statement_is_a_located_warning(text):
    program = lift(text)
    (note,) = program.notes
    assert (note.code, note.line) == ("W-STATEMENT-UNKNOWN", line_of(source(text), "FROB"))
    assert program.rules[-1].expression == "C = C + 1"


def test_a_condition_that_is_not_understood_keeps_its_statements_conditional():
    program = lift("IF A ~ B ADD 1 TO C.")
    assert notes(program, "W-STATEMENT-UNKNOWN") and program.rules[1].trigger.arm == "AS_WRITTEN(A ~ B)"


def test_ids_are_unique_and_well_formed_whatever_the_paragraphs():
    text = "    ADD 1 TO A.\nS1 SECTION.\nP_1. ADD 1 TO A.\nS2 SECTION.\nP_1.\n" + "    ADD 1 TO A\n" * 1000
    ids = [
        rule.id
        for rule in read(source("X").replace("MAIN.\n           X", text.replace("\n", "\n       "))).rules
    ]
    assert ids[:3] == ["BR-PROCEDURE-DIVISION-001", "BR-P-1-001", "BR-P-1-OF-S2-001"]
    assert ids[-2:] == ["BR-P-1-OF-S2-999", "BR-P-1-OF-S2-X2-001"]


def test_every_program_of_a_file_is_read():
    text = source("ADD 1 TO A.") + source("ADD 2 TO A.", "", name="INNER") + "       END PROGRAM INNER.\n"
    outer, inner = read_programs(text.encode(), {}, {})
    assert [(each.name, each.rules[0].id) for each in (outer, inner)] == [
        ("DEMO", "BR-MAIN-001"),
        ("INNER", "BR-MAIN-002"),
    ]
    assert not inner.notes


def test_an_update_says_what_it_sets():
    update = "EXEC SQL UPDATE LOANS SET N = :A, BAL = MAX(BAL, 1) * 1.05\nWHERE ID = :B END-EXEC."
    assert statements(update) == [
        "Rows of LOANS are updated where ID = B, setting BAL = MAX(BAL, 1) * 1.05 and N = A."
    ]


def test_starting_an_index_is_plumbing():
    data = "01 T.\n   05 E PIC 9 OCCURS 2 INDEXED BY IX.\n01 A PIC 9."
    assert lift("SET IX TO 1\nADD E (IX) TO A.", data).rules[0].role == "plumbing"


def test_an_editors_ruler_is_a_comment():
    text = source("MAIN.\n    ADD 1 TO A.\nMORE.\n    ADD 2 TO A.")
    program = read(text.replace("       MORE.", "----+----1----+----2----+----3\n       MORE."))
    assert [rule.id for rule in program.rules] == ["BR-MAIN-001", "BR-MORE-001"]
    assert not program.notes
