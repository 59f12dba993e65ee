import pytest

from tests.support import PROJECT

EXAMPLE = PROJECT / "examples/semantics"


@pytest.fixture
def example():
    files = (path for path in EXAMPLE.rglob("*") if path.suffix in (".py", ".md", ".yaml"))
    return {path.relative_to(EXAMPLE).as_posix(): path.read_bytes() for path in files}


@pytest.fixture
def shop(repo, example):
    """The example project, committed."""
    return repo.commit(example)
