import pytest

from terzetto.storage.library.store import Store


@pytest.fixture(autouse=True)
def cache(tmp_path, monkeypatch):
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path / "cache"))
    return tmp_path / "cache"


@pytest.fixture
def warnings():
    return []


@pytest.fixture
def games(tmp_path):
    (tmp_path / "games").mkdir()
    return tmp_path / "games"


@pytest.fixture
def store(tmp_path, games, warnings):
    store = Store(tmp_path / "data" / "library.sqlite", warnings.append)
    store.add_folder(games)
    return store
