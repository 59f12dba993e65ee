import threading
import time

import pytest

from ruleward.github import client as api
from ruleward.github.client import ApiError, Client
from tests.github.server import TOKEN, Reply

OK = Reply(200, {"ok": True})


@pytest.fixture
def scripted(serve):
    """A client, its server, which gives these replies in turn and then the last for ever, and its waits."""

    def start(*replies, token=TOKEN):
        waiting, waits = list(replies), []
        server = serve(lambda _: waiting.pop(0) if len(waiting) > 1 else waiting[0])
        return Client(server.url + "/api/v3/", token, waits.append), server, waits

    return start


def test_an_enterprise_url_keeps_its_path(scripted):
    client, server, _ = scripted(OK)
    assert client.get("/user") == {"ok": True}
    assert server.requests[0].path == "/api/v3/user"


@pytest.mark.parametrize(
    ("failures", "expected"),
    [
        ([Reply(502, b"<html>"), Reply(0), Reply(500)], [1, 2, 4]),
        ([Reply(429, None, (("Retry-After", "7"),))], [7]),
        ([Reply(403, None, (("Retry-After", "3"),))], [3]),
        ([Reply(403, {"message": "You have exceeded a secondary rate limit."})], [60]),
    ],
)
def test_it_waits_as_told_and_tries_again(scripted, failures, expected):
    client, _, waits = scripted(*failures, OK)
    assert client.get("/user") == {"ok": True}
    assert waits == expected


def test_it_waits_for_a_near_reset_but_not_for_a_far_one(scripted):
    def used_up(seconds):
        reset = str(int(time.time()) + seconds)
        return Reply(403, None, (("X-RateLimit-Remaining", "0"), ("X-RateLimit-Reset", reset)))

    client, _, waits = scripted(used_up(100), OK, used_up(3000))
    assert client.get("/user") == {"ok": True}
    with pytest.raises(ApiError, match="rate limit") as failure:
        client.get("/user")
    assert not failure.value.refused
    assert waits == [pytest.approx(100, abs=30)]


def test_all_requests_share_one_allowance_of_waiting(scripted):
    client, _, waits = scripted(Reply(429))
    for _ in range(5):
        with pytest.raises(ApiError):
            client.get("/user")
    assert 60 <= sum(waits) <= api.PATIENCE


@pytest.mark.parametrize(("status", "refused"), [(401, False), (403, True), (404, True), (422, False)])
def test_a_refusal_is_final_and_never_quotes_the_token(scripted, status, refused):
    client, server, _ = scripted(Reply(status, {"message": f"not with {TOKEN}"}))
    with pytest.raises(ApiError, match=f"{status} not with \\*") as failure:
        client.send("POST", "/x", {})
    assert failure.value.refused == refused
    assert len(server.requests) == 1


def test_a_silent_server_times_out(serve, monkeypatch):
    monkeypatch.setattr(api, "TIMEOUT", 0.02)
    done = threading.Event()
    server = serve(lambda _: done.wait() and Reply(0))
    try:
        with pytest.raises(ApiError, match=r"no answer.*timed out"):
            Client(server.url, TOKEN, lambda _: None).get("/user")
    finally:
        done.set()


def test_a_renamed_repository_gets_the_same_write(scripted):
    client, server, _ = scripted(Reply(307, None, (("Location", "/api/v3/repositories/1/x"),)), OK)
    client.send("POST", "/repos/a/b/x", {"a": 1})
    moved = server.requests[1]
    assert (moved.method, moved.path, moved.body) == ("POST", "/api/v3/repositories/1/x", {"a": 1})
    assert TOKEN in moved.headers["authorization"]


def test_the_token_follows_no_redirect_or_page_link_to_another_host(scripted, serve):
    other = serve(lambda _: Reply(200, b"file"))
    client, _, _ = scripted(Reply(302, None, (("Location", other.url),)))
    with pytest.raises(ApiError, match="another host"):
        client.get("/user")
    paging, _, _ = scripted(Reply(200, [1], (("Link", f'<{other.url}/2>; rel="next"'),)))
    with pytest.raises(ApiError, match="another host"):
        list(paging.pages("/x"))
    assert other.requests == []

    assert client.download("/zip") == b"file"
    assert "authorization" not in other.requests[0].headers


@pytest.mark.parametrize(
    ("reply", "cause"),
    [
        (Reply(302, None, (("Location", "/again"),)), "too many redirects"),
        (Reply(200, [], (("Link", '</again>; rel="next"'),)), "over 100 pages"),
        (Reply(200, b"<html>Sign in</html>"), "not JSON"),
    ],
)
def test_a_confused_server_is_an_error(scripted, reply, cause):
    with pytest.raises(ApiError, match=cause):
        list(scripted(reply)[0].pages("/x"))


def test_a_mangled_token_is_not_sent_or_quoted(scripted):
    client, server, _ = scripted(OK, token=f"{TOKEN}\nmore")
    with pytest.raises(ApiError, match="`token` input") as failure:
        client.get("/user")
    assert TOKEN not in str(failure.value)
    assert server.requests == []
