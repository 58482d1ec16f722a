import pytest

from tests.support.machine import Bench


@pytest.fixture
def bench():
    return Bench()
