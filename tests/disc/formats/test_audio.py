import numpy as np
import pytest

from terzetto.disc import DiscError, open_disc
from terzetto.disc.identity import content_key
from terzetto.disc.verify import verify
from tests.support.disc_formats import TRACKS, encode, with_track
from tests.support.discs import RAW, SONG, audio_of, write

TIME = np.arange(3 * 44100) / 44100
SWEEP = (9000 * np.sin(2 * np.pi * (200 + 100 * TIME) * TIME)).repeat(2).astype("<i2")


@pytest.mark.parametrize(
    ("name", "codec"),
    [
        ("a.wav", "pcm_s16le"),
        ("a.wav", "pcm_s24le"),
        ("a.wav", "pcm_f32le"),
        ("a.flac", "flac"),
        ("a.aiff", "pcm_s16be"),
        ("a.m4a", "alac"),
    ],
)
def test_a_lossless_track_gives_the_same_samples(tmp_path, name, codec):
    with open_disc(with_track(tmp_path, encode(tmp_path / name, codec))) as disc:
        assert (disc.tracks, audio_of(disc, 2)) == (TRACKS, SONG)
        verify(disc)


@pytest.mark.parametrize(
    ("name", "codec", "rate", "layout"),
    [
        ("a.wav", "pcm_s16le", 22050, "mono"),
        ("a.wav", "pcm_u8", 48000, "stereo"),
        ("a.flac", "flac", 96000, "stereo"),
        ("a.mp3", "libmp3lame", 44100, "stereo"),
        ("a.mp3", "libmp3lame", 32000, "mono"),
        ("a.ogg", "vorbis", 44100, "stereo"),
        ("a.opus", "libopus", 48000, "stereo"),
    ],
)
def test_any_other_track_keeps_its_length_and_pitch(tmp_path, name, codec, rate, layout):
    track = encode(tmp_path / name, codec, SWEEP.tobytes(), rate, layout)
    with open_disc(with_track(tmp_path, track)) as disc:
        heard = np.frombuffer(audio_of(disc, 2), "<i2")
        verify(disc)

    assert 0 <= len(heard) - len(SWEEP) <= 2 * RAW
    assert np.corrcoef(heard[: len(SWEEP)], SWEEP)[0, 1] > 0.99


def test_an_mp3_that_does_not_state_its_length_is_measured(tmp_path):
    track = encode(tmp_path / "a.mp3", "libmp3lame", SWEEP.tobytes(), write_xing="0")
    write(track, track.read_bytes() + bytes(50_000))  # as a large tag would mislead a guess

    with open_disc(with_track(tmp_path, track)) as disc:
        assert 225 <= disc.tracks[1].length <= 232
        verify(disc)


@pytest.mark.parametrize("written", ["a.wav", "A.BIN", "a.ape"])
def test_a_track_that_was_converted_is_found(tmp_path, written):
    encode(tmp_path / "a.flac")

    with open_disc(with_track(tmp_path, tmp_path / written)) as disc:
        assert audio_of(disc, 2) == SONG


def test_a_music_cd_in_one_flac_is_the_same_disc(tmp_path):
    write(tmp_path / "a.bin", SWEEP.tobytes())
    encode(tmp_path / "a.flac", samples=SWEEP.tobytes())
    found = set()
    for name in ("a.bin", "a.flac"):
        sheet = f"FILE {name}\nTRACK 1 AUDIO\nINDEX 1 0:0:0\nTRACK 2 AUDIO\nINDEX 1 0:2:0"
        with open_disc(write(tmp_path / "a.cue", sheet)) as disc:
            found.add((audio_of(disc, 2), content_key(disc), verify(disc)))

    assert len(found) == 1


@pytest.mark.parametrize("harm", ["cut", "changed"])
def test_a_damaged_flac_fails_verifying(tmp_path, harm):
    track = encode(tmp_path / "a.flac", samples=SWEEP.tobytes())
    content = bytearray(track.read_bytes())
    middle = len(content) // 2
    content[middle] ^= 1
    write(track, content[:middle] if harm == "cut" else content)

    with (
        open_disc(with_track(tmp_path, track)) as disc,
        pytest.raises(DiscError, match=r"a\.flac is damaged"),
    ):
        verify(disc)


def test_a_track_cannot_be_a_list_of_other_files(tmp_path):
    encode(tmp_path / "other.flac")
    track = write(tmp_path / "a.mp3", "ffconcat version 1.0\nfile other.flac\n")

    with pytest.raises(DiscError, match=r"a\.mp3 is damaged"):
        open_disc(with_track(tmp_path, track))
