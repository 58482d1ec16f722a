"""Encoding each frame once, for any number of sinks."""

import math
import threading
from collections.abc import Callable, Iterable
from dataclasses import dataclass, replace
from fractions import Fraction
from typing import Any, Protocol

import av
import numpy as np
from av.video.frame import PictureType

from terzetto.capture.codecs import Codecs
from terzetto.capture.encoder_config import Codec, EncoderConfig
from terzetto.capture.intake import Demand, Frame, Sound
from terzetto.capture.renderer import CaptureRenderer
from terzetto.core.field import SAMPLE_RATE
from terzetto.video.geometry import Size

PICTURE, SOUND = range(2)  # the tracks
SAMPLE = Fraction(1, SAMPLE_RATE)
FILLER = b"\0\0\1\x0c"  # starts an H.264 filler unit, and can occur nowhere else


@dataclass(frozen=True, slots=True)
class Packet:
    """An encoded packet. Unlike FFmpeg's, muxing does not change it, so sinks can share it."""

    track: int
    data: bytes
    start: int
    length: int
    unit: Fraction  # of the start and the length, in seconds


@dataclass(frozen=True, slots=True)
class EncodedFrame:
    """One encoded frame and the sound that came with it. The last may be sound alone."""

    seconds: Fraction  # from the start of the capture
    is_key: bool
    packets: tuple[Packet, ...]

    @property
    def has_picture(self) -> bool:
        return any(each.track == PICTURE for each in self.packets)


class Sink(Protocol):
    """A destination for encoded frames. The first that it gets is always a key frame."""

    is_live: bool
    wants_key_frame: bool  # set by the sink; the encoder then gives it nothing until it has one
    frames_while_behind: int  # how many frames it was given while `is_behind` was true

    @property
    def is_behind(self) -> bool:
        """Whether the disk or the server is what holds frames up."""

    def demand(self) -> Demand: ...

    def put(self, encoded: EncodedFrame) -> None:
        """Called on the encoding thread."""

    def close(self) -> None:
        """Finish writing, and raise any error that prevented it."""


class Encoder:
    def __init__(self, config: EncoderConfig, renderer: CaptureRenderer) -> None:
        self.config = config
        self.codecs = Codecs(config, renderer)
        self._renderer = renderer
        self._sinks: tuple[Sink, ...] = ()
        self._delivering = threading.Lock()
        self._frame_seconds = 1 / config.rate
        self._last_key = -math.inf
        self._samples = 0
        self._seconds = Fraction(0)  # of the latest frame
        self._picture: Any = None  # the latest, as the codec takes it
        self._release_held: Callable[[], None] = lambda: None
        self._waiting_sound: list[Packet] = []  # for the next frame to come out of the encoder

    def add(self, sink: Sink) -> None:
        self._sinks += (sink,)

    def remove(self, sink: Sink) -> None:
        """Remove a sink. Once this returns, it is given nothing more."""
        with self._delivering:
            self._sinks = tuple(each for each in self._sinks if each is not sink)

    def demand(self) -> Demand:
        return max([sink.demand() for sink in self._sinks], default=Demand.NONE)

    @property
    def is_live(self) -> bool:
        return any(sink.is_live for sink in self._sinks)

    def take(self, frame: Frame, release: Callable[[], None]) -> None:
        if not frame.is_repeat:
            self._picture = self.codecs.convert(*self._renderer.read(frame.slot))
            if self.config.is_offline:  # a repeat may follow, and the picture may lie in the slot
                release, self._release_held = self._release_held, release
        picture = self._picture
        size, video = Size(picture.width, picture.height), self.codecs.video
        if size != (video.width, video.height) and self._last_key < 0:
            self.codecs.start_at(size)
        elif size != (video.width, video.height):
            self._deliver(video.encode(None))
            self.codecs.resize(size)
        picture.pts, picture.time_base = frame.number, self._frame_seconds
        picture.pict_type = PictureType.I if self._is_key_due(frame.number) else PictureType.NONE
        packets = self.codecs.video.encode(picture)
        release()
        self._encode_sound(frame.sound)
        self._deliver(packets)

    def close(self) -> None:
        """Flush the codecs to the sinks, and close them."""
        self._deliver(self.codecs.video.encode(None))
        if self.codecs.sound is not None:
            self._keep_sound(self.codecs.sound.encode(None))
            self._send(EncodedFrame(self._seconds, False, tuple(self._waiting_sound)))
        self.codecs.close()
        del self._picture, self._release_held  # they lead to the ring and the pipeline

    def _is_key_due(self, number: int) -> bool:
        """Whether a key frame is due, by time: the encoder's own count misses starved frames."""
        is_wanted = any(sink.wants_key_frame and sink.demand() for sink in self._sinks)
        if is_wanted or number - self._last_key >= self.codecs.video.gop_size:
            self._last_key = number
        return self._last_key == number

    def _encode_sound(self, pieces: list[Sound]) -> None:
        if self.codecs.sound is not None and any(map(len, pieces)):
            samples = np.concatenate(pieces)
            sound = av.AudioFrame.from_ndarray(samples.reshape(1, -1), "s16", "stereo")
            sound.sample_rate, sound.pts, sound.time_base = SAMPLE_RATE, self._samples, SAMPLE
            self._samples += len(samples)
            self._keep_sound(self.codecs.sound.encode(sound))

    def _keep_sound(self, encoded: Iterable[Any]) -> None:
        self._waiting_sound += [
            Packet(SOUND, bytes(each), each.pts, each.duration, SAMPLE)
            for each in encoded
            if each.size
        ]

    def _deliver(self, encoded: Iterable[Any]) -> None:
        for each in encoded:
            picture = Packet(PICTURE, bytes(each), each.pts, 1, self._frame_seconds)
            packets, self._waiting_sound = (picture, *self._waiting_sound), []
            self._seconds = each.pts * self._frame_seconds
            self._send(EncodedFrame(self._seconds, each.is_keyframe, packets))

    def _send(self, encoded: EncodedFrame) -> None:
        for_files = _without_filler(encoded) if self.config.codec is Codec.H264 else encoded
        with self._delivering:
            for sink in self._sinks:
                if encoded.is_key or not sink.wants_key_frame:
                    sink.put(encoded if sink.is_live else for_files)


def _without_filler(encoded: EncodedFrame) -> EncodedFrame:
    """The frame without the padding that keeps a stream's bitrate constant."""
    if not encoded.has_picture:
        return encoded
    picture, *sound = encoded.packets
    data, filler, rest = picture.data.partition(FILLER)
    if not filler or FILLER[:3] in rest:  # another unit follows, which x264 never gives
        return encoded
    return replace(encoded, packets=(replace(picture, data=data.rstrip(b"\0")), *sound))
