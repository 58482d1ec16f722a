import pytest

from terzetto.boot import plan_boot
from terzetto.core import Region
from terzetto.disc import DiscError, open_disc
from tests.support.disc_formats import xa_sectors
from tests.support.discs import PLAIN_CUE, SECTOR, SONG, VOLUME, chdman, raw_sectors, write


def volume(descriptor=b"\1CD001\1\0", boot=b""):
    return (boot.ljust(16 * SECTOR, b"\0") + descriptor).ljust(20 * SECTOR, b"\0")


DISCS = {
    "a PC": volume(b"\1CD001\1\0Win32"),
    "a PlayStation disc": volume(b"\1CD001\1\0PLAYSTATION"),
    "a Video CD": volume(b"\1CD001\1\0CD-RTOS CD-BRIDGE"),
    "a Photo CD": volume(b"\1CD001\1\0" + b"CD-RTOS CD-BRIDGE".ljust(32) + b"PCD0123"),
    "a Philips CD-i disc": volume(b"\1CD-I \1\0CD-RTOS"),
    "a Sega Saturn disc": volume(boot=b"SEGA SEGASATURN "),
    "a Sega CD disc": volume(boot=b"SEGADISCSYSTEM  "),
    "a DVD": volume(b"\0BEA01"),
}


@pytest.mark.parametrize("kind", DISCS)
@pytest.mark.parametrize("layout", [bytes, raw_sectors, xa_sectors])
def test_another_machines_disc_is_named(tmp_path, kind, layout):
    with pytest.raises(DiscError, match=f"a.bin is {kind}.*, not a 3DO disc: \\w"):
        open_disc(write(tmp_path / "a.bin", layout(DISCS[kind])))


def test_it_is_named_in_a_chd_too(cue):
    write(cue.with_suffix(".bin"), xa_sectors(DISCS["a Video CD"] + VOLUME))
    write(cue, PLAIN_CUE.replace("MODE1", "MODE2"))

    with pytest.raises(DiscError, match="Video CD"):
        open_disc(chdman("createcd", cue, cue.with_suffix(".chd")))


@pytest.mark.parametrize(
    ("name", "content", "words"),
    [
        ("a.iso", b"\n<!DOCTYPE html>", "web page"),
        ("a.ppf", b"PPF30", "a patch"),
        ("a.exe", b"MZ\x90", "self-extracting"),
        ("a.bin", b"\xea\0\0\6".ljust(1 << 20), "BIOS"),
        ("a (Track 2).bin", SONG, "open the cue sheet"),
        ("a.img", b"\0" + b"\xff" * 10 + b"\0\x01\x82\0\x61", "scrambled"),
    ],
    ids=range(6),
)
def test_a_file_that_is_no_disc_is_named(tmp_path, name, content, words):
    with pytest.raises(DiscError, match=words):
        open_disc(write(tmp_path / name, content))


def test_a_music_cd_is_named_when_it_is_started(tmp_path):
    write(tmp_path / "a.bin", SONG)
    with (
        open_disc(write(tmp_path / "a.cue", "FILE a.bin\nTRACK 1 AUDIO")) as disc,
        pytest.raises(DiscError, match="is a music CD"),
    ):
        plan_boot(disc, Region("ntsc"))
