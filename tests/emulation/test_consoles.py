import pytest

from terzetto.cli.main import main
from terzetto.core.console_settings import ConsoleSettings
from terzetto.emulation.cores import console_settings
from terzetto.emulation.roms import read_bios, with_roms_found
from terzetto.settings.emulation import BiosUse, ConsoleChoices


def test_the_choices_reach_the_console_with_their_roms_read(tmp_path):
    switches = {"instant_cels": True, "overclock": 2.5, "real_seeks": True, "fast_loading": True}
    roms = {"bios": b"\xe1\xa0\x10\x01", "kanji_rom": b"font"}
    for name, contents in roms.items():
        (tmp_path / name).write_bytes(contents)
    paths = {name: str(tmp_path / name) for name in roms}
    chosen = ConsoleChoices(**switches, **paths, use_bios=BiosUse.ALWAYS)
    assert console_settings(chosen) == ConsoleSettings(**switches, **roms)


def test_roms_are_found_whatever_their_case_and_broken_ones_are_passed_over(tmp_path):
    (tmp_path / "panafz1.bin").touch()
    (tmp_path / "panafz10.bin").mkdir()
    (bios := tmp_path / "GoldStar.BIN").write_bytes(b"\xe1")
    (kanji := tmp_path / "panafz1j-kanji.bin").write_bytes(b"font")
    found = with_roms_found(ConsoleChoices(), tmp_path)
    assert (found.bios, found.kanji_rom) == (str(bios), str(kanji))
    assert with_roms_found(ConsoleChoices(bios="mine"), tmp_path).bios == "mine"
    assert with_roms_found(ConsoleChoices(), tmp_path / "gone") == ConsoleChoices()


@pytest.mark.parametrize(
    ("use", "on_console", "on_opera"),
    [("auto", False, True), ("always", True, True), ("never", False, False)],
)
def test_which_machine_starts_from_the_bios(tmp_path, use, on_console, on_opera):
    (tmp_path / "bios").write_bytes(b"\xe1")
    chosen = ConsoleChoices(bios=str(tmp_path / "bios"), use_bios=BiosUse(use))
    assert bool(console_settings(chosen).bios) == on_console
    assert bool(read_bios(chosen, is_hosted=True)) == on_opera


def test_a_bios_that_is_gone_does_not_stop_our_console():
    assert console_settings(ConsoleChoices(bios="gone.bin")) == ConsoleSettings()


@pytest.mark.parametrize("command", [[], ["run"]])
@pytest.mark.parametrize("flag", ["--overclock=9", "--region=secam", "--bios=gone.rom"])
def test_a_bad_console_flag_is_named_with_or_without_a_window(command, flag, capsys):
    assert main([*command, "--demo", "--frames=1", flag]) == 1
    assert capsys.readouterr().err.startswith(f"terzetto: {flag.partition('=')[0]}: ")
