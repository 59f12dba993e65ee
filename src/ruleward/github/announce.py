"""Shows an outcome everywhere that the token allows. A post that fails changes nothing else."""

from collections.abc import Callable, Sequence
from typing import Literal, NamedTuple, TypeVar

from ruleward.github import runner
from ruleward.github.client import ApiError, Client
from ruleward.github.event import Event
from ruleward.github.places import Places
from ruleward.github.publish import MOST_ANNOTATIONS, Post, post_check_run, post_comment, post_status
from ruleward.model.errors import CannotCheck
from ruleward.model.findings import Finding
from ruleward.model.verdict import FailOn, Report
from ruleward.model.words import clip
from ruleward.report import markdown
from ruleward.report.github import annotation, command, within_caps
from ruleward.report.markup import code
from ruleward.report.wording import by_urgency, totals

Result = TypeVar("Result")
Comment = Literal["true", "false", "quiet"]

# GitHub takes 65,535 characters in a comment or a check run, and people read far fewer.
_COMMENT_ROOM = markdown.Room(60_000, 20, "in the job summary")
_SUMMARY_ROOM = markdown.Room(runner.SUMMARY_BYTES - 4096, 1_000_000, "in the file that `report-path` names")


class Channels(NamedTuple):
    status: bool = True
    check_run: bool = True
    comment: Comment = "true"


class Announcer:
    def __init__(self, event: Event, client: Client | None, channels: Channels, part: str) -> None:
        self._event, self._client, self._channels, self._part = event, client, channels, part
        self._problems: list[str] = []

    def verdict(self, report: Report, places: Places, fail_on: FailOn) -> None:
        failed, headline = report.fails(fail_on), f"{report.verdict}: {totals(report)}"
        runner.add_summary(markdown.render(report, places.link, _SUMMARY_ROOM) + self._footer())
        post = Post(
            name=self._name(),
            state="failure" if failed else "success",
            conclusion="failure" if failed else "success" if report.verdict == "APPROVED" else "neutral",
            headline=headline,
            body=markdown.render(report, places.link, _COMMENT_ROOM) + self._footer(),
        )
        # Information that the base had too would only bury, on every pull request, what this one did.
        urgent = [
            each for each in by_urgency(report.findings) if each.severity != "info" or not each.inherited
        ]
        findings = list(map(places.on_head, urgent))
        marked = self._post(
            post, [each for each in findings if each.path][:MOST_ANNOTATIONS], _has_news(report)
        )
        rest = [each for each in findings if not (marked and each.path)]
        runner.emit("".join(map(annotation, within_caps(rest, spare_warnings=bool(self._problems)))))
        if failed and marked:
            runner.emit(
                command("error", f"{headline}. The job summary says how to fix it.", title="Ruleward")
            )
        self._warn()

    def error(self, error: CannotCheck) -> None:
        place = {"file": error.path, "line": str(error.line or 1)} if error.path else {}
        runner.emit(command("error", clip(str(error), 4000), **place, title="Ruleward could not check"))
        body = markdown.render_error(error) + self._footer()
        runner.add_summary(body)
        self._post(Post(self._name(), "error", "failure", f"Could not check: {error.cause}", body), [], True)
        self._warn()

    def attempt(
        self, what: str, permission: str, action: Callable[[Client], Result], *, optional: bool = False
    ) -> Result | None:
        """None if it failed. Lacking an `optional` permission is the team's choice, and only logged."""
        if not self._client:
            return None
        try:
            return action(self._client)
        except ApiError as error:
            self._failed(f"could not {what}: {error}.", permission if error.refused else "", optional)
        except (ValueError, LookupError, TypeError, AttributeError) as error:
            self._failed(
                f"could not {what}: the answer is not as GitHub documents it ({type(error).__name__})."
            )
        return None

    def _post(self, post: Post, findings: Sequence[Finding], news: bool) -> bool:
        """True if a check run now holds the findings."""
        event, channels = self._event, self._channels
        if channels.status:
            self.attempt("post the status", "statuses: write", lambda api: post_status(api, event, post))
        if event.number and channels.comment != "false":
            create = news or channels.comment == "true"
            self.attempt(
                "post the comment",
                "pull-requests: write",
                lambda api: post_comment(api, event, post, create=create),
            )
        return channels.check_run and bool(
            self.attempt(
                "post the check run",
                "checks: write",
                lambda api: post_check_run(api, event, post, findings),
                optional=True,
            )
        )

    def _failed(self, message: str, permission: str = "", optional: bool = False) -> None:
        read_only = self._event.from_fork and self._event.name != "pull_request_target"
        if permission.endswith("write") and read_only:
            runner.progress(f"{message} It takes `{permission}`, which a pull request from a fork never has.")
            return
        if permission:
            message += f" Add `{permission}` to the job's `permissions`."
        if permission and optional:
            runner.progress(message)
        else:
            self._problems.append(f"Ruleward {message}")

    def _warn(self) -> None:
        if self._problems:
            message = "\n".join([*self._problems, "The job's result is not affected."])
            runner.emit(command("warning", message, title="Ruleward"))

    def _name(self) -> str:
        """A push or a manual run has another base, so it must not replace the status that gates the merge."""
        merging = self._event.number or self._event.name == "merge_group"
        return clip("/".join(filter(None, ["ruleward", self._part])), 200) + (
            "" if merging else f" ({self._event.name})"
        )

    def _footer(self) -> str:
        part = f"{code(self._part)} at " if self._part else ""
        return f"\n<sub>Checked {part}{self._event.head[:12]} in [this run]({self._event.run_url}).</sub>\n"


def _has_news(report: Report) -> bool:
    new_findings = any(not each.inherited and each.severity != "info" for each in report.findings)
    return bool(report.verdict != "APPROVED" or report.changes or report.acknowledged or new_findings)
