from pathlib import Path

import pytest

from terzetto.disc import open_disc
from terzetto.disc.verify import verify
from tests.support.disc_formats import xa_sectors
from tests.support.discs import PLAIN_CUE, RAW, VOLUME, chdman, raw_sectors, sectors_of, write


def test_parity_that_chdman_left_out_of_mode_2_sectors_is_rebuilt():
    with open_disc(Path(__file__).parents[1] / "data/mode2.chd") as disc:
        assert verify(disc) == "e5fe10d7084f8ce247f4e45ba6c1afd6e7388fb2"


@pytest.mark.parametrize("codec", ["cdlz", "cdzl", "cdfl", "none"])
@pytest.mark.parametrize("stored", [slice(0, RAW), slice(16, RAW)], ids=["2352", "2336"])
def test_both_forms_read_back_beside_mode_1(cue, codec, stored):
    second = sectors_of(xa_sectors(VOLUME, first=128), RAW)
    write(cue.with_name("xa.bin"), b"".join(sector[stored] for sector in second))
    size = RAW - stored.start
    write(cue, f'{PLAIN_CUE}FILE "xa.bin" BINARY\nTRACK 02 MODE2/{size}\nINDEX 01 00:00:00\n')

    with open_disc(chdman("createcd", cue, cue.with_suffix(".chd"), "-c", codec)) as disc:
        assert b"".join(map(disc.read_raw, range(256))) == raw_sectors(VOLUME) + b"".join(second)
        verify(disc)


def test_a_track_of_bare_form_2_data_opens(cue):
    write(cue.with_name("xa.bin"), VOLUME[: 8 * 2324])
    write(cue, f'{PLAIN_CUE}FILE "xa.bin" BINARY\nTRACK 02 MODE2/2324\nINDEX 01 00:00:00\n')

    for path in (cue, chdman("createcd", cue, cue.with_suffix(".chd"))):
        with open_disc(path) as disc:
            assert disc.read_raw(129)[24:2348] == VOLUME[2324 : 2 * 2324]
