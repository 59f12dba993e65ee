import re
from collections import Counter

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from ruleward.readers.prd.sentence import read_requirement


def only(text):
    (clause,) = read_requirement(text)
    return clause


def test_the_parts_of_a_rule():
    clause = only("**WD-1** (P0) The system shall reject a withdrawal if the amount exceeds 500 EUR.")
    assert clause.normalized == "The system MUST reject a withdrawal WHEN the amount exceeds 500 EUR"
    assert (clause.actor, clause.action) == ("The system", "reject a withdrawal")
    assert clause.condition == "the amount exceeds 500 EUR"
    assert clause.thresholds == (("amount", ">", "500", "EUR", "exceeds 500 EUR", "condition"),)
    assert (clause.author_id, clause.tag, clause.signal) == ("WD-1", "P0", "modal")


@pytest.mark.parametrize(
    ("text", "normalized"),
    [
        ("WHEN a card expires THEN the system SHALL warn.", "The system MUST warn WHEN a card expires"),
        ("WHILE offline THE App SHALL queue edits", "The App MUST queue edits WHILE offline"),
        ("A guest cannot vote.", "A guest MUST NOT vote"),
        ("A clerk shall never see a PIN.", "A clerk MUST NOT see a PIN"),
        ("Tenants have to sign.", "Tenants MUST sign"),
        ("Gold plan: the cap MUST be 9.", "Gold plan: The cap MUST be 9"),
        ("If it is late, we MUST pay unless it snows.", "WHEN it is late, we MUST pay UNLESS it snows"),
        ("When it fails, A, B and C MUST stop.", "WHEN it fails, A, B and C MUST stop"),
        ('It MUST show "You must pay. Now."', 'It MUST show "You must pay. Now."'),
        ("It MUST check if the card is valid.", "It MUST check if the card is valid"),
        # A keyword would change what these mean, so they stay as they are.
        ("No guest may vote.", "No guest may vote"),
        ("You'll need to wait 9 days.", "You'll need to wait 9 days"),
        ("The system can export.", "The system can export"),
        ("Carts expire after 30 days.", "Carts expire after 30 days"),
    ],
)
def test_normalized(text, normalized):
    assert only(text).normalized == normalized


@pytest.mark.parametrize(
    ("text", "parts"),
    [
        ("It MUST save but MUST NOT print.", ["It MUST save", "It MUST NOT print"]),
        ("It MUST lock the door and ring the bell.", ["It MUST lock the door and ring the bell"]),
        ("It MUST lock the card and notify the bank.", ["It MUST lock the card", "It MUST notify the bank"]),
        ("A client SHOULD retry; a server MUST wait.", ["A client SHOULD retry", "A server MUST wait"]),
        ("If x, it MUST a and MUST b.", ["It MUST a WHEN x", "It MUST b WHEN x"]),
        ("It MUST save, and the user MUST sign.", ["It MUST save", "The user MUST sign"]),
    ],
)
def test_each_obligation_stands_alone(text, parts):
    assert [clause.normalized for clause in read_requirement(text)] == parts


@pytest.mark.parametrize(
    "text",
    [
        "It MUST NOT delete a file and keep the log",
        "It MUST create and update the record",
        "It MUST allow users to open a case and close the ticket",
        "It MUST lock the card and notify the bank within 5 seconds",
        "It MUST retry; otherwise it MUST fail",
        "No guest MAY vote and MAY post",
    ],
)
def test_what_shares_a_negation_an_object_or_a_limit_stays_whole(text):
    assert only(text).normalized == text


@pytest.mark.parametrize(
    ("text", "modal", "polarity"),
    [
        ("No query SHALL be logged.", "MUST NOT", "forbid"),
        ("Only an owner may delete it.", "MAY", "forbid"),
        ("The system shall prevent reuse.", "MUST", "forbid"),
        ("A late entry MUST be rejected.", "MUST", "forbid"),
        ("A user can sign out.", "MAY", "permit"),
        ("The system can identify a user.", "MUST", "require"),
        ("Users do not have to confirm.", "", "permit"),
        ("A nonce is NOT RECOMMENDED.", "SHOULD NOT", "forbid"),
        ("A token is REQUIRED.", "MUST", "require"),
        ("The log is append-only.", "", "require"),
        ("When a user cannot pay, the shop SHOULD wait.", "SHOULD", "require"),
    ],
)
def test_modal_and_polarity(text, modal, polarity):
    assert (only(text).modal, only(text).polarity) == (modal, polarity)


@pytest.mark.parametrize(
    ("text", "limit"),
    [
        ("The amount MUST NOT exceed 500 EUR.", ("amount", ">", "500", "action")),
        ("It MUST reject `pageSize > 100`.", ("pageSize", ">", "100", "action")),
        ("Withdrawals above 500 EUR MUST be rejected.", ("", ">", "500", "condition")),
    ],
)
def test_what_a_limit_measures(text, limit):
    (found,) = only(text).thresholds
    assert (*found[:3], found.part) == limit


def phrase(*choices):
    return st.sampled_from(choices)


CONDITIONS = st.tuples(
    phrase("when", "if", "unless", "while", "only when", "even if", "after", "until"),
    phrase("the total exceeds 1,000.50 EUR", "it is not paid", "no card, token or key is valid", "`n > 3`"),
).map(" ".join)
PREDICATES = st.tuples(
    phrase(
        "MUST", "shall not", "should never", "may", "cannot", "has to", "will not", "does not", "can only"
    ),
    phrase(
        "reject the order", "keep 2.5 GB (not more)", "be at most 10%", "lock the card and notify the bank"
    ),
    phrase("", "within 30 days", "except on Sundays", "but not twice", "without a fee of $5"),
).map(" ".join)
SENTENCES = st.tuples(
    phrase("", "Gold plan:"),
    st.one_of(st.just(""), CONDITIONS.map("{},".format), CONDITIONS.map("{} then".format)),
    phrase("the system", "no guest", "only an admin", "a user who cannot pay", "clerks, judges and owners"),
    PREDICATES,
    st.one_of(st.just(""), st.tuples(phrase("and", "but", "or", "; the bank"), PREDICATES).map(" ".join)),
    st.one_of(st.just(""), CONDITIONS),
).map(lambda parts: " ".join(" ".join(parts).split()).replace(" ;", ";") + ".")
RESPELLED = {"shall": "must", "can": "may", "if": "when", "never": "not", "has": "must"}


def meaning(text):
    text = text.lower().replace("cannot", "must not").replace("has to", "must")
    found = re.findall(r"[a-z]+|[$%>]|\d[\d.,]*\d|\d", text)
    return Counter(RESPELLED.get(word, word) for word in found if word not in ("then", "and", "but"))


@settings(max_examples=200)
@given(SENTENCES)
def test_normalizing_loses_no_negation_number_unit_or_exception(sentence):
    clauses = read_requirement(sentence)
    said, kept = meaning(sentence), meaning(" ".join(clause.normalized for clause in clauses))
    assert not said - kept
    assert set(kept) <= set(said)
    if len(clauses) == 1:
        assert kept == said


@given(SENTENCES)
def test_a_normalized_rule_is_its_own_normal_form(sentence):
    for clause in read_requirement(sentence):
        again = " ".join(part.normalized for part in read_requirement(clause.normalized))
        assert not meaning(clause.normalized) - meaning(again)
