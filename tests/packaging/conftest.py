import pytest

from tests.support.displays import x11  # noqa: F401
from tests.support.newcomer import Newcomer


@pytest.fixture
def newcomer(tmp_path, x11):  # noqa: F811
    (tmp_path / "home").mkdir()
    return Newcomer(tmp_path / "home", x11)
