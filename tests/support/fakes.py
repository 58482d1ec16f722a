"""Stand-ins for a machine, for time and for a sound card."""

import numpy as np

from terzetto.core import Field, Picture
from terzetto.core.field import LINE_WORDS, SAMPLE_RATE
from terzetto.core.interface import NVRAM_SIZE

NTSC_RATE = 60_000 / 1001


def nvram_image(number):
    """A labelled image with `number` all through it, so that a mixture of two would show."""
    return b"\x01ZZZZZ\x02\x00" + number.to_bytes(4, "big") * (NVRAM_SIZE // 4 - 2)


class FakeClock:
    def __init__(self):
        self.time = 100.0

    def now(self):
        return self.time

    def sleep_until(self, moment):
        self.time = max(self.time, moment)


class FakeCore:
    """Dark and silent for `dark_fields` after each reset. `script` maps field numbers to calls."""

    def __init__(self, dark_fields=0, field_rate=NTSC_RATE, nvram=None):
        self.field_rate = field_rate
        self.dark_fields = dark_fields
        self.nvram = nvram or nvram_image(0)
        self.nvram_writes = 0
        self.pads_seen = []
        self.script = {}
        self.since_reset = 0

    def save(self, image):
        self.nvram = image
        self.nvram_writes += 1

    def run_field(self, pads):
        self.pads_seen.append(pads[0])
        self.since_reset += 1
        self.script.get(len(self.pads_seen), lambda: None)()
        pixels = np.full((2, 2), self.since_reset > self.dark_fields, np.uint16)
        picture = Picture(pixels, np.zeros((2, LINE_WORDS), np.uint32))
        return Field(picture, np.zeros((736, 2), np.int16))

    def reset(self):
        self.since_reset = 0


class FakeSoundDevice:
    """Takes a block at a time from its queue, `speed` times as fast as it should."""

    BLOCK = 512

    def __init__(self, clock, speed=1.0):
        self.clock = clock
        self.speed = speed
        self.next_block_at = clock.now()
        self.fill = 0
        self.underruns = 0

    def queued(self):
        while self.speed and self.next_block_at <= self.clock.now():
            self.underruns += 0 < self.fill < self.BLOCK
            self.fill = max(0, self.fill - self.BLOCK)
            self.next_block_at += self.BLOCK / SAMPLE_RATE / self.speed
        return self.fill

    def enqueue(self, samples):
        self.fill += len(samples)
