"""The advice for a game that does not work. Fake machines stand in for both emulators."""

from types import SimpleNamespace

import pytest

from terzetto.emulation import cores as starting
from terzetto.emulation.emulator import RESUME, Game
from terzetto.emulation.troubleshooting import Troubleshooter
from terzetto.errors import TerzettoError
from terzetto.libretro import discovery
from terzetto.settings.stack import SettingsStack
from terzetto.storage.folders import Folders
from tests.support.displays import wait_until
from tests.support.fakes import FakeCore, write_disc


@pytest.fixture
def player(emulator, tmp_path, monkeypatch):
    monkeypatch.setattr(discovery, "_retroarch_homes", lambda: [tmp_path / "retroarch"])
    monkeypatch.setattr(discovery, "DISTRIBUTION_FOLDERS", ())

    def start_opera(settings, around, disc, nvram):
        core = FakeCore(nvram=nvram)
        core.library = settings.cores.path
        return core

    def hosted(game):
        return core if hasattr(core := game.thread.runner.core, "library") else None

    monkeypatch.setattr(starting, "start_hosted", start_opera)
    monkeypatch.setattr(Game, "hosted", property(hosted))
    monkeypatch.setattr(Game, "follow_options", lambda game, options: None)

    def store(changes, game):
        player.stack = player.stack.changed(changes, game.key)

    def install(name):
        name = name.replace(".so", discovery.LIBRARY_SUFFIX)
        (path := tmp_path / "retroarch" / name).parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(b"\xe1")
        return path

    def start(name="game.iso"):
        emulator.insert(write_disc(tmp_path / name), player.stack)

    def notices():
        current = emulator.submit(lambda: emulator.notices.current).result()
        return [notice for notice in current if notice.topic != RESUME]

    def ask(trouble=""):
        troubleshooter.advise(trouble)
        (notice,) = notices()
        return notice.text, {action.title: action.run for action in notice.actions}

    troubleshooter = Troubleshooter(
        emulator, emulator.disc_commands, Folders.locate(tmp_path / "data"), store
    )
    emulator.read_settings = lambda: player.stack
    player = SimpleNamespace(**locals(), stack=SettingsStack())
    return player


def test_each_way_to_start_is_offered_once_and_kept_for_the_game(player, emulator):
    player.install("system/panafz10.bin")
    opera = str(player.install("cores/opera_libretro.so"))
    player.install("cores/gambatte_libretro.so")
    player.start()
    for title, library, use_bios in [
        ("Try Terzetto with your BIOS", "", "always"),
        ("Try Opera with your BIOS", opera, "auto"),
        ("Try Opera with no BIOS", opera, "never"),
        ("Go back to Terzetto with no BIOS", "", "auto"),
    ]:
        before, (text, actions) = emulator.game, player.ask()
        assert list(actions) == ["Restart in PAL", title, "Dismiss"]
        actions[title]().result()
        assert emulator.game is not before
        own = {("cores", "library"): library, ("console", "use_bios"): use_bios}
        assert (player.stack.common, player.stack.games) == ({}, {emulator.game.id.key: own})
    assert text == "You have tried Terzetto and Opera, with and without your BIOS."


def test_missing_files_are_named_with_their_folders_and_then_found(player, tmp_path):
    player.install("cores/gambatte_libretro.so")
    player.start()
    text, actions = player.ask()
    assert list(actions) == ["Restart in PAL", "Dismiss"]
    assert f"{tmp_path / 'retroarch/system'} under its usual name, such as panafz10.bin" in text
    assert f"{discovery.OPERA_FILE} in {tmp_path / 'retroarch/cores'}" in text

    player.install("cores/opera_libretro.so")
    assert "Try Opera with no BIOS" in player.ask()[1]


@pytest.mark.parametrize("contents", [b"", b"<html>", b"\xe1" * 2**21], ids=len)
@pytest.mark.parametrize("is_named", [False, True])
def test_a_broken_bios_is_not_offered_and_does_not_keep_opera_back(player, contents, is_named):
    (bios := player.install("system/panafz10.bin")).write_bytes(contents)
    if is_named:
        player.stack = player.stack.changed({("console", "bios"): str(bios)})
    player.start()
    text, actions = player.ask()
    assert list(actions) == ["Restart in PAL", "Dismiss"]
    assert ("choose it again in the settings" in text) == is_named

    player.install("cores/opera_libretro.so")
    assert "Try Opera with no BIOS" in player.ask()[1]


def test_a_way_that_fails_to_start_counts_as_tried(player, monkeypatch):
    def refuse(*_):
        raise TerzettoError("Opera has crashed.")

    monkeypatch.setattr(starting, "start_hosted", refuse)
    player.install("system/panafz10.bin")
    player.install("cores/opera_libretro.so")
    player.start()
    for title in ("Terzetto with your", "Opera with your", "Opera with no"):
        player.ask()[1][f"Try {title} BIOS"]().result()
    assert player.ask()[0].startswith("You have tried")


def test_a_restart_does_not_offer_to_resume_the_failed_game(player, emulator):
    player.start()
    wait_until(lambda: not emulator.game.thread.is_booting)
    emulator.submit(emulator.game.states.save_on_leaving).result()
    player.start()
    assert [notice.topic for notice in emulator.notices.current] == [RESUME]
    player.ask()[1]["Restart in PAL"]().result()
    assert emulator.submit(lambda: emulator.notices.current).result() == ()


def test_only_a_dark_disc_is_offered_the_other_region(player, emulator, cores):
    player.start("game (Europe).iso")
    emulator.run_state.set_paused(True)
    cores[0].dark_fields = -1
    assert "Restart in NTSC" not in player.ask("It has crashed.")[1]

    cores[0].dark_fields = 10**9
    text, actions = player.ask("It is dark.")
    assert text.startswith("It is dark. It may be made for NTSC consoles.")
    actions["Restart in NTSC"]().result()
    assert [round(core.field_rate) for core in cores] == [50, 60]
    assert player.stack.games == {emulator.game.id.key: {("console", "region"): "ntsc"}}


@pytest.mark.parametrize(
    ("name", "has_rom", "times"),
    [("a (Japan).iso", False, 1), ("a (Japan).iso", True, 0), ("a (Japan, USA).iso", False, 0)],
)
def test_a_missing_kanji_rom_is_mentioned_once(player, name, has_rom, times):
    if has_rom:
        player.install("system/panafz1-kanji.bin")
    seen = []
    for _ in range(2):
        player.start(name)
        seen += [notice.text for notice in player.notices()]
    assert ["panafz1-kanji.bin" in text for text in seen] == [True] * times
