"""What is laid out for Opera, and read back from it. A stand-in plays the library's part."""

import ctypes
import shutil
from ctypes import CFUNCTYPE, c_char_p, c_int, c_int64, c_uint, c_uint64, c_void_p
from pathlib import Path
from types import SimpleNamespace

import pytest

from terzetto.boot import build_rom, plan_boot
from terzetto.core import Region
from terzetto.core.nvram import blank_nvram
from terzetto.disc import open_disc
from terzetto.errors import TerzettoError
from terzetto.libretro import HostSettings, abi
from terzetto.libretro.child.environment import Environment
from terzetto.libretro.child.opera import NVRAM_FILE, OperaContent
from terzetto.libretro.child.plain_image import SectorFile
from terzetto.libretro.model import Game
from tests.support.demo import DEMO_DISC
from tests.support.disc_formats import TRACKS, write_archive, write_nrg
from tests.support.discs import SONG, VOLUME, audio_of, data_of

OWN_BIOS = {"bios": b"given"}


@pytest.fixture
def opera(exchange, tmp_path, cache):
    scratch = tmp_path / "scratch"
    scratch.mkdir()
    library, environment = SimpleNamespace(), Environment(exchange, Path("opera.so"))
    content = OperaContent(library, environment, scratch)

    def prepare(disc=DEMO_DISC, region=Region.NTSC, saves=None, **settings):
        game = Game(disc, region, saves, HostSettings(**settings))
        content.prepare(game)
        return game

    bios = scratch / "system" / "panafz1.bin"
    return SimpleNamespace(**locals())


def file_functions(environment):
    request = abi.VfsRequest(1)
    assert environment(abi.Call.GET_VFS_INTERFACE, ctypes.addressof(request))
    table = (c_void_p * 11).from_address(request.interface)
    return SimpleNamespace(
        name=CFUNCTYPE(c_char_p, c_void_p)(table[0]),
        open=CFUNCTYPE(c_void_p, c_char_p, c_uint, c_uint)(table[1]),
        close=CFUNCTYPE(c_int, c_void_p)(table[2]),
        size=CFUNCTYPE(c_int64, c_void_p)(table[3]),
        tell=CFUNCTYPE(c_int64, c_void_p)(table[4]),
        seek=CFUNCTYPE(c_int64, c_void_p, c_int64, c_int)(table[5]),
        read=CFUNCTYPE(c_int64, c_void_p, c_void_p, c_uint64)(table[6]),
        write=CFUNCTYPE(c_int64, c_void_p, c_char_p, c_uint64)(table[7]),
        rename=CFUNCTYPE(c_int, c_char_p, c_char_p)(table[10]),
    )


@pytest.mark.parametrize("region", list(Region))
def test_with_no_bios_our_rom_is_made_away_from_the_players_folder(opera, tmp_path, region):
    (players := tmp_path / "players").mkdir()
    opera.prepare(region=region, system_folder=players)

    with open_disc(DEMO_DISC) as disc:
        assert opera.bios.read_bytes() == build_rom(plan_boot(disc, region))
    assert list(players.iterdir()) == []


def declare_options(opera):
    declared = (abi.Variable * 3)(
        abi.Variable(b"opera_cd_speed", b"CD; unbounded|2x"),
        abi.Variable(b"opera_random_seed", b"Seed; random|0xdeadbeef"),
    )
    opera.environment.options.declare_variables(ctypes.addressof(declared))
    return opera.environment.options


@pytest.mark.parametrize(("seed", "told"), [(0, b"0x00000001"), (254, b"0x000000ff")])
def test_the_drive_is_double_speed_and_the_seed_ours_unless_chosen_otherwise(opera, seed, told):
    opera.prepare(seed=seed)
    options = declare_options(opera)

    assert options.value("opera_cd_speed") == b"2x"
    assert options.value("opera_random_seed") == told
    options.chosen["opera_random_seed"] = "0xdeadbeef"
    assert options.value("opera_random_seed") == b"0xdeadbeef"


def test_with_no_seed_each_start_has_another(opera):
    seeds = set()
    for _ in range(3):
        shutil.rmtree(opera.scratch / "saves" / "opera", ignore_errors=True)
        opera.prepare(seed=None)
        seeds.add(declare_options(opera).value("opera_random_seed"))
    assert len(seeds) == 3


def test_an_archive_is_read_as_a_plain_image_that_is_on_no_disk(opera, tmp_path):
    archive = write_archive(tmp_path / "game.zip", {"game.iso": VOLUME})
    opera.prepare(archive, **OWN_BIOS)
    vfs = file_functions(opera.environment)
    image = opera.content.game_info(archive).path.replace(b".cue", b".bin")
    file, buffer = vfs.open(image, 1, 0), ctypes.create_string_buffer(5000)

    assert (vfs.size(file), vfs.name(file)) == (len(VOLUME), image)
    assert vfs.seek(file, -3000, 2) == 0
    assert vfs.read(file, buffer, 5000) == 3000
    assert buffer.raw[:3000] == VOLUME[-3000:]
    assert (vfs.tell(file), vfs.seek(file, -1, 0), vfs.close(file)) == (len(VOLUME), -1, 0)
    assert not Path(image.decode()).exists()


def test_real_files_pass_through(opera, tmp_path):
    vfs, draft = file_functions(opera.environment), bytes(tmp_path / "draft")
    assert vfs.open(draft, 1, 0) is None

    file = vfs.open(draft, 2, 0)
    assert (vfs.write(file, b"save", 4), vfs.close(file), vfs.close(file)) == (4, 0, -1)
    assert vfs.rename(draft, bytes(tmp_path / "final")) == 0
    assert (tmp_path / "final").read_bytes() == b"save"


def test_a_damaged_sector_fails_the_read_and_is_remembered(opera):
    def damaged(sector):
        raise TerzettoError("It is scratched.")

    opera.environment.files.virtual = {Path("/disc"): lambda: SectorFile(damaged, 2048, 1)}
    vfs = file_functions(opera.environment)

    assert vfs.read(vfs.open(b"/disc", 1, 0), ctypes.create_string_buffer(8), 8) == -1
    assert str(opera.environment.files.fault) == "It is scratched."


def test_a_build_that_reads_only_real_files_gets_the_same_disc_with_its_music(opera, tmp_path):
    game = opera.prepare(write_nrg(tmp_path), **OWN_BIOS)
    sheet = Path(opera.content.game_info(game.path).path.decode())

    assert data_of(sheet).startswith(VOLUME)
    with open_disc(sheet) as disc:
        assert disc.tracks[1] == TRACKS[1]
        assert audio_of(disc, 2) == SONG


def test_nvram_goes_in_by_file_and_is_watched_in_states(opera):
    saves = blank_nvram()[:-4] + b"mine"
    game = opera.prepare(saves=saves)
    assert (opera.scratch / "saves" / NVRAM_FILE).read_bytes() == saves
    state = bytearray(b"before" + saves + b"after")
    opera.library.serialize = lambda: state
    opera.content.restore_saves(game)

    state[-9:-5] = b"ours"
    assert opera.content.read_saves() == saves[:-4] + b"ours"
    state[:0] = b"moved"
    assert opera.content.read_saves() is None


def test_a_file_that_opera_failed_to_write_does_not_bring_back_older_saves(opera):
    opera.prepare()
    opera.library.retro = SimpleNamespace(unload_game=lambda: None)

    assert opera.content.unload() is None
