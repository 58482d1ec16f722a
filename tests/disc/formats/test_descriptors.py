"""One disc of two tracks must come out of every format alike."""

import hashlib
import os
from functools import partial

import pytest

from terzetto.disc import DiscError, open_disc
from terzetto.disc.verify import verify
from tests.support.disc_formats import TRACKS, write_clonecd, write_cue, write_mds, write_nrg
from tests.support.discs import RAW, SONG, VOLUME, audio_of, chdman, data_of

WRITERS = {
    "CUE": write_cue,
    "CHD": lambda folder: chdman("createcd", write_cue(folder), folder / "game.chd"),
    "CloneCD": write_clonecd,
    "MDS": write_mds,
    "MDS with a stored gap": partial(write_mds, stores_gap=True),
    "MDS with a wide name": partial(write_mds, name_is_wide=True),
    "NRG DAOX": write_nrg,
    "NRG DAOI": partial(write_nrg, chunk=b"DAOI"),
    "NRG ETN2": partial(write_nrg, chunk=b"ETN2"),
    "NRG ETNF": partial(write_nrg, chunk=b"ETNF"),
}


@pytest.mark.parametrize("form", WRITERS)
def test_tracks_data_and_audio_are_found(tmp_path, form):
    path = WRITERS[form](tmp_path)

    assert data_of(path) == VOLUME
    with open_disc(path) as disc:
        assert disc.contents.format == form.split()[0]
        assert (disc.tracks, disc.sector_count) == (TRACKS, 288)
        assert audio_of(disc, 2) == SONG
        assert disc.read_raw(200) == bytes(RAW)
        assert verify(disc) == hashlib.sha1(VOLUME).hexdigest()


@pytest.mark.parametrize(("writer", "suffix"), [(write_clonecd, ".img"), (write_mds, ".mdf")])
def test_a_short_or_missing_data_file_is_named(tmp_path, writer, suffix):
    path = writer(tmp_path)
    os.truncate(path.with_suffix(suffix), 100 * RAW)
    with pytest.raises(DiscError, match=f"game{suffix} is damaged: it is cut short"):
        open_disc(path)

    path.with_suffix(suffix).unlink()
    with pytest.raises(DiscError, match=f"needs game{suffix}"):
        open_disc(path)
