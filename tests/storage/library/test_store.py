import shutil
import sqlite3
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from pathlib import Path
from unittest.mock import Mock

import pytest
from filelock import FileLock

from terzetto.storage.library.database import LibraryError
from terzetto.storage.library.records import Game, History
from terzetto.storage.library.store import MOST_RECENT, Store

RELEASED = Path(__file__).with_name("library-1.sqlite")


def test_the_released_format_opens_and_takes_changes(tmp_path, warnings):
    store = Store(Path(shutil.copy(RELEASED, tmp_path)), warnings.append)
    store.add_play_time("aa", 1)
    catalogue = store.catalogue()
    assert catalogue.folders == ["/games"]
    assert catalogue.games == [
        Game("/games/Saga.m3u", "Saga", "aa", 2, 4096, "", "/games/Saga.png", "1:2:3", True),
        Game("/games/Zipped.zip", "Zipped", "bb", 1, 512, is_away=True),
    ]
    assert catalogue.histories == {"aa": History(True, 1000, 3601), "bb": History(False, 2000, 0)}
    assert catalogue.choices == {"look": "list", "order": "-play_time"}
    assert [game.title for game in store.recent()] == ["Zipped", "Saga"]
    assert store.findings()["/games/Saga.m3u"].parts == ("/games/1.chd", "/games/2.chd")
    assert warnings == []


def test_a_library_in_a_read_only_folder_is_still_read(store, games, monkeypatch):
    """Permissions do not bind root, so the refusals are put in."""
    monkeypatch.setattr(FileLock, "acquire", Mock(side_effect=PermissionError))
    monkeypatch.setattr("os.access", lambda path, mode: False)
    reader = Store(store.path, pytest.fail)
    assert reader.catalogue().folders == [str(games)]
    assert not reader.has_work_for_a_scan()


def test_a_newer_format_is_left_alone(store):
    with closing(sqlite3.connect(store.path)) as connection:
        connection.execute("PRAGMA user_version = 2")
    before = store.path.read_bytes()
    with pytest.raises(LibraryError, match="newer Terzetto"):
        Store(store.path, print).set_favourite("key", True)
    assert store.path.read_bytes() == before


@pytest.mark.parametrize("damage", [lambda good: b"nonsense" * 99, lambda good: good[:5000]])
def test_a_damaged_file_is_set_aside(store, warnings, damage):
    damaged = damage(store.path.read_bytes())
    store.path.write_bytes(damaged)
    Store(store.path, warnings.append).set_favourite("key", True)
    (aside,) = store.path.parent.glob("library damaged *.sqlite")
    assert aside.read_bytes() == damaged
    assert [str(aside) in warning for warning in warnings] == [True]
    assert store.catalogue().histories["key"].is_favourite  # the other copy follows


def test_what_can_be_read_of_a_damaged_file_is_kept(store, games, warnings):
    store.set_favourite("key", True)
    store.path.write_bytes(store.path.read_bytes()[:-4096] + b"\xff" * 4096)
    catalogue = Store(store.path, warnings.append).catalogue()
    assert len(warnings) == 1
    assert catalogue.folders == [str(games)]
    assert catalogue.histories["key"].is_favourite


def test_a_folder_that_cannot_be_written_is_explained(tmp_path):
    (tmp_path / "file").touch()
    with pytest.raises(LibraryError, match="cannot be used"):
        Store(tmp_path / "file" / "library.sqlite", print).catalogue()


def test_copies_of_the_app_add_up_their_play_time(tmp_path):
    def play(_):
        store = Store(tmp_path / "library.sqlite", print)
        store.begin_play(tmp_path / "game.iso", "key", 1.0, "key")
        for _ in range(5):
            store.add_play_time("key", 1)
        return store

    with ThreadPoolExecutor(3) as copies:
        store, *_ = list(copies.map(play, range(3)))
    assert store.catalogue().histories["key"].seconds_played == 15


def test_recent_games_need_not_be_in_a_folder_and_can_be_cleared(store, tmp_path):
    for number in range(MOST_RECENT + 1):
        store.begin_play(tmp_path / f"{number}.iso", f"key{number}", number + 1, f"key{number}")
    store.add_play_time("key0", 9)
    assert [game.title for game in store.recent()] == list(map(str, range(MOST_RECENT, 0, -1)))
    store.clear_recent()
    assert store.recent() == []
    assert store.catalogue().histories["key0"] == History(seconds_played=9)


def test_a_library_whose_folder_is_not_made_yet_can_be_written(tmp_path, warnings):
    store = Store(tmp_path / "first start" / "library.sqlite", warnings.append)
    assert store.is_writable
    store.begin_play(tmp_path / "game.iso", "key", 1.0, "key")
    assert list(store.catalogue().histories) == ["key"]
