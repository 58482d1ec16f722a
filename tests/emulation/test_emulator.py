import gc
import threading
import weakref

import pytest

from terzetto.errors import TerzettoError
from terzetto.settings.stack import SettingsStack
from tests.support.fakes import nvram_image, write_disc

PATIENCE = 30
BLANK = nvram_image(0)


def play(emulator, path, save=None, settings=None):
    """The save memory that the game starts with. It then saves `save`."""
    emulator.insert(path, settings or SettingsStack())
    has_run = threading.Event()
    with emulator.game.thread.paused() as core:
        found = core.nvram
        core.script[len(core.pads_seen) + 1] = lambda: (core.save(save or found), has_run.set())
    assert has_run.wait(PATIENCE)
    return found


def test_saves_follow_a_discs_contents_and_not_its_name(emulator, tmp_path):
    play(emulator, write_disc(tmp_path / "one.iso", 1), save=nvram_image(1))
    assert play(emulator, write_disc(tmp_path / "other.iso", 2)) == BLANK
    assert play(emulator, write_disc(tmp_path / "renamed.iso", 1)) == nvram_image(1)


def test_opening_the_running_game_again_carries_over_a_save_not_yet_written(
    emulator, listener, tmp_path
):
    disc = write_disc(tmp_path / "game.iso")
    play(emulator, disc, save=nvram_image(1))
    assert play(emulator, disc) == nvram_image(1)
    listener.warn.assert_not_called()


def test_the_discs_of_a_set_share_their_saves_even_once_parted(emulator, tmp_path):
    first = write_disc(tmp_path / "Saga (Disc 1).iso", 1)
    second = write_disc(tmp_path / "Saga (Disc 2).iso", 2)
    playlist = tmp_path / "Saga.m3u"
    playlist.write_text(f"{first.name}\n{second.name}\n")

    play(emulator, first, save=nvram_image(1))
    assert play(emulator, second, save=nvram_image(2)) == nvram_image(1)
    emulator.eject()
    assert play(emulator, playlist) == nvram_image(2)
    emulator.eject()
    assert play(emulator, second.rename(tmp_path / "sequel.iso")) == nvram_image(2)


def test_one_save_memory_for_all_games_is_a_setting(emulator, tmp_path):
    shared = SettingsStack({("saves", "shared"): True})
    play(emulator, write_disc(tmp_path / "one.iso", 1), nvram_image(1), shared)
    assert play(emulator, write_disc(tmp_path / "other.iso", 2), None, shared) == nvram_image(1)
    assert play(emulator, tmp_path / "one.iso") == BLANK


@pytest.mark.parametrize("name", ["missing.iso", "junk.iso", "unbootable.iso"])
def test_a_failed_open_leaves_the_running_game_alone(emulator, listener, tmp_path, name):
    (tmp_path / "junk.iso").write_bytes(b"junk" * 1024)
    write_disc(tmp_path / "unbootable.iso", 2)
    play(emulator, write_disc(tmp_path / "game.iso", 1))
    running = emulator.game

    with pytest.raises(TerzettoError, match=name):
        emulator.insert(tmp_path / name, SettingsStack())

    shown = threading.Event()
    listener.present.side_effect = lambda field: shown.set()
    assert shown.wait(PATIENCE)
    assert emulator.game is running
    play(emulator, write_disc(tmp_path / "mended.iso", 2))
    listener.warn.assert_not_called()  # the failed attempt has let go of that game's saves


def test_what_was_alive_when_a_second_disc_opened_can_still_be_collected(emulator, tmp_path):
    play(emulator, write_disc(tmp_path / "one.iso", 1))
    knot = threading.Event()
    knot.itself, watched = knot, weakref.ref(knot)
    play(emulator, write_disc(tmp_path / "two.iso", 2))

    del knot
    gc.collect()

    assert watched() is None
