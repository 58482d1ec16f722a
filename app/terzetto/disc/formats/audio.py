"""The file of an audio track, as CD samples: 16-bit little-endian stereo at 44100 Hz."""

import wave
from contextlib import ExitStack, closing, suppress
from typing import IO, cast

from terzetto.disc.joined import Stream
from terzetto.disc.layout import CD_RATE, SAMPLE_BYTES
from terzetto.disc.source import File, Source, Swapped, Window
from terzetto.disc.suffixes import AUDIO_SUFFIXES

_MAGICS = (b"RIFF", b"RF64", b"fLaC", b"OggS", b"ID3", b"FORM", b"MAC ", b"wvpk", b"TTA1", b"tBaK")


def samples_of(file: File, is_big_endian: bool, open_files: ExitStack) -> Source:
    """An audio file's CD samples. `is_big_endian` applies only to a file of bare samples."""
    suffix = file.path.suffix.lower()
    # Bare samples do get called WAV, but the other suffixes include formats with no magic.
    if not file.read(0, 4).startswith(_MAGICS) and (
        suffix == ".wav" or suffix not in AUDIO_SUFFIXES
    ):
        return Swapped(file) if is_big_endian else file
    if plain := _plain_wav(file):
        return plain
    from terzetto.disc.formats.decoded_audio import DecodedAudio  # FFmpeg is slow to load

    return open_files.enter_context(closing(DecodedAudio(file)))


def _plain_wav(file: File) -> Source | None:
    """A WAV file's samples, read in place, if they are already in the CD's format."""
    stream = cast(IO[bytes], Stream(file))
    with suppress(wave.Error, EOFError, RuntimeError), wave.open(stream, "rb") as wav:
        if wav.getparams()[:3] == (2, 2, CD_RATE):
            start = stream.tell()
            return Window(file, start, min(SAMPLE_BYTES * wav.getnframes(), file.size - start))
    return None
