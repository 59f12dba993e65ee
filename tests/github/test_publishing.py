import json

import pytest

from ruleward import gate
from ruleward.github.client import ApiError, Client
from tests.github import published
from tests.github.samples import PRD, SHOP, TESTED, UNTESTED, finding, report
from tests.github.server import REPOSITORY, TOKEN, Reply

STRANGER = {"login": "stranger", "type": "User"}
SERVER_ERROR = Reply(502, b"", (("Retry-After", "0"),))


@pytest.fixture
def blocked(job):
    job.commit(SHOP)
    job.commit(UNTESTED, branch="change")
    return job.pull_request()


@pytest.fixture
def crowded(blocked, monkeypatch):
    """A verdict with more findings, and longer ones, than any of GitHub's limits allows."""
    findings = [finding("warning", f"weak {number} " + "😀" * 900) for number in range(150)]
    findings += [finding("blocker", f"gap {number} " + "😀" * 900) for number in range(120)]
    monkeypatch.setattr(gate, "check", lambda _: report(*findings))
    return blocked


def test_one_comment_follows_the_pull_request(blocked, github):
    github.prefix = "/api/v3"
    for number in range(120):
        github.add_comment(f"remark {number}", STRANGER)
    blocked.pull_request().run()
    comment = github.comments[-1]
    assert all(words in comment["body"] for words in ("BLOCKED", "WD-2", "**Fix:**", "Rules added (1)"))

    blocked.commit(TESTED, branch="change")
    assert blocked.pull_request().run().code == 0
    assert github.comments[120:] == [comment]
    assert "APPROVED" in comment["body"]


def test_a_strangers_copy_of_the_marker_is_not_taken_for_the_comment(blocked, github):
    blocked.run()
    github.comments[0]["user"] = STRANGER
    github.comments[0]["body"] += "planted"
    blocked.run()
    assert ["planted" in each["body"] for each in github.comments] == [True, False]


def test_a_personal_token_finds_its_own_comment(blocked, github):
    github.user = {"login": "maintainer", "type": "User"}
    blocked.run()
    blocked.run()
    assert len(github.comments) == 1


def test_a_slow_run_leaves_the_comment_to_the_later_push(blocked, github):
    github.pull_head = "2" * 40
    assert blocked.run().code == 1
    assert github.comments == []


def test_a_quiet_comment_starts_with_news_and_is_then_kept_true(job, github):
    job.commit(SHOP)
    for files, verdicts in [({}, []), (UNTESTED, ["BLOCKED"]), (SHOP, ["APPROVED"])]:
        job.commit(files, branch="change")
        job.pull_request().run("--comment=quiet")
        assert [each["body"].split("Ruleward: ")[1].split()[0] for each in github.comments] == verdicts


@pytest.mark.parametrize(
    ("fail_on", "code", "state", "conclusion"),
    [("", 0, "success", "neutral"), ("NEEDS_REVISION", 1, "failure", "failure")],
)
def test_needs_revision_follows_fail_on(job, github, fail_on, code, state, conclusion):
    job.commit({**SHOP, **TESTED})
    job.commit({"docs/prd.md": PRD, "tests/test_frozen.py": None}, branch="change")
    step = job.pull_request().run(f"--fail-on={fail_on}")
    assert (step.code, step.outputs["verdict"]) == (code, "NEEDS_REVISION")
    assert (github.statuses[0]["state"], github.check_runs[0]["conclusion"]) == (state, conclusion)
    assert github.comments[0]["body"].split("### ")[1].startswith("This change loosens the gate")


def test_a_bad_config_is_an_error_on_its_line(job, github):
    job.commit(SHOP)
    job.commit({"ruleward.yaml": "domain: general\ninherted😀: warn\n"}, branch="change")
    step = job.pull_request().run()
    (error,) = step.commands("error")
    assert (step.code, error.properties["file"], error.properties["line"]) == (2, "ruleward.yaml", "2")
    assert github.statuses[0]["state"] == "error"


def test_a_crash_replaces_an_earlier_success(blocked, github, monkeypatch):
    monkeypatch.delenv("RULEWARD_DEBUG")
    monkeypatch.setattr(gate, "check", lambda _: 1 / 0)
    step = blocked.run()
    assert (step.code, step.outputs["verdict"], github.statuses[0]["state"]) == (2, "ERROR", "error")


def test_a_fork_is_gated_and_annotated_without_advice_that_cannot_help(blocked, github):
    github.permissions = set()
    step = blocked.pull_request(fork=True).run()
    (error,) = step.commands("error")
    assert (step.code, error.properties["file"]) == (1, "docs/prd.md")
    assert "WD-2" in step.summary
    assert "`statuses: write`, which a pull request from a fork never has" in step.log
    assert step.commands("warning") == []


def test_refused_posts_name_their_permissions_and_leave_the_verdict(blocked, github):
    github.permissions = set()
    blocked.commit(TESTED, branch="change")
    step = blocked.pull_request().run()
    (warning,) = step.commands("warning")
    assert (step.code, step.outputs["verdict"]) == (0, "APPROVED")
    assert "`statuses: write`" in warning.message
    assert "`pull-requests: write`" in warning.message
    assert "`checks: write`" in step.log


def test_an_answer_of_the_wrong_shape_leaves_the_verdict(blocked, github):
    github.fail_next("pulls/get", Reply(200, []))
    github.fail_next("checks/create", Reply(201, {}))
    step = blocked.run()
    assert step.code == 1
    assert step.commands("error")[0].properties["file"] == "docs/prd.md"


@pytest.mark.parametrize("how", ["no token", "switched off"])
def test_nothing_is_posted(blocked, github, how):
    off = [f"--{name}=false" for name in ("status", "comment", "check-run", "cache")]
    step = blocked.run(token="") if how == "no token" else blocked.run(*off)
    assert (step.code, github.server.requests) == (1, [])


@pytest.mark.parametrize("carried_out", [False, True])
def test_a_retried_write_is_made_once_and_a_check_run_holds_every_annotation(crowded, github, carried_out):
    for operation in ("issues/create-comment", "checks/create", "checks/update"):
        github.fail_next(operation, SERVER_ERROR, carried_out=carried_out)
    step = crowded.run()
    assert (len(github.comments), len(github.check_runs)) == (1, 1)
    assert [each["annotation_level"] for each in github.annotations] == ["failure"] * 120 + ["warning"] * 150
    assert [each.properties for each in step.commands("error")] == [{"title": "Ruleward"}]


def test_without_a_check_run_annotations_keep_to_the_caps_and_the_summary_has_more(crowded, github):
    github.permissions = {"pull-requests"}
    step = crowded.run()
    assert (len(step.commands("error")), len(step.commands("warning"))) == (10, 10)
    assert "statuses: write" in step.commands("warning")[-1].message
    assert "gap 50 " in step.summary
    assert "more, in the job summary" in github.comments[0]["body"]


def test_repository_text_is_no_command_in_the_log(job, github):
    job.commit(SHOP)
    rule = "- **WD-2** (P0) The system MUST reject ##[add-mask]x when the note is\n  ::add-mask::x %0A.\n"
    job.commit({"docs/prd.md": PRD + rule}, branch="change")
    step = job.pull_request().run("--check-run=false")
    assert "add-mask" in step.log
    assert step.commands("add-mask") == []


def test_sarif_is_written_where_asked(blocked):
    blocked.run("--sarif=out/ruleward.sarif")
    log = json.loads(blocked.clone.read("out/ruleward.sarif"))
    published.sarif_validator().validate(log)
    assert log["runs"][0]["results"][0]["properties"]["rule"] == "WD-2"


@pytest.mark.parametrize(
    ("path", "body"),
    [
        ("/statuses/abc", {"state": "neutral"}),
        ("/statuses/abc", {"state": "success", "description": "x" * 141}),
        ("/statuses/abc", {"state": "success", "targetUrl": "x"}),
        ("/check-runs", {"name": "x", "head_sha": "abc", "output": {"title": "x"}}),
    ],
)
def test_the_loopback_server_refuses_what_github_would(github, path, body):
    with pytest.raises(ApiError, match="422"):
        Client(github.url, TOKEN).send("POST", f"/repos/{REPOSITORY}{path}", body)
    github.faults.clear()
