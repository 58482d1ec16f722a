import pytest

from terzetto.session import settings_store
from terzetto.session.settings_store import WRITE_DELAY_SECONDS, SettingsStore
from terzetto.settings.file import read_stack
from terzetto.settings.stack import GameId
from tests.support.displays import wait_until

GAME = GameId("a" * 32, "Quest")
CROP, ASPECT = ("video", "crop_x"), ("video", "aspect")


@pytest.fixture
def path(tmp_path):
    return tmp_path / "settings.yaml"


@pytest.fixture
def warnings():
    return []


@pytest.fixture
def store(path, warnings):
    store = SettingsStore(path, {("video", "crop_y"): 6}, warnings.append)
    yield store
    store.close()


def test_a_change_is_in_force_at_once_and_a_run_of_them_is_written_once(store, monkeypatch):
    now, seen, written = [0.0], [], []
    monkeypatch.setattr(settings_store, "monotonic", lambda: now[0])
    monkeypatch.setattr(settings_store, "update_settings", lambda *job: written.append(job[1:]))
    store.on_change = lambda: seen.append(store.current.video.crop_x)
    for crop in (1, 2, 3):
        store.change("video", crop_x=crop)
        now[0] += WRITE_DELAY_SECONDS / 2
        store.tick()
    now[0] += WRITE_DELAY_SECONDS
    store.tick()

    wait_until(lambda: written)
    store.close()
    assert (seen, written) == ([1, 2, 3], [({CROP: 3}, None)])


def test_a_change_goes_to_the_running_game_only_where_it_has_its_own_value(store, path):
    store.store({ASPECT: "stretch"}, GAME)
    assert store.current.video.aspect == "4:3"
    store.follow_game(GAME)
    assert store.current.video.aspect == "stretch"

    store.change("video", aspect="integer")
    store.change("video", crop_x=2)
    store.close()

    stack, _ = read_stack(path)
    assert (stack.common, stack.games) == ({CROP: 2}, {GAME.key: {ASPECT: "integer"}})


def test_a_flag_is_in_force_but_never_written(store, path):
    store.change("video", crop_x=2)
    store.close()
    assert (store.current.video.crop_y, read_stack(path)[0].common) == (6, {CROP: 2})


def test_a_refused_value_is_explained_and_changes_nothing(store, path, warnings):
    before = store.current
    store.change("video", crop_x=999)
    store.close()
    assert (store.current, len(warnings), path.exists()) == (before, 1, False)


def test_a_change_that_cannot_be_written_is_reported_and_stays_in_force(store, path, warnings):
    path.mkdir()
    store.change("video", crop_x=2)
    store.close()
    assert (store.current.video.crop_x, len(warnings)) == (2, 1)
