import pytest

from tests.github.job import Job
from tests.github.server import GitHub, Loopback


@pytest.fixture
def serve(monkeypatch):
    """Starts loopback servers, which no proxy of the developer's stands before."""
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    servers = []

    def start(answer):
        servers.append(Loopback(answer))
        return servers[-1]

    yield start
    for server in servers:
        server.close()


@pytest.fixture
def github(serve):
    github = GitHub(serve)
    yield github
    assert github.faults == []


@pytest.fixture
def job(tmp_path, github):
    return Job(tmp_path, github)
