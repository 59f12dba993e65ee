import pytest

PRD = (
    "# Withdrawals\n\n- **WD-1** (P0) The system MUST reject a withdrawal when the amount exceeds 500 EUR.\n"
)
PATH = "features/limit.feature"
REFUSED = "When the customer withdraws more than 500 EUR\nThen the withdrawal is rejected"


def feature(steps, tags="@WD-1"):
    return f"Feature: Cash\n{tags}\nScenario: At the machine\n{steps}\n"


@pytest.fixture
def judged(repo):
    return lambda text: repo.write({"docs/prd.md": PRD, PATH: text}).check()


def test_a_tagged_scenario_covers(judged):
    run = judged(feature(REFUSED))
    assert (run.verdict, run.found) == ("APPROVED", [])


def test_a_pending_scenario_does_not(judged):
    assert judged(feature(REFUSED, "@WD-1 @pending")).found == ["uncovered WD-1"]


def test_a_file_that_does_not_parse_does_not(judged):
    run = judged(feature(REFUSED).replace("Then", "Thn"))
    assert run.found == ["gherkin-syntax", "uncovered WD-1"]
    assert (run.finding("gherkin-syntax")["line"], run.finding("gherkin-syntax")["severity"]) == (
        5,
        "warning",
    )


def test_another_language_covers(judged):
    text = "# language: de\n@WD-1\nFunktionalität: Geld\nSzenario: Limit\nWenn ich 501 EUR abhebe\nDann geht es nicht\n"
    assert judged(text).found == []


@pytest.mark.parametrize(
    "steps",
    [
        "When the customer withdraws 501 EUR\nThen the withdrawal is accepted",
        "When I try to withdraw more than 500 EUR\nThen the withdrawal succeeds",
        "Given the amount is 600 EUR\nWhen the customer attempts a withdrawal\nThen it is not rejected",
        "Given a balance of 9,000 EUR\nWhen Alice makes a withdrawal of €600\nThen the withdrawal is approved",
        "When I withdraw <amount> EUR\nThen it is <end>\nExamples:\n|amount|end|\n|500|accepted|\n|501|accepted|",
    ],
)
def test_then_steps_can_contradict(judged, steps):
    run = judged(feature(steps))
    assert (run.verdict, run.found) == ("BLOCKED", ["contradicted WD-1"])


@pytest.mark.parametrize(
    "steps",
    [
        "Given an account with 1,000 EUR\nWhen I withdraw 100 EUR\nThen the withdrawal is accepted",
        "Given the customer has 1,000 EUR\nWhen the customer makes a withdrawal\nThen it is accepted",
        "When I make a withdrawal from an account holding 600 EUR\nThen it is accepted",
        "When I deposit 600 EUR\nThen the deposit is accepted",
        "Given I have withdrawn 600 EUR\nWhen I check my balance\nThen the request succeeds",
        "Given my limit is 900 EUR\nWhen I withdraw 600 EUR\nThen the withdrawal is accepted",
        "When I withdraw 600 EUR\nThen the withdrawal is rejected\nAnd my card is still valid",
        "When I withdraw 600 EUR\nThen my card is still valid\nAnd the withdrawal is rejected",
        "When I withdraw less than 600 EUR\nThen the withdrawal is accepted",
        "Given the amount is not above 500 EUR\nWhen I withdraw it\nThen the withdrawal is accepted",
    ],
)
def test_what_is_not_proven_does_not_block(judged, steps):
    assert judged(feature(steps)).verdict == "APPROVED"


@pytest.mark.parametrize(
    "steps", ["When I withdraw 499 EUR\nThen the withdrawal is accepted", "When I withdraw 501 EUR"]
)
def test_a_scenario_that_shows_no_refusal_is_weak(judged, steps):
    assert judged(feature(steps)).found == ["weak WD-1"]


def test_flipping_a_then_step_is_seen_in_a_change(repo):
    repo.commit({"docs/prd.md": PRD, PATH: feature(REFUSED)})
    assert repo.stage({PATH: ("is rejected", "is accepted")}).check("--staged").verdict == "BLOCKED"


def test_style_is_reported_for_changed_scenarios_only(repo):
    old = "Scenario: Old\nWhen I click the button\nThen it works\n"
    repo.commit({"docs/prd.md": PRD, PATH: feature(REFUSED) + old})
    assert repo.check().found == []
    repo.stage({PATH: None, "features/moved.feature": feature(REFUSED) + old + old.replace("Old", "New")})
    run = repo.check("--staged")
    assert (run.verdict, run.finding("gherkin-style")["line"]) == ("APPROVED", 10)
