from unittest.mock import Mock

import pytest

from terzetto.player.deck import Deck
from terzetto.storage.folders import Folders
from tests.support.fakes import FakeInputs, cores  # noqa: F401


@pytest.fixture
def listener():
    return Mock(**{"latest_refresh.return_value": None})


@pytest.fixture
def deck(cores, listener, tmp_path):  # noqa: F811
    deck = Deck(Folders.locate(tmp_path / "data"), listener, FakeInputs())
    yield deck
    deck.close()
