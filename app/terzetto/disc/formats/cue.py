"""Cue sheets, as tools and people write them."""

import re
from contextlib import ExitStack, closing
from dataclasses import dataclass, field
from pathlib import Path

from terzetto.disc.formats.sheet import find_file, read_lines
from terzetto.disc.image import Contents, StoredTrack
from terzetto.disc.layout import detect_layout
from terzetto.disc.model import RAW_SECTOR_SIZE, DiscError
from terzetto.disc.source import File, Source, Window


@dataclass
class _Track:
    is_audio: bool
    indexes: list[int] = field(default_factory=list)


def read_cue(sheet: File, open_files: ExitStack) -> Contents:
    listed: list[tuple[Path, list[_Track]]] = []
    for line in read_lines(sheet):
        if match := re.match(r'FILE\s+"?(.*?)"?\s+\w+$', line, re.I):
            if not (path := find_file(sheet.path.parent, match[1])):
                raise DiscError(f"{sheet.path.name} names {match[1]}, which is not there.")
            listed.append((path, []))
        elif match := re.match(r"TRACK\s+\d+\s+(\S+)", line, re.I):
            listed[-1][1].append(_Track(match[1].upper() == "AUDIO"))
        elif match := re.match(r"INDEX\s+0?[01]\s+(\d+):(\d+):(\d+)", line, re.I):
            listed[-1][1][-1].indexes.append(
                (int(match[1]) * 60 + int(match[2])) * 75 + int(match[3])
            )
    files: list[Source] = []
    stored = []
    for path, tracks in listed:
        file = open_files.enter_context(closing(File(path)))
        files.append(file)
        layout = detect_layout(file)
        stride = layout.stride if layout else RAW_SECTOR_SIZE
        starts = [track.indexes[0] * stride for track in tracks]
        for track, start, end in zip(tracks, starts, [*starts[1:], file.size], strict=True):
            gap = track.indexes[-1] - track.indexes[0]
            stored.append(
                StoredTrack(Window(file, start, end - start), stride, track.is_audio, gap)
            )
    return Contents("CUE", stored, files)
