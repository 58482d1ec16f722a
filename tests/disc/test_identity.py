from pathlib import Path

import pytest

from terzetto.disc import open_disc
from terzetto.disc.identity import content_key
from tests.support.disc_formats import write_archive, write_nrg
from tests.support.discs import FILES, RAW, SECTOR, SONG, VOLUME, make_volume, noise, write

LARGE = {"filler": noise(700 * SECTOR), "LaunchMe": noise(99_000, 1), "AppStartup": b"run 1"}
MUSIC_CUE = 'FILE "song.bin" BINARY\nTRACK 01 AUDIO\nINDEX 01 00:00:00'


def key_of(path):
    with open_disc(path) as disc:
        return content_key(disc)


def test_keys_never_change_because_saves_are_filed_under_them(tmp_path, iso):
    write(tmp_path / "song.bin", SONG)

    assert key_of(iso) == "ed97b04144307bd76b41bdc93523b2e6"
    assert (
        key_of(write(tmp_path / "large.iso", make_volume(LARGE)))
        == "ea875720aa1e34d9249bb15337925296"
    )
    assert key_of(write(tmp_path / "song.cue", MUSIC_CUE)) == "29d36569afac3c1b947817a03d52bba5"
    assert key_of(Path(__file__).parent / "data/dvd.chd") == "02c4e7861988535dacc2d2a9f29f9014"


def test_the_key_is_the_same_in_every_container(tmp_path, iso, cue, chd):
    others = [
        write_nrg(tmp_path),
        write_archive(tmp_path / "game.zip", {"other name.iso": VOLUME}),
        write(tmp_path / "padded.iso", VOLUME + bytes(300 * SECTOR)),
    ]

    assert {key_of(path) for path in (cue, chd, *others)} == {key_of(iso)}


@pytest.mark.parametrize("name", ["LaunchMe", "AppStartup"])
def test_the_last_byte_of_a_startup_file_tells_two_discs_apart(tmp_path, name):
    changed = LARGE | {name: LARGE[name][:-1] + b"?"}
    one = write(tmp_path / "one.iso", make_volume(LARGE, sectors=4000))
    other = write(tmp_path / "other.iso", make_volume(changed, sectors=4000))

    assert key_of(one) != key_of(other)


def test_discs_with_a_broken_file_system_have_keys_of_their_own(tmp_path):
    head, tail = make_volume(FILES)[: 2 * SECTOR], make_volume(FILES)[3 * SECTOR :]
    discs = [write(tmp_path / f"{n}.iso", head + noise(SECTOR, n) + tail) for n in range(20)]

    assert len(set(map(key_of, discs))) == len(discs)


def test_music_cds_of_one_length_are_told_apart(tmp_path):
    sheet = write(tmp_path / "song.cue", MUSIC_CUE)
    keys = set()
    for seed in range(2):
        write(tmp_path / "song.bin", noise(10 * RAW, seed))
        keys.add(key_of(sheet))

    assert len(keys) == 2
