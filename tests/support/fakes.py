"""Stand-ins for a machine, for time and for a sound card."""

from functools import partial

import numpy as np
import pytest

from terzetto.assets import demo_disc
from terzetto.core import Button, Field, Picture
from terzetto.core.field import LINE_BACKGROUND, LINE_WORDS, SAMPLE_RATE
from terzetto.core.nvram import CAPACITY, FILE_HEADER_SIZE, SaveFile, read_volume, write_volume
from terzetto.disc.identity import content_key
from terzetto.emulation import emulator
from terzetto.errors import TerzettoError
from tests.support.app import use_state_folder

LOAD_CONSOLE = "terzetto.emulation.cores.load_console"
NTSC_RATE = 60_000 / 1001
LIT_COLOUR = (0x20, 0x40, 0x60)
DARK = Picture(np.zeros((240, 320), np.uint16), np.zeros((240, LINE_WORDS), np.uint32))
LIT = Picture(DARK.pixels, DARK.lines.copy())
LIT.lines[:, LINE_BACKGROUND] = int.from_bytes(LIT_COLOUR)


def nvram_image(number):
    """An image with `number` all through its one file, so that a mixture of two would show."""
    words = (CAPACITY - FILE_HEADER_SIZE) // 4
    return write_volume([SaveFile("Number", number.to_bytes(4, "big") * words)])


def memory_with(**files):
    return write_volume([SaveFile(name, data) for name, data in files.items()])


def saves_in(image):
    return {file.name: file.data for file in read_volume(image or b"").files}


def write_disc(path, game=0, is_data_disc=False):
    """A readable disc image, whose contents differ with `game`."""
    image = bytearray(demo_disc().read_bytes())
    image[39] = game  # the end of the label's comment
    image[7] |= is_data_disc
    path.write_bytes(image)
    return path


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
        self.chains_seen = []
        self.script = {}
        self.since_reset = 0
        self.disc, self.disc_key = None, "0" * 32
        self.trouble, self.debug_log = None, ""

    @property
    def has_started(self):
        return self.since_reset > self.dark_fields

    def save(self, image):
        self.nvram = image
        self.nvram_writes += 1

    def run_field(self, pads):
        self.chains_seen.append(pads)
        self.pads_seen.append(pads[0])
        self.since_reset += 1
        self.script.get(len(self.pads_seen), lambda: None)()
        picture = LIT if self.since_reset > self.dark_fields else DARK
        return Field(picture, np.zeros((736, 2), np.int16))

    def collect_saves(self):
        pass

    def reset(self):
        self.since_reset = 0

    def save_state(self):
        return self.disc_key.encode() + self.since_reset.to_bytes(4) + self.nvram

    def load_state(self, state):
        if not state.startswith(self.disc_key.encode()):
            raise TerzettoError("This save state is from another disc.")
        self.since_reset = int.from_bytes(state[32:36])
        if state[36:] != self.nvram:
            self.save(state[36:])

    def change_disc(self, disc):
        self.disc, self.disc_key = disc, content_key(disc)

    def close(self):
        pass


class FakeInputs:
    def __init__(self):
        self.buttons = Button.NONE
        self.times_forgotten = 0

    def read(self):
        return [self.buttons]

    def forget_taps(self):
        self.times_forgotten += 1


class FakeSoundDevice:
    """Takes a block at a time from its queue, `speed` times as fast as it should."""

    BLOCK = 512
    least_fill = 0.026

    def __init__(self, clock, speed=1.0):
        self.clock = clock
        self.speed = speed
        self.next_block_at = clock.now()
        self.fill = 0
        self.underruns = 0
        self.is_lost = self.is_closed = False

    def queued(self):
        while self.speed and self.next_block_at <= self.clock.now():
            self.underruns += 0 < self.fill < self.BLOCK
            self.fill = max(0, self.fill - self.BLOCK)
            self.next_block_at += self.BLOCK / SAMPLE_RATE / self.speed
        return self.fill

    def enqueue(self, samples):
        self.fill += len(samples)
        self.latest = samples

    def close(self):
        self.is_closed = True


@pytest.fixture
def cores(monkeypatch, tmp_path):
    """Gives every Emulator fake cores and no speaker, and lists the cores made."""
    made = []

    def make_core(chosen, disc, nvram):
        if "unbootable" in disc.path.name:
            raise TerzettoError(f"{disc.path.name} cannot boot.")
        made.append(FakeCore(field_rate=chosen.region.for_disc(disc.path).field_rate, nvram=nvram))
        made[-1].change_disc(disc)
        return made[-1]

    def open_speaker():
        raise TerzettoError("There is no speaker.")

    monkeypatch.setattr(LOAD_CONSOLE, lambda chosen, *_: partial(make_core, chosen))
    monkeypatch.setattr(emulator, "open_speaker", open_speaker)
    monkeypatch.setenv("WAKEPY_FAKE_SUCCESS", "1")  # leave the real screen saver alone
    use_state_folder(monkeypatch, tmp_path / "state")
    return made
