import hashlib

import pytest

from terzetto.disc import DiscError, open_disc
from terzetto.disc.verify import verify
from tests.support.disc_formats import xa_sectors
from tests.support.discs import (
    PLAIN_CUE,
    RAW,
    SONG,
    VOLUME,
    chdman,
    raw_sectors,
    sectors_of,
    with_subcode,
    write,
)

LAYOUTS = {
    "mode 1": (raw_sectors(VOLUME), RAW),
    "subcode": (with_subcode(raw_sectors(VOLUME)), 2448),
    "mode 2": (xa_sectors(VOLUME), RAW),
    "2336": (b"".join(raw[16:] for raw in sectors_of(xa_sectors(VOLUME), RAW)), 2336),
}


def verified(path):
    with open_disc(path) as disc:
        return verify(disc)


def flipped(image, *places):
    changed = bytearray(image)
    for place in places:
        changed[place] ^= 1
    return changed


@pytest.mark.parametrize("sector", [20, 110])  # in Mode 2, one of each form
@pytest.mark.parametrize("place", [1, 15, 1000])
@pytest.mark.parametrize("layout", LAYOUTS)
def test_a_changed_bit_is_found(tmp_path, layout, place, sector):
    image, stride = LAYOUTS[layout]
    assert verified(write(tmp_path / "a.bin", image)) == hashlib.sha1(VOLUME).hexdigest()

    with pytest.raises(DiscError, match=f"a.bin fails .* sector {sector}:"):
        verified(write(tmp_path / "a.bin", flipped(image, sector * stride + place)))


def test_damage_from_before_a_chd_was_made_is_found(cue):
    write(cue.with_suffix(".bin"), flipped(raw_sectors(VOLUME), 9 * RAW + 99, 70 * RAW + 99))

    with pytest.raises(DiscError, match="sector 9 and 1 more"):
        verified(chdman("createcd", cue, cue.with_suffix(".chd")))


def test_a_later_data_track_is_checked(cue):
    write(cue.with_name("b.bin"), flipped(xa_sectors(VOLUME), 2 * RAW + 99))

    with pytest.raises(DiscError, match="sector 130:"):
        verified(write(cue, f"{PLAIN_CUE}FILE b.bin BINARY\nTRACK 2 MODE2/2352\nINDEX 1 0:0:0"))


def test_a_hole_that_a_download_left_is_found(tmp_path):
    image = bytearray(raw_sectors(VOLUME))
    image[50 * RAW : 52 * RAW] = bytes(2 * RAW)

    with pytest.raises(DiscError, match="sector 50 and 1 more"):
        verified(write(tmp_path / "a.bin", image))


def test_blank_checksums_and_audio_after_the_volume_are_no_damage(tmp_path):
    blank = b"".join(raw[:2064].ljust(RAW, b"\0") for raw in sectors_of(raw_sectors(VOLUME), RAW))

    assert verified(write(tmp_path / "a.bin", blank)) == hashlib.sha1(VOLUME).hexdigest()
    assert verified(write(tmp_path / "b.bin", raw_sectors(VOLUME) + SONG))
