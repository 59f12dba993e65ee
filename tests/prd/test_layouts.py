"""The places where authors put a priority or an id."""

import pytest

from tests.prd.reading import fields, rules

RULE, WRITTEN = "The door MUST lock", "The door shall lock."
TOP = "# Lockers\n\n## Functional requirements\n\n"


def ranks(text):
    return fields(TOP + text.replace("@", WRITTEN), "author_id", "tag", "normalized")


def table(*rows):
    first, *others = (f"|{row}|\n" for row in rows)
    return first + "|-" * (rows[0].count("|") + 1) + "|\n" + "".join(others) + "\n"


@pytest.mark.parametrize(
    "item",
    [
        "**FR-1** [Ubiquitous] [MUST] @",
        "FR-1 [Must] @ [Source: UR-1]",
        "FR-1: @ [P0] [Source: UR-1]",
        "`[FR-1]` | Critical | @",
        "**FR-1** *Must* — @",
        "**FR-1**: @ — Must",
        "**FR-1**: @ **Must have**",
        "**FR-1**: @ {priority: critical}",
        "**FR-1**: @ Priority: Critical. Source: the owner.",
        "[must] **FR-1**: @",
        "**FR-1** 🔴 P0 @",
        "**FR-1**: @ (P0) ✅",
        "**FR-1** (MUST / MVP) @",
        "**FR-1** [P0 (Critical)] @",
        "**[FR-1, P0]** @",
        "**FR-1**: @\n  - *Type:* Functional, *Priority:* Must",
    ],
)
def test_a_tag_on_an_item(item):
    assert ranks("- " + item) == [("FR-1", "P0", RULE)]


@pytest.mark.parametrize(
    "field",
    [
        "**Status:** New | **Priority:** High",
        "**Actor:** Clerk · **Priority:** Should · **Phase:** 1",
        "**Priority** High",
        "**Priority (MoSCoW):** Should",
        "**Priority:** High, critical for launch",
        "`P1` `MVP`",
        "*Should have*",
        table("Priority|Status", "High|Done"),
        table("Field|Value", "Priority|High", "Sprint|3"),
        table("ID|FR-1|Priority|High", "Owner|Sales|Version|2"),
        "#### Use case information\n\n- **Priority**: High\n\n#### Statement",
        "#### 1. Metadata\n\n" + table("Field|Value", "Priority|High") + "#### Statement",
    ],
)
def test_a_field_ranks_its_requirement_and_not_the_next(field):
    found = ranks(f"### FR-1: Locking\n\n{field}\n\n@\n\n### FR-2: Relocking\n\n@")
    assert found == [("FR-1", "P1", RULE), ("FR-2", None, RULE)]


def test_a_topic_keeps_its_priority_to_itself():
    found = ranks("### Locker details\n\n**Priority:** High\n\n@\n\n### Keys\n\n@")
    assert found == [(None, "P1", RULE), (None, None, RULE)]


@pytest.mark.parametrize("title", ["#### 4.1.1 Description and Priority", "**Description & Priority**"])
def test_ieee_gives_the_priority_in_a_sentence(title):
    found = ranks(f"### Doors\n\n{title}\n\nThis is of high priority.\n\n#### Requirements\n\nREQ-1: @")
    assert found[-1] == ("REQ-1", "P1", RULE)


@pytest.mark.parametrize("value", ["Urgent, Routine, Stat", "Critical (fire), Normal"])
def test_a_products_own_priorities_rank_nothing(value):
    assert ranks(f"### FR-1: Locking\n\n**Priority:** {value}\n\n@")[-1] == ("FR-1", None, RULE)


@pytest.mark.parametrize("value", ["1", "★★★★★"])
def test_a_scale_with_no_known_top_is_neither_a_priority_nor_a_rule(value):
    assert ranks(f"### FR-1: Locking\n\n**Priority:** {value}\n\n@") == [("FR-1", None, RULE)]


@pytest.mark.parametrize(
    ("letters", "tags"),
    [("MSC", ["P0", "P1", "P2"]), ("HML", ["P1", "P2", "P3"]), ("SML", [None] * 3), ("M", [None])],
)
def test_a_letter_is_read_beside_the_others(letters, tags):
    found = ranks("".join(f"- **FR-{n}** ({letter}) @\n" for n, letter in enumerate(letters)))
    assert [row[1:] for row in found] == [(tag, RULE) for tag in tags]


@pytest.mark.parametrize(
    ("heading", "rule_id", "tag"),
    [
        ("FR-1 Locking · High", "FR-1", "P1"),
        ("Locking (FR-1, P0)", "FR-1", "P0"),
        ("Locking — FR-1", "FR-1", None),
        ("Locking {#FR-1}", "FR-1", None),
        ("Functional Requirement FR-1: Locking", "FR-1", None),
        ("Use Case: UC-1 Locking", "UC-1", None),
        ("Req-1: Locking", "Req-1", None),
        ("Priority 1: Core", None, "P1"),
        ("Must have for launch", None, "P0"),
        ("Requirement: SHA-256 digests", None, None),
    ],
)
def test_a_heading(heading, rule_id, tag):
    assert ranks(f"### {heading}\n\n@") == [(rule_id, tag, RULE)]


def test_an_id_after_a_title_defines_only_where_no_id_leads():
    titled = "- **Locking (FR-1):** @\n"
    assert ranks(titled) == [("FR-1", None, "Locking: " + RULE)]
    assert ranks(titled + "- FR-2: @\n- FR-3: @")[0][0] is None


@pytest.mark.parametrize(
    ("rows", "tag"),
    [
        (("ID|Requirement|Level", "FR-1|@|High"), "P1"),
        (("ID|Requirement|Risk", "FR-1|@|High"), None),
        (("ID|Requirement / notes|Type", "FR-1|@|Mandatory"), "P0"),
        (("Requirement|Priority|ID", "@|MVP - Must|FR-1"), "P0"),
        (("ID|Priority rationale|Requirement|Priority", "FR-1|Theft|@|Low"), "P3"),
        (("ID|The door must|Priority", "FR-1|Lock|High"), "P1"),
        (("ID|Requirement", "**Could have**|", "FR-1|@"), "P2"),
        (("FR-1|@|High",), "P1"),
    ],
)
def test_a_table(rows, tag):
    assert ranks(table(*rows)) == [("FR-1", tag, RULE)]


def test_each_form_keeps_its_own_priority():
    found = ranks(table("Description|@", "Priority|High") + table("Description|@", "Priority|Low"))
    assert found == [(None, "P1", RULE), (None, "P3", RULE)]


@pytest.mark.parametrize(
    "text",
    [
        "## Traceability\nEach door MUST have a serial number.",
        "## Version history\nThe door MUST keep 10 codes.",
        "## Requirements\n### Changelog\n- The door MUST list its updates.",
        "## Goals\n- (P0) The door locks at night.",
        "## Main flow\n1. (P0) The door locks.",
        "- (P0) We lock each door.",
        "### The door locks at night (P0)",
        "This document MUST be shown on the door.",
        "Per RFC 2119, a door MUST lock.",
        'The door MUST ask "Are you sure?"',
        "**Priority:** High. The door MUST lock.",
        table("Part|Notes", "Front|The door MUST lock"),
        table("The door MUST lock"),
    ],
)
def test_a_keyword_or_a_p0_is_not_dropped(text):
    assert any("door" in rule for rule in rules("# Lockers\n\n" + text))


@pytest.mark.parametrize(
    "text",
    [
        "## Changelog\n- Version 2: doors MUST lock.",
        "## Risks\n- (High) Doors jam in winter.",
        "## Out of scope\n- (P0) Doors lock.",
        "## Related use cases\n- **UC-2**: Open a locker",
        "## Special requirements\nN/A",
        "More on doors can be found in the manual.",
    ],
)
def test_what_stays_no_rule(text):
    assert rules("# Lockers\n\n" + text) == []


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        (
            "The door:\n- MUST lock.\n- if the code is wrong:\n  - MUST beep.",
            [RULE, "The door MUST beep WHEN the code is wrong"],
        ),
        ("## Rules\n**Must reject**\n- short codes", ["MUST reject: short codes"]),
        ('{% hint style="info" %}\nThe door MUST lock.\n{% endhint %}', [RULE]),
        ("The door MUST lock while the bell MUST ring.", ["The door MUST lock while the bell MUST ring"]),
        ("But a guest may open it.", ["But a guest MAY open it"]),
        ("## Policy\nWe reimburse the deposit.", ["We reimburse the deposit"]),
    ],
)
def test_it_reads_as_a_sentence(text, expected):
    assert rules("# Lockers\n\n" + text) == expected


def test_a_list_of_inputs_does_not_stand_in_for_a_flow():
    flow = "### Renting\n#### Data\n- Number of the locker\n#### Main flow\n1. System opens the door."
    assert "System opens the door" in rules(TOP + flow)


def test_a_requirement_may_be_about_the_products_own_requirements():
    found = ranks("### FR-3: Compiling\n\nEach requirement must have a class.")
    assert found == [("FR-3", None, "Each requirement MUST have a class")]


def test_a_command_and_its_values_are_one_rule():
    found = ranks("### FR-6: Receipt\n\nPrint a receipt with:\n\n- date;\n- total.")
    assert found == [("FR-6", None, "Print a receipt with: date; total")]


def test_what_a_bound_party_does_is_a_rule():
    text = "# Caching\n\nThe relay MUST keep a cache.\n\nThe relay stores a reply.\n\nThe idea needs work."
    assert rules(text) == ["The relay MUST keep a cache", "The relay stores a reply"]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("## Fields\n- `code` (optional; must have 4 digits)", "code (optional; must have 4 digits)"),
        ("## Rules\n- References:\n  - The locker must exist.", "The locker MUST exist"),
        ("Do not share the code.", "Do not share the code"),
        ("## Records\n### Firm\n### Contact\n### Opportunity\nIt must have a firm.", "It MUST have a firm"),
        (
            "## UC-1: Expiry\n## UC-2: Renewal\n## UC-3: Sweep\n### Main flow\n1. Scheduler opens the door.",
            "Scheduler opens the door",
        ),
    ],
)
def test_a_rule_in_a_place_that_looks_like_something_else(text, expected):
    assert rules("# Lockers\n\n" + text) == [expected]
