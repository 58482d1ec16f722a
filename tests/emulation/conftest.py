from unittest.mock import Mock

import pytest

from terzetto.emulation.disc_commands import DiscCommands
from terzetto.emulation.emulator import Emulator
from terzetto.storage.folders import Folders
from tests.support.fakes import FakeInputs, cores  # noqa: F401


@pytest.fixture
def listener():
    return Mock(**{"latest_refresh.return_value": None})


@pytest.fixture
def emulator(cores, listener, tmp_path):  # noqa: F811
    folders = Folders.locate(tmp_path / "data")
    emulator = Emulator(folders, listener, FakeInputs())
    emulator.disc_commands = DiscCommands(emulator, folders)  # as the session makes them
    yield emulator
    emulator.close()
