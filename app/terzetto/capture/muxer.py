"""Writes encoded frames into a container, with timestamps that start at the first frame."""

from collections.abc import Sequence
from fractions import Fraction
from typing import Any

import av
from av.stream import Stream

from terzetto.capture.encoder import PICTURE, EncodedFrame

# Whatever has been written plays, to within half a second. An MP4 is written in fragments,
# and becomes an ordinary one when it is closed.
OPTIONS = {
    "mp4": {"movflags": "hybrid_fragmented+delay_moov", "frag_duration": "500000"},
    "matroska": {"cluster_time_limit": "500"},
    "gif": {},
    "flv": {"flvflags": "no_duration_filesize"},
    "mpegts": {},
}


class Muxer:
    """Muxes to `output`, which must never raise: PyAV would print the error from a callback."""

    def __init__(self, output: Any, format: str, tracks: Sequence[Stream]) -> None:
        options = {**OPTIONS[format], "flush_packets": "1"}
        self._container = av.open(output, "w", format=format, container_options=options)
        self._streams = [
            self._container.add_stream_from_template(track, opaque=True) for track in tracks
        ]
        self._origin: Fraction | None = None

    def write(self, encoded: EncodedFrame) -> None:
        if self._origin is None:
            self._origin = encoded.seconds
        for each in encoded.packets:
            start = each.start - round(self._origin / each.unit)
            if start + each.length < 0:  # sound from before the first frame
                continue
            packet = av.Packet(each.data)
            packet.stream, packet.time_base = self._streams[each.track], each.unit
            packet.pts, packet.dts, packet.duration = start, start, each.length
            packet.is_keyframe = encoded.is_key or each.track != PICTURE
            self._container.mux(packet)

    def close(self) -> None:
        self._container.close()
