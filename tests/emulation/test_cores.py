"""Libretro cores, run by the Emulator."""

import os
import signal
from contextlib import closing

import pytest

from terzetto.core import Button
from terzetto.core.interface import CoreLostError
from terzetto.emulation.core_runner import LARGEST_QUICK_STATE, CoreRunner
from terzetto.emulation.emulator import Emulator
from terzetto.errors import TerzettoError
from terzetto.settings.stack import SettingsStack
from terzetto.storage.folders import Folders
from terzetto.storage.states.store import AUTOMATIC, StateStore
from tests.support.cores import (
    LAST_DIRECTION,
    LEFT,
    OPERA,
    RIGHT,
    gambatte,
    needs_opera,
    write_rom,
)
from tests.support.displays import wait_until
from tests.support.fakes import FakeCore, FakeInputs, write_disc
from tests.support.machine import program_disc

LIBRARY = ("cores", "library")


@pytest.fixture(autouse=True)
def _own_cache_for_cores(monkeypatch, tmp_path):
    monkeypatch.setattr("terzetto.libretro.process.cache_folder", lambda: tmp_path)


def on(library):
    return SettingsStack({LIBRARY: str(library)})


@pytest.fixture
def rom(tmp_path):
    return write_rom(tmp_path / "tone.gb")


def save_unnoticed(emulator, direction):
    """Pause the game with a save that the host has not yet fetched from the core."""
    emulator.run_state.set_paused(True)
    with emulator.game.thread.paused() as core:
        for _ in range(5):
            core.run_field([Button.NONE])
        core.collect_saves()
        for _ in range(2):
            emulator.game.thread.runner.advance([direction])
        assert core.nvram[LAST_DIRECTION] not in (LEFT, RIGHT)


@pytest.mark.parametrize("ending", ["eject", "reopen", "pause", "load"])
def test_the_latest_save_is_collected(emulator, rom, ending):
    emulator.insert(rom, on(gambatte()))
    emulator.save_state(1).result()
    save_unnoticed(emulator, Button.LEFT)
    saves = emulator.game.saves
    {
        "eject": emulator.eject,
        "reopen": lambda: emulator.insert(rom, on(gambatte())),
        "pause": emulator.run_state.step,
        "load": lambda: emulator.load_state(1).result(),
    }[ending]()
    wait_until(lambda: saves.image and saves.image[LAST_DIRECTION] == LEFT)

    emulator.eject()
    emulator.insert(rom.rename(rom.with_name("renamed.gb")), on(gambatte()))
    assert emulator.game.hosted.nvram[LAST_DIRECTION] == LEFT


def test_a_crash_is_reported_once_and_does_not_cost_rewinding(emulator, rom, listener):
    emulator.insert(rom, on(gambatte()))
    with emulator.game.thread.paused() as core:
        os.kill(core.pid, signal.SIGKILL)
        runner = emulator.game.thread.runner
        with pytest.raises(CoreLostError):
            runner.run_ahead([Button.NONE], 1)
    wait_until(lambda: listener.halted.called)
    emulator.run_state.reset()
    emulator.run_state.set_paused(False)

    wait_until(lambda: runner.latest and not emulator.game.thread.is_broken)
    with emulator.game.thread.paused():
        assert runner.run_ahead([Button.NONE], 1)
    listener.halted.assert_called_once()
    listener.warn.assert_not_called()


def test_another_machines_game_needs_its_core(emulator, rom):
    with pytest.raises(TerzettoError, match="not a 3DO disc"):
        emulator.insert(rom, SettingsStack())


@pytest.mark.parametrize(
    ("library", "reason"), [(gambatte, "does not play 3DO discs"), (lambda: "gone.so", "no core")]
)
def test_a_stored_core_that_cannot_play_a_disc_gives_way_but_a_flags_does_not(
    emulator, listener, tmp_path, library, reason
):
    disc = write_disc(tmp_path / "game.iso")
    with pytest.raises(TerzettoError, match=reason):
        emulator.insert(disc, SettingsStack(flags=on(library()).common))

    emulator.insert(disc, on(library()))
    assert emulator.game.hosted is None
    assert reason in listener.warn.call_args.args[0]


@pytest.mark.parametrize("command", ["rewind", "run_ahead"])
def test_large_states_turn_rewinding_off_with_one_word_when_it_is_missed(listener, command):
    core, asked = FakeCore(), []
    core.save_state = lambda: asked.append(1) or bytes(LARGEST_QUICK_STATE + 1)
    runner = CoreRunner(core, listener, listener.warn)
    with closing(runner.rewind_buffer):
        for _ in range(20):
            runner.rewind_buffer.wait_for_compression()
            runner.record_for_rewind()
        listener.warn.assert_not_called()
        for _ in range(2):
            runner.rewind([]) if command == "rewind" else runner.run_ahead([], 1)

    assert len(asked) == 1
    listener.warn.assert_called_once()


def test_cores_share_the_slots_but_not_the_automatic_state(tmp_path):
    ours, theirs = StateStore(tmp_path), StateStore(tmp_path, "../Opera 2")
    assert ours.path(1) == theirs.path(1)
    assert ours.path(AUTOMATIC) == tmp_path / "automatic.state"
    assert theirs.path(AUTOMATIC) == tmp_path / "automatic-opera-2.state"


@needs_opera
def test_opera_and_our_console_share_saves_and_refuse_each_others_states(listener, tmp_path):
    counts_starts = "ldr r0, =0x03141000; ldr r1, [r0]; add r1, r1, #1; str r1, [r0]; b ."
    disc, count = program_disc(tmp_path / "game.iso", counts_starts), 0x400
    with closing(Emulator(Folders.locate(tmp_path / "data"), listener, FakeInputs())) as emulator:
        for number, library in enumerate(("", OPERA, "", OPERA), 1):
            emulator.insert(disc, on(library))
            wait_until(lambda: emulator.game.thread.runner.moment > 1)
            emulator.save_state(number).result()
            if number > 1:
                with pytest.raises(TerzettoError, match="core Opera"):
                    emulator.load_state(number - 1).result()
        saves = emulator.game.saves.folder
    assert saves.peek()[count] == 4


@needs_opera
def test_under_opera_a_state_brings_back_its_disc(emulator, tmp_path):
    first, second = (write_disc(tmp_path / f"Saga (Disc {n}).iso", n) for n in (1, 2))
    emulator.insert(first, on(OPERA))
    emulator.save_state(1).result()
    emulator.disc_commands.swap(second).result()
    assert emulator.game.discs.current == second

    emulator.load_state(1).result()
    assert emulator.game.discs.current == first
