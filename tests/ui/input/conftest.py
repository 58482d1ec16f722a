import pytest

from tests.support.pads import VirtualPad, no_real_pads  # noqa: F401


@pytest.fixture
def pad(playing):
    return VirtualPad(playing.session.input.router)
