import hashlib
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from terzetto.disc import DiscError, open_disc
from terzetto.disc.formats.data_file import open_data_file
from terzetto.disc.verify import verify
from tests.support.disc_formats import (
    TRACKS,
    ecm,
    write_clonecd,
    write_cue,
    write_mds,
    write_toc,
    xa_sectors,
)
from tests.support.discs import SONG, VOLUME, audio_of, raw_sectors, write

MIXED = raw_sectors(VOLUME) + xa_sectors(VOLUME) + SONG + b"odd"


def test_any_stretch_of_any_kind_of_sector_reads_back(tmp_path):
    with open_data_file(write(tmp_path / "a.ecm", ecm(MIXED))) as file:
        assert file.read(0, len(MIXED) + 1) == MIXED

        @settings(derandomize=True, deadline=None)
        @given(st.integers(0, len(MIXED)), st.integers(0, 9000))
        def check(offset, size):
            assert file.read(offset, size) == MIXED[offset : offset + size]

        check()


def test_an_ecm_from_another_encoder_passes_its_checksum():
    with open_disc(Path(__file__).parents[1] / "data/ecm.7z") as disc:
        assert verify(disc) == "e5fe10d7084f8ce247f4e45ba6c1afd6e7388fb2"


@pytest.mark.parametrize("name", ["{name}.ecm", "{stem}.ECM", "{name}"])
@pytest.mark.parametrize("writer", [write_cue, write_clonecd, write_mds, write_toc])
def test_a_sheet_finds_its_data_as_ecm(tmp_path, writer, name):
    sheet = writer(tmp_path)
    (data,) = set(tmp_path.iterdir()) - {sheet}
    packed = ecm(data.read_bytes())
    data.unlink()
    write(tmp_path / name.format(name=data.name, stem=data.stem), packed)

    with open_disc(sheet) as disc:
        assert (disc.tracks, audio_of(disc, 2)) == (TRACKS, SONG)
        assert verify(disc) == hashlib.sha1(VOLUME).hexdigest()


def test_half_a_download_is_refused(tmp_path):
    with pytest.raises(DiscError, match="cut short"):
        open_disc(write(tmp_path / "a.ecm", ecm(MIXED)[:-5000]))


def test_a_changed_byte_fails_verifying(tmp_path):
    packed = bytearray(ecm(MIXED))
    packed[100_000] ^= 1

    with (
        open_disc(write(tmp_path / "a.ecm", packed)) as disc,
        pytest.raises(DiscError, match="checksum"),
    ):
        verify(disc)
