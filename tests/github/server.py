"""GitHub's API on loopback. It checks each request against the published description and the limits."""

import json
import re
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from typing import NamedTuple
from urllib.parse import parse_qsl, urlsplit

from tests.github import published

TOKEN = "token-of-this-test-0123456789"
REPOSITORY = "example/shop"
BOT = {"login": "github-actions[bot]", "type": "Bot"}

# The operation's id, its method, its path below the repository's, and the permission that it takes.
_ROUTES = [
    ("repos/create-commit-status", "POST", r"/statuses/(\w+)", "statuses"),
    ("repos/list-commits", "GET", r"/commits", None),
    ("pulls/get", "GET", r"/pulls/\d+", None),
    ("issues/list-comments", "GET", r"/issues/\d+/comments", None),
    ("issues/create-comment", "POST", r"/issues/\d+/comments", "pull-requests"),
    ("issues/update-comment", "PATCH", r"/issues/comments/(\d+)", "pull-requests"),
    ("checks/create", "POST", r"/check-runs", "checks"),
    ("checks/update", "PATCH", r"/check-runs/(\d+)", "checks"),
    ("checks/get", "GET", r"/check-runs/(\d+)", "checks"),
    ("checks/list-for-ref", "GET", r"/commits/\w+/check-runs", "checks"),
    ("actions/list-artifacts-for-repo", "GET", r"/actions/artifacts", "actions"),
    ("actions/get-workflow-run", "GET", r"/actions/runs/(\d+)", "actions"),
    ("actions/download-artifact", "GET", r"/actions/artifacts/(\d+)/zip", "actions"),
    ("users/get-authenticated", "GET", r"/user", None),
]


class Request(NamedTuple):
    method: str
    path: str
    query: dict
    headers: dict
    data: bytes

    @property
    def body(self):
        return json.loads(self.data) if self.data else None


class Reply(NamedTuple):
    status: int  # 0 hangs up without an answer
    body: object = None
    headers: tuple = ()


class Loopback:
    """A server on a port of its own that records each request and gives it to `answer`."""

    def __init__(self, answer):
        self.requests = requests = []

        class Handler(BaseHTTPRequestHandler):
            def serve(self):
                url = urlsplit(self.path)
                data = self.rfile.read(int(self.headers.get("content-length", 0)))
                headers = {name.lower(): ", ".join(self.headers.get_all(name)) for name in self.headers}
                request = Request(self.command, url.path, dict(parse_qsl(url.query)), headers, data)
                requests.append(request)
                reply = answer(request)
                if not reply.status:
                    return
                body = reply.body if isinstance(reply.body, bytes) else json.dumps(reply.body).encode()
                self.send_response(reply.status)
                for name, value in (*reply.headers, ("Content-Length", len(body))):
                    self.send_header(name, value)
                self.end_headers()
                self.wfile.write(body)

            do_GET = do_POST = do_PATCH = serve

            def log_message(self, *_):
                pass

        self._server = ThreadingHTTPServer(("127.0.0.1", 0), Handler)
        self.url = f"http://127.0.0.1:{self._server.server_port}"
        threading.Thread(target=self._server.serve_forever, args=(0.01,), daemon=True).start()

    def close(self):
        self._server.shutdown()
        self._server.server_close()


class GitHub:
    def __init__(self, serve):
        published.openapi()
        self.prefix = ""
        self.permissions = {"statuses", "pull-requests", "checks", "actions"}
        self.user = BOT
        self.statuses, self.comments, self.check_runs, self.artifacts = [], [], [], []
        self.history, self.pull_head = [], ""
        self.faults = []  # requests that GitHub would have called invalid
        self._accidents = {}
        self.server = serve(self._answer)
        self.storage = serve(lambda request: Reply(200, self.artifacts[int(request.path[1:])]["zip"]))

    @property
    def url(self):
        return self.server.url + self.prefix

    @property
    def annotations(self):
        return [each for run in self.check_runs for each in run["output"]["annotations"]]

    def fail_next(self, operation, *replies, carried_out=False):
        self._accidents[operation] = [(reply, carried_out) for reply in replies]

    def add_comment(self, body, user):
        self.comments.append({"id": len(self.comments), "body": body, "user": user})
        return self.comments[-1]

    def add_artifact(self, name, data, *, sha, created, event="push", branch="main", fork=False):
        number = len(self.artifacts)
        run = {"id": number, "repository_id": 1, "head_repository_id": 1 + fork}
        run |= {"head_branch": branch, "head_sha": sha}
        listed = {"id": number, "name": name, "expired": False, "workflow_run": run}
        listed["created_at"] = created.strftime("%Y-%m-%dT%H:%M:%SZ")
        self.artifacts.append({"listed": listed, "event": event, "zip": data})

    def _answer(self, request):
        if request.headers.get("authorization") != f"Bearer {TOKEN}":
            return Reply(401, {"message": "Bad credentials"})
        path = request.path.removeprefix(self.prefix)
        for operation, method, pattern, permission in _ROUTES:
            matched = re.fullmatch(pattern, path.removeprefix(f"/repos/{REPOSITORY}"))
            if matched and method == request.method and request.path.startswith(self.prefix):
                faults = published.request_faults(operation, method, path, request.query, request.body)
                if faults := faults + _over_limits(request.body or {}):
                    self.faults += faults
                    return Reply(422, {"message": "Validation Failed"})
                if permission and permission not in self.permissions:
                    return Reply(403, {"message": "Resource not accessible by integration"})
                return self._carry_out(operation, request, matched.groups())
        self.faults.append(f"no route for {request.method} {request.path}")
        return Reply(404, {"message": "Not Found"})

    def _carry_out(self, operation, request, arguments):
        accident, carried_out = (self._accidents.get(operation) or [(None, True)]).pop(0)
        reply = carried_out and getattr(self, re.sub("[/-]", "_", operation))(request, *arguments)
        return accident or reply

    def repos_create_commit_status(self, request, sha):
        self.statuses.append({"sha": sha, **request.body})
        return Reply(201, request.body)

    def repos_list_commits(self, request):
        start = self.history.index(request.query["sha"])
        return Reply(200, [{"sha": sha} for sha in self.history[start:]])

    def pulls_get(self, request):
        return Reply(200, {"head": {"sha": self.pull_head}})

    def issues_list_comments(self, request):
        size, page = min(int(request.query.get("per_page", 30)), 100), int(request.query.get("page", 1))
        following = f'<{self.server.url}{request.path}?per_page={size}&page={page + 1}>; rel="next"'
        headers = (("Link", following),) if page * size < len(self.comments) else ()
        return Reply(200, self.comments[(page - 1) * size : page * size], headers)

    def issues_create_comment(self, request):
        return Reply(201, self.add_comment(request.body["body"], self.user))

    def issues_update_comment(self, request, number):
        self.comments[int(number)]["body"] = request.body["body"]
        return Reply(200, self.comments[int(number)])

    def checks_create(self, request):
        self.check_runs.append({"id": len(self.check_runs), **request.body})
        return Reply(201, self.check_runs[-1])

    def checks_update(self, request, number):
        self.check_runs[int(number)]["output"]["annotations"] += request.body["output"]["annotations"]
        return self.checks_get(request, number)

    def checks_get(self, request, number):
        count = len(self.check_runs[int(number)]["output"]["annotations"])
        return Reply(200, {"id": int(number), "output": {"annotations_count": count}})

    def checks_list_for_ref(self, request):
        runs = [run for run in self.check_runs if run["name"] == request.query["check_name"]]
        return Reply(200, {"check_runs": runs})

    def actions_list_artifacts_for_repo(self, request):
        listed = [each["listed"] for each in self.artifacts]
        return Reply(200, {"artifacts": [each for each in listed if each["name"] == request.query["name"]]})

    def actions_get_workflow_run(self, request, number):
        return Reply(200, {"event": self.artifacts[int(number)]["event"]})

    def actions_download_artifact(self, request, number):
        return Reply(302, None, (("Location", f"{self.storage.url}/{number}"),))

    def users_get_authenticated(self, request):
        if self.user["type"] == "Bot":
            return Reply(403, {"message": "Resource not accessible by integration"})
        return Reply(200, self.user)


def _over_limits(body):
    """Limits that the description gives only in prose, or not at all."""
    output = body.get("output", {})
    annotations = output.get("annotations", [])
    limits = {
        "status description": len(body.get("description", "")) > 140,
        "4-byte character": any(ord(char) > 0xFFFF for char in body.get("description", "")),
        "status context": len(body.get("context", "")) > 255,
        "comment": len(body.get("body", "")) > 65_536,
        "check run summary": len(output.get("summary", "").encode()) > 65_535,
        "annotations": len(annotations) > 50,
        "annotation title": any(len(each.get("title", "")) > 255 for each in annotations),
        "annotation message": any(len(each["message"].encode()) > 65_536 for each in annotations),
        "annotation line": any(each["start_line"] < 1 for each in annotations),
    }
    return [f"over the limit: {name}" for name, over in limits.items() if over]
