"""Fields that say when they were played, and reading back what a capture made of them."""

from dataclasses import dataclass, field

import av
import numpy as np

from terzetto.core.field import SAMPLE_RATE, Field
from tests.support.pictures import picture_of

BITS = 16  # of a field's number, shown as stripes
WHITE = 0x7FFF
BEEP_FIELDS = 120  # between beeps
BEEP = (20_000 * np.cos(np.arange(400) * 2 * np.pi * 1000 / SAMPLE_RATE)).astype(np.int16)


def numbered_picture(number, width=32, height=24):
    stripes = (number >> np.arange(BITS) & 1) * WHITE
    return picture_of(np.tile(stripes.repeat(width // BITS), (height, 1)))


def number_shown(rgb):
    middles = ((np.arange(BITS) + 0.5) * rgb.shape[1] / BITS).astype(int)
    return int(((rgb[len(rgb) // 2, middles, 1] > 127) << np.arange(BITS)).sum())


def numbered_field(number, rate, picture=None):
    """With exactly its share of the samples, and now and then a beep at its start."""
    samples = int((number + 1) * SAMPLE_RATE / rate) - int(number * SAMPLE_RATE / rate)
    audio = np.zeros((samples, 2), np.int16)
    if number % BEEP_FIELDS == BEEP_FIELDS // 2:
        audio[: len(BEEP)] = BEEP[:, np.newaxis]
    return Field(picture or numbered_picture(number), audio)


@dataclass
class Decoded:
    pictures: list = field(default_factory=list)  # what `keep` made of each
    times: list = field(default_factory=list)
    keys: list = field(default_factory=list)  # indices
    beeps: list = field(default_factory=list)  # their times
    sound: list = field(default_factory=list)
    sound_end: float = 0.0
    video: object = None  # its last frame


def decode(source, keep=number_shown, keeps_sound=False, **options):
    """Fails on the least error in a packet."""
    result = Decoded()
    with av.open(source, **options) as container:
        for stream in container.streams:
            stream.codec_context.options = {"err_detect": "explode"}
        for frame in container.decode():
            assert not frame.is_corrupt
            if isinstance(frame, av.VideoFrame):
                if frame.key_frame:
                    result.keys.append(len(result.times))
                result.pictures.append(keep(frame.to_ndarray(format="rgb24", threads=1)))
                result.times.append(frame.time)
                result.video = frame
            else:
                _hear(frame, result, keeps_sound)
    return result


def _hear(frame, result, keeps_sound):
    samples = frame.to_ndarray()
    left = samples[0] if frame.format.is_planar else samples[0, ::2] / 32768
    result.sound_end = frame.time + frame.samples / SAMPLE_RATE
    if keeps_sound:
        result.sound.append(samples.reshape(-1, 2))
    if (loud := np.flatnonzero(np.abs(left) > 0.3)).size:
        moment = frame.time + loud[0] / SAMPLE_RATE
        if not result.beeps or moment - result.beeps[-1] > 0.1:
            result.beeps.append(moment)


def lip_sync_errors(decoded):
    """For each frame that beeps: how much later than it the nearest beep is heard, in seconds."""
    beeps = np.array(decoded.beeps)
    return [
        min(beeps - moment, key=abs)
        for number, moment in zip(decoded.pictures, decoded.times, strict=True)
        if number % BEEP_FIELDS == BEEP_FIELDS // 2
    ]
