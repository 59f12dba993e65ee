"""Each way of writing requirements, with what stands around the rules in such a document."""

import pytest

from tests.prd.reading import fields, read, rules


def test_spec_kit():
    text = """
        # Feature Specification: Lockers

        **Status**: Draft

        ## User Scenarios & Testing *(mandatory)*

        ### User Story 1 - Rent a locker (Priority: P1)

        1. **Given** a free locker, **When** I pay, **Then** it must open.

        ### Edge Cases

        - What happens when the door jams? The rental is refunded.

        ## Requirements *(mandatory)*

        - **FR-001**: System MUST open a paid locker.

        ## Success Criteria

        - **SC-001**: A member can rent in under 30 seconds.
    """
    assert fields(text, "statement", "author_id", "tag", "state") == [
        ("The rental is refunded.", None, None, "active"),
        ("System MUST open a paid locker.", "FR-001", None, "active"),
    ]
    assert read(text).other_ids == ("SC-001",)


def test_kiro_keeps_the_story_and_has_no_ids():
    text = """
        ## Glossary
        - **Premium Feature**: Optional extras that a member can buy

        ### Requirement 1

        **User Story:** As a member, I want a locker, so that my bag is safe.

        #### Acceptance Criteria

        1. WHEN a member pays THEN the system SHALL open the door
    """
    story = "As a member, I want a locker, so that my bag is safe."
    assert fields(text, "line", "author_id", "story") == [(10, None, story)]


def test_openspec_reads_neither_summary_nor_scenarios():
    text = """
        ## Requirements

        | # | Requirement | Strength |
        |---|---|---|
        | R1 | Door timeout | MUST |

        ### Requirement R1: Door timeout
        A door SHALL close after 9 seconds. Sounds a warning first.

        #### Scenario: Left open
        - **WHEN** a door is left open
        - **THEN** it SHALL close

        ## REMOVED Requirements
        ### Requirement: Keys
        A key SHALL open it.
    """
    assert fields(text, "line", "author_id", "grouped", "id_line") == [(8, "R1", True, 7)] * 2


def test_ids_on_consecutive_lines_need_no_modal():
    text = "FR1: Members rent lockers\nFR22a: Rent is charged daily, per FR1\nNFR-S1: Encryption at rest"
    assert fields(text, "author_id", "line") == [("FR1", 1), ("FR22a", 2), ("NFR-S1", 3)]


def test_a_field_governs_its_own_section_wherever_it_stands():
    text = """
        # Lockers
        ### UC-1: Rent
        **Actor:** A member, who must be known
        **Priority:** High
        #### Business Rules
        - Validates the card
        ### UC-2: Return
        #### Business Rules
        - Refunds the deposit
        ### FR-3: Clean
        The robot must wipe it.
        #### Priority
        Low
    """
    assert fields(text, "author_id", "tag") == [("UC-1", "P1"), ("UC-2", None), ("FR-3", "P3")]


def test_a_use_case_with_rules_of_its_own():
    text = """
        # Use Case: Rent
        ## Overview
        **Use Case ID:** UC-003
        ## Main Success Scenario
        1. System shows the lockers.
        ## Business Rules
        ### BR-001: Deposit
        The deposit is 5 EUR.
    """
    assert read(text).own_id == "UC-003"
    assert fields(text, "author_id", "within", "line") == [("BR-001", "UC-003", 8)]


def test_a_use_case_with_only_a_flow_is_what_the_system_does():
    text = """
        # Lockers
        ## UC-1: Rent
        - **Preconditions**: The system is running.
        - **Main Flow**:
          1. User picks a locker.
          2. System opens the door.
    """
    assert fields(text, "statement", "author_id") == [("System opens the door.", "UC-1")]


def test_ieee_fields():
    text = """
        # SRS
        ## 3.2 Functional requirements
        ID: FR1
        TITLE: Rent
        DESC: A member should be able to rent.
        RAT: Members must have room for bags.

        ID: FR2
        DESC: Doors close by themselves.
        Priority: Low
    """
    assert fields(text, "author_id", "line", "tag") == [("FR1", 5, None), ("FR2", 9, "P3")]


def test_a_table_of_requirements():
    text = """
        | Req ID | Title | Description | Priority | Status | Rationale |
        |---|---|---|---|---|---|
        | **FR-1.1** | Rent | Rent by card | 🔴 High | ✅ Done | Members must pay |
        | Doors | | | | | |
        | FR-1.2 | Open | The door should open. | Must have | Proposed | |

        | Requirement | Test | Result |
        |---|---|---|
        | FR-1.1 | rent_test | passes |
    """
    assert fields(text, "author_id", "statement", "tag", "status") == [
        ("FR-1.1", "Rent by card", "P1", "Done"),
        ("FR-1.2", "The door should open.", "P0", "Proposed"),
    ]


def test_a_table_for_each_requirement():
    form = "| Field | Value |\n|---|---|\n| ID | {} |\n| Description | {} |\n| Priority | {} |\n\n"
    text = (
        "# SRS\n## Doors\n"
        + form.format("FR-1", "Doors lock.", "P0")
        + form.format("FR-2", "It beeps.", "Low")
    )
    assert fields(text, "author_id", "statement", "tag") == [
        ("FR-1", "Doors lock.", "P0"),
        ("FR-2", "It beeps.", "P3"),
    ]


def test_a_row_with_no_sentence_keeps_all_its_values():
    text = "# Plans\n## Limits\n| Item | Free | Paid |\n|---|---|---|\n| Lockers | 1 | 5 |"
    assert rules(text) == ["Lockers; Free: 1; Paid: 5"]


def test_a_table_of_two_columns_is_no_form():
    text = "| ID | Requirement |\n|---|---|\n| FR-1 | Doors lock. |\n| FR-2 | Rent is due daily. |"
    assert fields(text, "author_id", "grouped") == [("FR-1", False), ("FR-2", False)]


def test_a_product_has_fields_with_the_names_of_a_requirements():
    text = """
        ## Validation rules
        - Name: must be unique
        - Description: optional, at most 500 characters
        - Priority: low, medium or high
        - Status: must be open or closed
    """
    assert fields(text, "line", "tag", "status") == [(line, None, "") for line in (2, 3, 4, 5)]
    assert rules(text)[1].startswith("Description: optional")


def test_a_use_case_as_a_table():
    text = """
        # Lockers
        | UC-7 | Cancel |
        |---|---|
        | Actor | Member |
        | Priority | High |
        | Business rules | BR-1: Refund within 5 days.<br>BR-2: No refund after use. |
    """
    assert fields(text, "author_id", "within", "tag") == [("BR-1", "UC-7", "P1"), ("BR-2", "UC-7", "P1")]


def test_a_feature_gives_its_priority_to_its_requirements():
    text = """
        # SRS
        ## 3.1 Rent
        ### 3.1.1 Description and Priority
        Lockers for hire. Priority: High
        ### 3.1.3 Functional Requirements
        REQ-1: It shall lock.
        REQ-2: Reserved.
    """
    assert fields(text, "author_id", "tag", "state")[-2:] == [
        ("REQ-1", "P1", "active"),
        ("REQ-2", "P1", "retired"),
    ]


def test_lists_that_markdown_does_not_know():
    text = "# Gym\n## Acceptance Criteria\n1: Doors lock at night.\n2: Members may rent two.\n   a. Guests may rent one."
    assert rules(text) == ["Doors lock at night", "Members MAY rent two", "Guests MAY rent one"]


def test_tables_of_features():
    ranked = "| ID | Feature | Priority |\n|-|-|-|\n| FR-1 | Door codes | P0 |"
    assert fields(ranked, "author_id", "tag") == [("FR-1", "P0")]
    described = "# Gym\n## Requirements\n| Feature | Description |\n|-|-|\n| Rent | Members pay by card |"
    assert rules(described) == ["Rent: Members pay by card"]


def test_an_html_table():
    text = "<table><tr><th>ID</th><th>Rule</th></tr>\n<tr><td>BR-1</td><td>Doors lock.</td></tr></table>"
    assert fields(text, "author_id", "statement", "line") == [("BR-1", "Doors lock.", 2)]


@pytest.mark.parametrize(
    ("text", "found"),
    [
        ("It shall have these sizes:\n- small\n- large", ["It MUST have these sizes: small; large"]),
        ("An order must have:\n- a date", ["An order MUST have: a date"]),
        ("It shall support\n- CSV\n- PDF", ["It MUST support: CSV; PDF"]),
        (
            "It shall stay shut unless:\n\n- the rent is paid\n- the code is right",
            ["It MUST stay shut UNLESS the rent is paid; the code is right"],
        ),
        ("It MUST NOT:\n- Log codes\n- share them", ["It MUST NOT log codes", "It MUST NOT share them"]),
        ("If it jams, it must:\n1. Retry twice;", ["It MUST retry twice WHEN it jams"]),
        ("It must meet the following:\n- A door MUST lock.", ["A door MUST lock"]),
        (
            "It MUST do the following:\n- Send a code to the member",
            ["It MUST do the following: Send a code to the member"],
        ),
        ("## Rules\n### Not allowed\n- Pets in a locker", ["Not allowed: Pets in a locker"]),
        ("We do this for two reasons:\n- Members cannot carry bags", []),
    ],
)
def test_lead_ins(text, found):
    assert rules(text) == found


def test_wrapped_prose_gives_each_sentence_its_lines():
    text = """
        # Lockers

        Lockers are a nice thing. A member is limited to two
        lockers, e.g. one for 1,000.50 EUR. Only
        staff can open `door.v2` by hand.
    """
    assert fields(text, "line", "end_line", "paragraph")[-2:] == [(3, 4, 1), (4, 5, 1)]
    assert len(set(fields(text, "unit"))) == len(rules(text))


@pytest.mark.parametrize(
    "text",
    [
        "## Goals\nThe gym must grow by 10%.",
        "## Background\nMembers cannot store bags today.",
        "## Non-goals\n### Requirements\n- **FR-1** It MUST wash towels.",
        "**Out of scope:**\n- It MUST wash towels.",
        "## Open questions\n- It MUST take coins.",
        "## Rules\nMUST it take coins?",
        "## Rules\nThis section lists what it must do. They should be read in order.",
        "## Rules\nFor example, a member must pay first.",
        "## Rules\nPrices may vary.",
        "## Contents\n- [FR-1: The door must lock](#fr-1)",
        "## User journeys\n### Journey requirements\n| Requirement | From |\n|-|-|\n| Doors with short codes | Ann |",
        "## Rules\n- Business rules: BR-1, BR-2\n- [The rules for renting a locker](rent.md)",
        "As a member, I want a door that never jams.",
        'The words "MUST" and "MAY" are to be interpreted as described in RFC 2119.',
        "The PRD MUST be reviewed each quarter.",
        "```\nIt MUST lock.\n```\n\n    It MUST lock.\n\n<!-- It MUST lock.\n\nIt MUST. -->\n\n`It MUST lock`",
    ],
)
def test_what_is_no_rule(text):
    assert rules("# Lockers\n" + text) == []


@pytest.mark.parametrize(
    "text",
    [
        "## Savings goals\nA goal must have a date.",
        "## Future payments\nA date must be set.",
        "## Requirements\n### Goals\n- A goal has a date.",
        "# Table of contents\n## Doors\nA guest cannot open one.",
        "# Revision history\n## Doors\nA guest cannot open one.",
        "## Glossary\n### UC-4: Add a term\nThe system shall save it.",
        "## Content\nA post MUST have a title.",
        "## Risks\n- **WD-1** A door must lock.",
        "## Goals\nIt MUST lock.",
        "## Refunds\nThis section covers refunds. A clerk must approve each one.",
        "Password requirements must be shown.",
        "Please note that a member must pay.",
        "It MUST cap rent at 2119 EUR.",
        "An item that is out of stock leaves the cart.",
        "> [!CAUTION]\n> A wallet _MAY_ retry.",
        "<details>\n<summary>More</summary>\nIt MUST lock.\n</details>",
        "It MUST lock.\n---",
        "```\nnever closed\n\nIt MUST lock.",
        "<!-- never closed\n\nIt MUST lock.",
    ],
)
def test_what_only_looks_like_no_rule(text):
    assert len(rules("# Lockers\n" + text)) == 1


def test_a_whole_file_may_be_out_of_scope():
    assert rules("## Out of scope\n- **FR-1** It MUST wash towels.") == []
    assert rules("# Roadmap\n- **FR-1** It MUST show dates.") == ["It MUST show dates"]


def test_templates_and_reports_are_known():
    assert read("# Feature: [FEATURE NAME]\n- **FR-001**: System MUST [capability]").template
    assert read("# Business Rules Catalog — 2026-01-02T03:04:05Z\nIt MUST lock.").template
    assert read("<!-- @generated-by ruleward -->\n# Rules\nIt MUST lock.").template
    assert not read("# Business Rules Catalog\n- [ ] It MUST show [a link](x) and `[name]`.").template
