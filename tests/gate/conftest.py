import pytest

from tests.gate.samples import BANK, LIBRARY


@pytest.fixture
def bank(repo):
    return repo.commit(BANK)


@pytest.fixture
def library(repo):
    assert repo.write(LIBRARY).run("sync").code == 0
    return repo.commit()
