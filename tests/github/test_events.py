"""Each event is judged against the right base, from the default shallow checkout."""

import os
import subprocess
from base64 import b64encode
from pathlib import Path
from urllib.parse import urlencode

import pytest

from ruleward.repo.history import History
from tests.github.job import ZERO
from tests.github.samples import FROZEN, FROZEN_TEST, LIMIT, PRD, SHOP, TESTED, UNTESTED
from tests.github.server import TOKEN, Reply
from tests.support import ruleward

BASIC = "basic " + b64encode(f"x-access-token:{TOKEN}".encode()).decode()
OTHER = {
    "docs/fees-prd.md": "# Fees\n\n- **FEE-1** (P2) The system MUST charge 2 EUR when a card is replaced.\n"
}


@pytest.fixture
def start(job):
    return job.commit(SHOP)


def judged(step, commit, base=None):
    return f"judging {commit[:12]}{f' as a change to {base[:12]}' if base else ''}\n" in step.log


def states(github):
    return [(each["sha"], each["context"], each["state"]) for each in github.statuses]


def test_a_pull_request_is_its_merge_commit_and_not_blamed_for_what_main_did(job, github, start):
    head = job.commit(UNTESTED, branch="change")
    main = job.commit(OTHER)
    step = job.pull_request().run()
    assert judged(step, job.tip("refs/pull/7/merge"), main)
    assert (step.code, step.outputs["verdict"], step.outputs["critical-gaps"]) == (1, "BLOCKED", "1")
    assert "Rules added (1)" in step.summary
    assert states(github) == [(head, "ruleward", "failure")]
    assert job.clone.git("status", "--porcelain", "--ignored") == job.clone.git("for-each-ref") == ""


def test_a_checked_out_head_is_judged_against_a_merge_base_far_back(job, start):
    head = job.commit(TESTED, branch="change")
    for _ in range(40):
        start = job.origin.git("commit-tree", "-p", start, "-m", "more", f"{start}^{{tree}}")
    job.origin.git("update-ref", "refs/heads/main", start)
    step = job.pull_request(checkout=head).run()
    assert judged(step, head, job.tip("change^"))
    assert step.code == 0


def test_a_merge_base_is_not_taken_while_a_nearer_one_may_be_cut_off(job, start):
    def commit(*parents):
        options = [word for parent in parents for word in ("-p", parent)]
        return job.origin.git("commit-tree", *options, "-m", "more", f"{start}^{{tree}}")

    nearest = far = commit(start)
    for _ in range(40):
        far = commit(far)
    one, other = commit(far, start), commit(nearest, start)
    history = History(str(job.push(ZERO).clone.root))
    history.need(one, other)
    assert history.merge_base(one, other) == nearest


def test_a_full_clone_stays_full(job, start):
    job.push(ZERO).clone.git("fetch", "-q", "--unshallow", "origin", start)
    History(str(job.clone.root)).need(job.commit(TESTED))
    assert job.clone.git("rev-parse", "--is-shallow-repository") == "false"


def test_checking_out_the_base_does_not_approve_the_pull_request(job, start):
    job.commit(UNTESTED, branch="change")
    assert job.pull_request(checkout=start).run().code == 1


@pytest.mark.parametrize("merge", ["current", "stale", "absent"])
def test_pull_request_target_judges_the_pull_request_and_checks_none_of_it_out(job, github, start, merge):
    job.commit({"README.md": "Harmless.\n"}, branch="change")
    if merge == "stale":
        job.pull_request()
    head = job.commit(UNTESTED, branch="change")
    step = job.pull_request("pull_request_target", merge=merge == "current", fork=True).run()
    assert judged(step, job.tip("refs/pull/7/merge") if merge == "current" else head, start)
    assert states(github) == [(head, "ruleward", "failure")]
    assert job.clone.read("docs/prd.md") == PRD


def test_a_run_after_the_merge_still_sees_the_change(job, start):
    head = job.commit(UNTESTED, branch="change")
    job.pull_request(checkout=head)
    job.origin.git("update-ref", "refs/heads/main", job.tip("refs/pull/7/merge"))
    assert judged(job.run(), head, start)


@pytest.mark.parametrize("name", ["pull_request", "pull_request_target"])
def test_commits_that_cannot_be_fetched_are_an_error_that_says_what_to_set(job, github, start, name):
    head = job.commit(TESTED, branch="change")
    job.pull_request(name).clone.git("remote", "set-url", "origin", str(job.folder / "gone"))
    step = job.run()
    assert (step.code, step.outputs) == (2, {"verdict": "ERROR"})
    assert "`fetch-depth: 0`" in step.commands("error")[0].message
    assert states(github) == [(head, "ruleward", "error")]
    assert "could not check" in github.comments[0]["body"]


def test_a_merge_group_posts_the_status_that_pull_requests_require(job, github, start):
    queue = "gh-readonly-queue/main/pr-7"
    head = job.commit(UNTESTED, branch=queue)
    group = {"head_sha": head, "base_sha": start, "base_ref": "refs/heads/main"}
    assert judged(job.event("merge_group", f"refs/heads/{queue}", {"merge_group": group}).run(), head, start)
    assert states(github) == [(head, "ruleward", "failure")]
    assert github.comments == []


def test_a_push_is_all_of_its_commits_under_a_status_of_its_own(job, github, start):
    job.commit(TESTED)
    head = job.commit({"README.md": "Shop\n"})
    assert judged(job.push(start).run(), head, start)
    assert states(github) == [(head, "ruleward (push)", "success")]


@pytest.mark.parametrize(("before", "forced"), [(ZERO, False), ("1" * 40, True)])
def test_a_new_or_rewritten_branch_starts_where_it_left_the_default_branch(job, start, before, forced):
    head = job.commit(TESTED, branch="change")
    job.commit(OTHER)
    assert judged(job.push(before, "change", forced=forced).run(), head, start)


def test_rewinding_the_default_branch_shows_the_rules_that_it_drops(job, start):
    before = job.commit(TESTED)
    job.origin.git("reset", "-q", "--hard", start)
    step = job.push(before, forced=True).run()
    assert "gate-weakened WD-2" in step.found


@pytest.mark.parametrize(("before", "reason"), [(ZERO, "first push"), ("1" * 40, "is gone")])
def test_with_no_base_nothing_is_inherited_and_the_report_says_so(job, before, reason):
    head = job.commit({**SHOP, **UNTESTED, "ruleward.yaml": "inherited: warn\n"})
    step = job.push(before, forced=before != ZERO).run()
    assert judged(step, head)
    assert step.code == 1
    assert reason in step.summary


def test_an_annotated_tag_gets_its_status_on_the_commit(job, github, start):
    job.origin.git("tag", "-a", "-m", "release", "v1")
    assert job.event("push", "refs/tags/v1", {"before": ZERO, "after": job.tip("v1")}).run().code == 0
    assert github.statuses[0]["sha"] == start


def test_a_deleted_branch_posts_nothing(job, github, start):
    step = job.event("push", "refs/heads/main", {"before": start, "after": ZERO, "deleted": True}).run()
    assert (step.code, step.outputs, github.server.requests) == (0, {"verdict": "SKIPPED"}, [])


@pytest.mark.parametrize("name", ["workflow_dispatch", "schedule"])
def test_a_manual_or_scheduled_run_applies_the_full_contract(job, github, start, name):
    head = job.commit(UNTESTED)
    assert judged(job.event(name, "refs/heads/main", {}).run(), head)
    assert states(github) == [(head, f"ruleward ({name})", "failure")]


@pytest.mark.parametrize("name", ["issue_comment", "workflow_run"])
def test_an_event_that_would_judge_the_wrong_commit_is_refused(job, github, start, name):
    step = job.event(name, "refs/heads/main", {}).run()
    assert (step.code, github.statuses) == (2, [])
    assert "Run Ruleward on `pull_request`" in step.log


@pytest.mark.parametrize("payload", ["", "[]", "{}", '{"before": "--all", "after": 5}'])
def test_a_damaged_payload_is_named(job, start, payload):
    Path(job.push(ZERO).variables["GITHUB_EVENT_PATH"]).write_text(payload)
    step = job.run()
    assert step.code == 2
    assert "event.json: the event" in step.log


def test_outside_actions_it_points_to_check(repo):
    run = ruleward("github", cwd=repo.root)
    assert run.code == 2
    assert "GITHUB_EVENT_PATH is not set" in run.err


def test_a_missing_checkout_is_named(job, github, start):
    job.push(ZERO)
    (job.clone.root / ".git").rename(job.folder / "elsewhere")
    assert "actions/checkout" in job.run().log
    assert github.statuses[0]["state"] == "error"


def test_each_part_of_a_monorepo_has_its_own_verdict_status_and_comment(job, github):
    parts = {f"{part}/{path}": text for part in "ab" for path, text in {**SHOP, "ruleward.yaml": ""}.items()}
    job.commit(parts)
    job.commit({"b/docs/prd.md": PRD + FROZEN}, branch="change")
    job.pull_request()
    assert [job.run("--working-directory", part).code for part in ("a", "./b/")] == [0, 1]
    assert [each["context"] for each in github.statuses] == ["ruleward/a", "ruleward/b"]
    assert len(github.comments) == 2
    assert github.annotations[0]["path"] == "b/docs/prd.md"


@pytest.mark.parametrize("option", ["--working-directory=out", "--sarif=out/ruleward.sarif"])
def test_a_folder_that_the_change_made_a_link_is_not_followed(job, start, option):
    (job.origin.root / "out").symlink_to("docs")
    job.commit()
    step = job.push(start).run(option)
    assert step.code == 2
    assert "out: the folder is a symbolic link" in step.log


def test_annotations_and_links_use_the_lines_and_names_of_the_head(job, github, start):
    head = job.commit(UNTESTED, branch="change")
    job.commit({"docs/prd.md": None, "docs/bank-prd.md": "<!-- one -->\n<!-- two -->\n" + PRD})
    step = job.pull_request().run()
    line = (PRD + FROZEN).count("\n")
    (annotation,) = github.annotations
    assert (annotation["path"], annotation["start_line"]) == ("docs/prd.md", line)
    assert f"/blob/{head}/docs/prd.md?plain=1#L{line})" in step.summary


def test_a_line_that_only_main_has_is_not_pinned_on_another(job, github, start):
    job.commit({"docs/prd.md": ("# Withdrawals", "# Cash\n\nNew.")}, branch="change")
    job.commit({"docs/prd.md": PRD + FROZEN})
    step = job.pull_request().run()
    assert github.annotations == []
    assert any("WD-2" in each.message and "file" not in each.properties for each in step.commands("error"))


def test_a_removed_rule_links_to_the_base_and_marks_no_line_of_the_head(job, github):
    base = job.commit({**SHOP, **TESTED})
    job.commit({"docs/prd.md": PRD, "tests/test_frozen.py": None}, branch="change")
    step = job.pull_request().run()
    assert step.summary.count(f"/blob/{base}/docs/prd.md") == 2
    assert github.annotations == []
    assert [each.properties for each in step.commands("warning")] == [{"title": "review[gate-weakened] WD-2"}]


def test_junit_results_count(job, start):
    job.commit({"docs/prd.md": (LIMIT, LIMIT + FROZEN), "tests/test_frozen.py": FROZEN_TEST})
    case = '<testcase classname="tests.test_{}" name="test_wd_{}">{}</testcase>'
    job.push(start).clone.write(
        {
            "a.xml": f"<testsuite>{case.format('limit', '1_rejects_over_the_limit', '')}</testsuite>",
            "b.xml": f"<testsuite>{case.format('frozen', '2_rejects_when_frozen', '<failure/>')}</testsuite>",
        }
    )
    assert job.run("--junit", "a.xml\n b.*\n").found == ["uncovered WD-2"]


@pytest.fixture
def private_remote(job, serve):
    """The origin over HTTP, behind the token. It first gives the replies in its `accidents`."""

    def answer(request):
        if request.headers.get("authorization") != BASIC:
            return Reply(401, b"")
        if server.accidents:
            return server.accidents.pop()
        cgi = {
            "GIT_PROJECT_ROOT": str(job.folder),
            "GIT_HTTP_EXPORT_ALL": "1",
            "GIT_PROTOCOL": request.headers.get("git-protocol", ""),
            "CONTENT_TYPE": request.headers.get("content-type", ""),
            "PATH_INFO": request.path,
            "QUERY_STRING": urlencode(request.query),
            "REQUEST_METHOD": request.method,
        }
        done = subprocess.run(
            ["git", "http-backend"], input=request.data, env=os.environ | cgi, capture_output=True
        )
        head, _, body = done.stdout.partition(b"\r\n\r\n")
        return Reply(200, body, tuple(line.split(": ", 1) for line in head.decode().split("\r\n")))

    server = serve(answer)
    server.accidents = []
    job.commit(SHOP)
    job.commit(TESTED, branch="change")
    job.pull_request().clone.git("remote", "set-url", "origin", f"{server.url}/origin")
    job.variables["GITHUB_SERVER_URL"] = server.url
    return server


@pytest.mark.parametrize("persisted", [False, True])
def test_a_private_repository_is_fetched_with_the_token_which_is_not_stored(job, private_remote, persisted):
    if persisted:
        job.clone.git("config", f"http.{private_remote.url}/.extraheader", f"AUTHORIZATION: {BASIC}")
    config = job.clone.read(".git/config")
    assert job.run().outputs["verdict"] == "APPROVED"
    assert job.clone.read(".git/config") == config
    assert "GIT_CONFIG_COUNT" not in os.environ


def test_git_takes_the_token_to_no_other_host(job, private_remote, serve):
    other = serve(lambda _: Reply(404, b""))
    moved = f"{other.url}/origin/info/refs?service=git-upload-pack"
    private_remote.accidents = [Reply(302, b"", (("Location", moved),))]
    assert job.run().code == 2
    assert private_remote.requests
    assert other.requests == []


def test_a_fetch_is_tried_again_after_a_server_error(job, private_remote, monkeypatch):
    monkeypatch.setattr("ruleward.repo.history._WAITS", (0, 0))
    private_remote.accidents = [Reply(502, b"")] * 2
    assert job.run().outputs["verdict"] == "APPROVED"
