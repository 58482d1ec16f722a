"""A cue sheet's tracks, cut from the files that it names."""

import re
import wave
from contextlib import ExitStack
from pathlib import Path

from terzetto.disc.faults import damaged, fault, trying_to
from terzetto.disc.formats.cue_syntax import CueFile, CueTrack, parse_cue
from terzetto.disc.formats.sheet import QUOTES, require_file
from terzetto.disc.image import Contents, StoredTrack
from terzetto.disc.layout import FRAME_SIZE, detect_layout
from terzetto.disc.source import File, Source, Swapped, Window

_TRACK_ENDING = re.compile(r" ?\(Track ?\d+\)\.\w+$", re.IGNORECASE)
_COMPRESSED_AUDIO = (".mp3", ".ogg", ".opus", ".flac", ".ape", ".wv", ".m4a", ".aif", ".aiff")
_CD_AUDIO = (2, 2, 44100)  # channels, bytes a sample, samples a second


def read_cue(sheet: File, open_files: ExitStack) -> Contents:
    files: list[Source] = []
    tracks: list[StoredTrack] = []
    for listed in parse_cue(sheet):
        path = require_file(sheet.path, listed.name, _endings(listed.name, is_first=not files))
        file = open_files.enter_context(File(path))
        if not files:
            _correct_strides(file, listed.tracks)
        files.append(file)
        tracks += _cut(sheet.path, _samples_or_sectors(file, listed), listed.tracks)
    return Contents("CUE", tracks, files)


def _endings(name: str, is_first: bool) -> list[str]:
    """People rename a sheet and its files together, and leave the old names inside."""
    if match := _TRACK_ENDING.search(name.strip(QUOTES)[-32:]):
        return [match[0]]
    return [".bin", ".img", ".iso"] if is_first else []


def _correct_strides(file: File, tracks: list[CueTrack]) -> None:
    if layout := detect_layout(file, tracks[0].start or 0):
        has_subcode = layout.stride == FRAME_SIZE  # then all tracks in the file have it
        for track in tracks if has_subcode else tracks[:1]:
            track.stride = layout.stride


def _samples_or_sectors(file: File, listed: CueFile) -> Source:
    if not listed.tracks[0].is_audio:
        return file
    if file.path.suffix.lower() in _COMPRESSED_AUDIO:
        raise fault(file.path, "cannot be a track: only BIN and WAV files hold audio here")
    if file.read(0, 4) == b"RIFF":
        return _wav_samples(file)
    return Swapped(file) if listed.type == "MOTOROLA" else file


def _wav_samples(file: File) -> Source:
    with trying_to("read", file.path), file.path.open("rb") as stream:
        try:
            with wave.open(stream) as wav:
                start, parameters = stream.tell(), wav.getparams()
        except (wave.Error, EOFError, RuntimeError) as error:
            raise damaged(file.path, "it is not a plain WAV file") from error
    if parameters[:3] != _CD_AUDIO:
        raise fault(file.path, "is not CD audio, which is 16-bit stereo at 44100 Hz")
    return Window(file, start, min(4 * parameters.nframes, file.size - start))


def _cut(sheet: Path, source: Source, tracks: list[CueTrack]) -> list[StoredTrack]:
    """Each track runs to the next one's gap. What precedes the first is that one's gap."""
    firsts = [0, *(_first_stored(sheet, track) for track in tracks[1:])]
    stored = []
    offset = 0
    for track, first, end in zip(tracks, firsts, [*firsts[1:], None], strict=True):
        size = source.size - offset if end is None else (end - first) * track.stride
        gap = (first if track.start is None else track.start) - first
        if gap < 0 or not 0 <= size <= source.size - offset:
            raise damaged(sheet, "its INDEX times run backwards or past the end of their file")
        window = Window(source, offset, size)
        stored.append(StoredTrack(window, track.stride, track.is_audio, gap, track.unstored_gap))
        offset += size
    return stored


def _first_stored(sheet: Path, track: CueTrack) -> int:
    first = track.start if track.gap_start is None else track.gap_start
    if first is None:
        raise damaged(sheet, "a track has no INDEX line")
    return first
