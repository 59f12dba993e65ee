"""GitHub's REST API: paging, retries, rate limits, and a token that stays on its own host."""

import json
import re
import time
from collections.abc import Callable, Iterator
from email.message import Message
from http.client import HTTPException, HTTPResponse
from typing import Any, NamedTuple
from urllib import request
from urllib.parse import urljoin, urlsplit

from ruleward import __version__

TIMEOUT = 20.0
# All the seconds that one run may lose to waiting and to failed requests. The verdict needs none of them.
PATIENCE = 150.0
_TRIES = 4
_MOST_REDIRECTS = 5
_MOST_PAGES = 100
_LARGEST_ANSWER = 1 << 30
_REDIRECTS = (301, 302, 303, 307, 308)
_NEXT_PAGE = re.compile(r'<([^<>]*)>; *rel="next"')


class ApiError(Exception):
    """GitHub did not do what was asked."""

    def __init__(self, cause: str, *, refused: bool = False) -> None:
        super().__init__(cause)
        self.refused = refused  # for lack of a permission


class _Answer(NamedTuple):
    status: int  # 0 when none came
    headers: Message
    body: bytes


class Client:
    def __init__(self, api_url: str, token: str, sleep: Callable[[float], None] = time.sleep) -> None:
        self._root, self._token, self._sleep = api_url.rstrip("/"), token.strip(), sleep
        self._patience = PATIENCE
        # Without urllib's handler for redirects, which would take the token to any host.
        self._opener = request.OpenerDirector()
        for handler in (
            request.ProxyHandler,
            request.HTTPHandler,
            request.HTTPSHandler,
            request.UnknownHandler,
        ):
            self._opener.add_handler(handler())

    def get(self, path: str) -> Any:
        return self.send("GET", path)

    def send(
        self, method: str, path: str, body: object = None, landed: Callable[[], Any] | None = None
    ) -> Any:
        """A write that failed may have been carried out. `landed` looks for its result before each retry."""
        answer = self._insist(method, self._root + path, body, landed)
        return _parse(answer)

    def pages(self, path: str) -> Iterator[Any]:
        url = f"{self._root}{path}?per_page=100"
        for _ in range(_MOST_PAGES):
            answer = self._insist("GET", url)
            yield from _parse(answer)
            if not (following := _NEXT_PAGE.search(answer.headers.get("link", ""))):
                return
            url = urljoin(url, following[1])
        raise ApiError(f"the list has over {_MOST_PAGES} pages")

    def download(self, path: str) -> bytes:
        """GitHub keeps files on other hosts, which are asked without the token."""
        return self._insist("GET", self._root + path, anywhere=True).body

    def _insist(
        self,
        method: str,
        url: str,
        body: object = None,
        landed: Callable[[], Any] | None = None,
        anywhere: bool = False,
    ) -> _Answer:
        for attempt in range(_TRIES):
            started = time.monotonic()
            answer = self._follow(method, url, body, anywhere)
            if 200 <= answer.status < 300:
                return answer
            self._patience -= time.monotonic() - started
            wait = _wait(answer, attempt)
            if wait is None or wait > self._patience or attempt == _TRIES - 1:
                break
            self._patience -= wait
            self._sleep(wait)
            if landed and not _rate_limited(answer) and (result := landed()):
                return _Answer(200, Message(), json.dumps(result).encode())
        raise self._error(answer)

    def _follow(self, method: str, url: str, body: object, anywhere: bool) -> _Answer:
        for _ in range(_MOST_REDIRECTS):
            at_home = _origin(url) == _origin(self._root)
            if not (at_home or anywhere):
                raise ApiError("GitHub pointed to another host, and the token is sent to no other")
            answer = self._once(method, url, body, at_home)
            if answer.status not in _REDIRECTS or "location" not in answer.headers:
                return answer
            url = urljoin(url, answer.headers["location"])
        raise ApiError("too many redirects")

    def _once(self, method: str, url: str, body: object, with_token: bool) -> _Answer:
        if not re.fullmatch(r"[!-~]+", self._token):  # http.client would quote the header in its error
            raise ApiError("the token is not one word of ASCII; check the `token` input")
        headers = {
            "Accept": "application/vnd.github+json",
            "User-Agent": f"ruleward/{__version__}",
            "X-GitHub-Api-Version": "2022-11-28",
        }
        if with_token:
            headers["Authorization"] = f"Bearer {self._token}"
        if body is not None:
            headers["Content-Type"] = "application/json"
        data = None if body is None else json.dumps(body).encode()
        try:
            response: HTTPResponse
            with self._opener.open(
                request.Request(url, data, headers, method=method), timeout=TIMEOUT
            ) as response:
                if (response.length or 0) > _LARGEST_ANSWER:
                    raise ApiError("the answer is over 1 GiB")
                return _Answer(response.status, response.headers, response.read())
        except (OSError, HTTPException) as error:
            return _Answer(0, Message(), str(getattr(error, "reason", error)).encode(errors="replace"))

    def _error(self, answer: _Answer) -> ApiError:
        said = _said(answer).replace(self._token, "***")[:200]
        if not answer.status:
            return ApiError(f"no answer from GitHub ({said})")
        if _rate_limited(answer):
            return ApiError(f"GitHub's rate limit is used up ({answer.status})")
        # A private repository answers 404 to a token that may not see it.
        return ApiError(
            f"GitHub answered {answer.status} {said}".strip(), refused=answer.status in (403, 404)
        )


def _wait(answer: _Answer, attempt: int) -> float | None:
    """The seconds before another try, or None if it would fail the same way."""
    limited = _rate_limited(answer)
    if not (limited or answer.status >= 500 or answer.status in (0, 408)):
        return None
    if (after := answer.headers.get("retry-after", "")).isdecimal():
        return float(after)
    reset = answer.headers.get("x-ratelimit-reset", "")
    if limited and answer.headers.get("x-ratelimit-remaining") == "0" and reset.isdecimal():
        return max(float(reset) - time.time(), 0) + 1
    return (60.0 if limited else 1.0) * 2.0**attempt


def _rate_limited(answer: _Answer) -> bool:
    return answer.status == 429 or (
        answer.status == 403
        and (
            "retry-after" in answer.headers
            or answer.headers.get("x-ratelimit-remaining") == "0"
            or "rate limit" in _said(answer).lower()
        )
    )


def _said(answer: _Answer) -> str:
    if not answer.status:
        return answer.body.decode()
    try:
        return str(json.loads(answer.body)["message"])
    except (ValueError, LookupError, TypeError):
        return ""


def _parse(answer: _Answer) -> Any:
    try:
        return json.loads(answer.body)
    except ValueError:
        raise ApiError("the answer is not JSON; check GITHUB_API_URL and any proxy") from None


def _origin(url: str) -> tuple[str, str | None, int | None]:
    parts = urlsplit(url)
    return parts.scheme, parts.hostname, parts.port or {"https": 443, "http": 80}.get(parts.scheme)
