from unittest.mock import Mock

import pytest

from terzetto.emulation.emulator import Emulator
from terzetto.storage.folders import Folders
from tests.support.fakes import FakeInputs, cores  # noqa: F401


@pytest.fixture
def listener():
    return Mock(**{"latest_refresh.return_value": None})


@pytest.fixture
def emulator(cores, listener, tmp_path):  # noqa: F811
    emulator = Emulator(Folders.locate(tmp_path / "data"), listener, FakeInputs())
    yield emulator
    emulator.close()
