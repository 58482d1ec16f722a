import pytest

from terzetto.disc import DiscError, open_disc
from tests.support.disc_formats import TRACKS, encode, write_toc
from tests.support.discs import SONG, VOLUME, audio_of, data_of, write

FIRST = 'CD_ROM\nCD_TEXT { TITLE "TRACK AUDIO" }\nTRACK MODE1\nDATAFILE "game.iso"\nTRACK AUDIO\n'


def test_tracks_in_one_file(tmp_path):
    path = write_toc(tmp_path)

    assert data_of(path) == VOLUME
    with open_disc(path) as disc:
        assert (disc.tracks, audio_of(disc, 2)) == (TRACKS, SONG)


@pytest.mark.parametrize(
    "lines",
    [
        'PREGAP 0:2:0\nAUDIOFILE "song.wav" 0',
        'SILENCE 00:02:00\nSTART\nFILE "song.bin" SWAP 0 00:00:10',
        'ZERO AUDIO 00:02:00\nFILE "song.wav" 0 588\nFILE "song.wav" 588\nSTART 00:02:00',
    ],
)
def test_audio_in_a_file_of_its_own(iso, lines):
    write(iso.with_name("song.bin"), SONG)
    encode(iso.with_name("song.wav"), "pcm_s16le")

    with open_disc(write(iso.with_suffix(".toc"), FIRST + lines)) as disc:
        assert (disc.tracks, audio_of(disc, 2)) == (TRACKS, SONG)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("hello", "no TRACK line"),
        (FIRST, "names no file"),
        (FIRST + 'FILE "gone.wav" 0', "needs gone.wav"),
        (FIRST + 'FILE "game.iso" 0 70:00:00', "past the end"),
    ],
    ids=range(4),
)
def test_a_bad_sheet_names_its_fault(iso, text, message):
    with pytest.raises(DiscError, match=message):
        open_disc(write(iso.with_suffix(".toc"), text))
