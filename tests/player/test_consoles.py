import pytest

from terzetto.cli.main import main
from terzetto.core.console_settings import ConsoleSettings
from terzetto.player.consoles import console_settings
from terzetto.player.settings import ConsoleChoices


def test_the_choices_reach_the_console_with_their_roms_read(tmp_path):
    switches = {"instant_cels": True, "overclock": 2.5, "real_seeks": True, "fast_loading": True}
    roms = {"bios": b"\xe1\xa0\x10\x01", "kanji_rom": b"font"}
    for name, contents in roms.items():
        (tmp_path / name).write_bytes(contents)
    chosen = ConsoleChoices(**switches, **{name: str(tmp_path / name) for name in roms})
    assert console_settings(chosen) == ConsoleSettings(**switches, **roms)


@pytest.mark.parametrize("command", [[], ["run"]])
@pytest.mark.parametrize("flag", ["--overclock=9", "--region=secam", "--bios=gone.rom"])
def test_a_bad_console_flag_is_named_with_or_without_a_window(command, flag, capsys):
    assert main([*command, "--demo", "--frames=1", flag]) == 1
    assert capsys.readouterr().err.startswith(f"terzetto: {flag.partition('=')[0]}: ")
