from pathlib import Path

import pytest

from terzetto.console import Console, ConsoleSettings
from terzetto.console.bus import read_device, write_device
from terzetto.console.clock import MILLISECOND
from terzetto.console.machine import DRIVE_COMMAND, DRIVE_EVENT
from terzetto.disc import DiscError, Track
from tests.support.machine import CLIO, MADAM, assemble, bootable_volume

SELECT, POLL, COMMAND, DATA = (CLIO + 0x500 + 0x40 * n for n in range(4))
BUS_INTERRUPT, DMA_INTERRUPT = 1 << 2, 1 << 29
FIELD = 1 / 59.94


class FullDisc:
    """A bootable data track and a song. Past the volume, a sector repeats its own number."""

    path = Path("full.iso")
    names = (path,)
    tracks = (Track(1, False, 0, 300_000), Track(2, True, 300_150, 32_850))
    sector_count = 333_000
    damaged = False

    def __init__(self):
        self._volume = bootable_volume(assemble("b ."))

    def read_data(self, sector):
        if self.damaged:
            raise DiscError("scratched")
        return self._volume[2048 * sector :][:2048] or sector.to_bytes(4) * 512

    def read_raw(self, sector):
        return sector.to_bytes(4) * 588

    def prefetch(self, sector):
        pass


class Driver:
    """Talks to a drive that has been reset to single speed."""

    def __init__(self, **settings):
        self.disc = FullDisc()
        self.console = Console(self.disc, settings=ConsoleSettings(**settings))
        self.m = self.console.machine
        self.console.run_field()
        self.speed_at_start = self.ask("84 03")
        self.ask("0A")

    def read(self, address):
        return read_device(self.m, address) & 0xFFFF_FFFF

    def write(self, address, value):
        write_device(self.m, address, value)

    def send(self, request):
        for value in bytes.fromhex(request).ljust(1 if request == "08" else 7, b"\0"):
            self.write(COMMAND, value)
        assert self.m.clock.stop == DRIVE_COMMAND
        self.console.run_field()

    def drain(self, port, ready):
        received = bytearray()
        while self.read(POLL) & ready:
            received.append(self.read(port))
        return bytes(received)

    def ask(self, request):
        self.send(request)
        return self.drain(COMMAND, 0x10).hex(" ").upper()

    def fetch(self, request):
        """The data of a read, and how many fields it took."""
        self.send(request)
        data, fields = self.drain(DATA, 0x20), 1
        while not self.read(POLL) & 0x10:
            self.console.run_field()
            data, fields = data + self.drain(DATA, 0x20), fields + 1
        self.drain(COMMAND, 0x10)
        return data, fields


@pytest.fixture
def drive():
    return Driver()


@pytest.mark.parametrize(
    "conversation",
    [
        [("83", "83 00 10 00 01 00 00 00 00 00 00 E1"), ("80", "80 AA 55 E1"), ("02", "02 E1")],
        [("8B", "8B 00 01 02 4A 02 00 E1"), ("85", "85 00 4A 02 00 00 00 E1")],
        [("8C 00 01", "8C 00 14 01 00 00 02 00 00 E1")],
        [("8C 00 02", "8C 00 10 02 00 42 2C 00 00 E1")],
        [("8C 00 AA", "8C 00 10 AA 00 4A 02 00 00 E1"), ("8C 00 03", "8C F0")],
        [("8D", "8D 00 00 00 00 00 00 E1"), ("8A", "8A" + " 00" * 10 + " E1")],
        [("09 03 80", "09 E3"), ("84 03", "84 80 00 00 E3"), ("0A", "0A E1"), ("09 09", "09 F0")],
        [("03", "03 C1"), ("05", "05 C1"), ("02", "02 E1"), ("08", "08 E1"), ("0B", "0B E1")],
        [("01 42 2C 05", "01 E1"), ("87", "87 00 01 02 01 42 2C 05 00 00 05 E1"), ("0E", "0E E1")],
        [("10 50 00 00 00 00 01", "10 F0"), ("82", "82" + " 0F" * 8 + " E1"), ("05", "05 E1")],
        [("10 00 3C 00 00 00 01", "10 F0"), ("82", "82" + " 0D" * 8 + " E1")],
        [("10 00 00 00 00 00 01", "10 F0"), ("82", "82" + " 0D" * 8 + " E1")],
        [("10 43 00 00 00 00 01", "10 F0"), ("82", "82" + " 10" * 8 + " E1")],  # a song as data
        [("88", "88 F0"), ("82", "82" + " 17" * 8 + " E1")],
        [("77", "77 F0"), ("82", "82" + " 0E" * 8 + " E1")],
        [("06", "06 01"), ("8B", "8B 10"), ("82", "82" + " 03" * 8 + " 01"), ("07", "07 C1")],
    ],
)  # fmt: skip
def test_commands(drive, conversation):
    assert [(request, drive.ask(request)) for request, _ in conversation] == conversation


def test_the_last_sector_can_be_read_and_no_more(drive):
    drive.ask("09 00 00 09 30")  # raw sectors, as the last track is a song
    assert drive.fetch("10 4A 01 4A 00 00 01")[0] == (332_999).to_bytes(4) * 588
    assert drive.ask("10 4A 01 4A 00 00 02") == "10 F0"


def test_the_kernel_is_handed_a_drive_at_double_speed(drive):
    assert drive.speed_at_start == "84 80 00 00 E3"


@pytest.mark.parametrize(
    ("settings", "least_ms"),
    [({}, 6.49), ({"real_seeks": True}, 3), ({"fast_loading": True}, 0.66)],
)
def test_not_even_the_next_sector_comes_at_once(settings, least_ms):
    drive = Driver(**settings)
    drive.ask("09 03 80")
    drive.fetch("10 00 02 00 00 00 01")
    drive.console.run_field()
    for value in bytes.fromhex("10 00 02 01 00 00 01"):
        drive.write(COMMAND, value)
    drive.console._drive.run_command()
    wait = drive.m.clock.deadlines[DRIVE_EVENT] - drive.m.clock.slice_end
    assert wait / MILLISECOND == pytest.approx(least_ms, abs=0.01)


def test_the_status_of_a_read_comes_only_after_its_last_byte(drive):
    assert drive.ask("10 00 02 00 00 00 01") == ""
    assert drive.drain(DATA, 0x20).startswith(b"\x01ZZZZZ\x01")
    assert drive.drain(COMMAND, 0x10) == b"\x10\xe1"


@pytest.mark.parametrize(
    ("speed", "settings", "seconds"),
    [
        ("00", {}, 30 / 75),
        ("80", {}, 30 / 150),
        ("80", {"real_seeks": True}, 30 / 150 + 0.39),
        ("00", {"fast_loading": True}, 30 / 1200),
    ],
)
def test_sectors_come_at_the_drive_s_rate_in_console_time(speed, settings, seconds):
    drive = Driver(**settings)
    drive.ask(f"09 03 {speed}")
    drive.send("10 16 0F 19 00 00 1E")
    for offset, value in ((0x540, 0x8_0000), (0x544, 30 * 2048 - 4)):
        drive.write(MADAM + offset, value)
    drive.write(CLIO + 0x304, 1 << 20)
    fields = 1
    while not drive.read(CLIO + 0x40) & DMA_INTERRUPT:
        drive.console.run_field()
        fields += 1
    assert fields * FIELD == pytest.approx(seconds, abs=2 * FIELD)
    assert drive.console.memory[0x8_0000 // 4 :: 512][:31].tolist() == [*range(100_000, 100_030), 0]
    after = [drive.read(address) for address in (MADAM + 0x540, MADAM + 0x544, CLIO + 0x304)]
    assert after == [0x8_0000 + 30 * 2048, 0xFFFF_FFFC, 0]


def test_the_buffer_holds_sixteen_sectors_while_the_program_waits(drive):
    drive.send("10 16 0F 19 00 01 00")
    for _ in range(60):
        drive.console.run_field()
    drive.drain(DATA, 0x20)
    waiting = (drive.m.clock.slice_end - drive.m.drive.sector_ready) / (1000 / 75 * MILLISECOND)
    assert waiting == pytest.approx(15)
    assert drive.ask("08") == "08 E1"
    assert not drive.read(POLL) & 0x30


@pytest.mark.parametrize(
    ("mode", "size"),
    [("09 30 00", 2352), ("09 30 80", 2353), ("09 30 40", 2448), ("09 91 C0", 2449)],
)
def test_cd_audio_is_read_as_data(drive, mode, size):
    drive.ask(f"09 00 82 {mode}")
    data, _ = drive.fetch("10 42 2C 00 00 00 02")
    assert data == b"".join(drive.disc.read_raw(n).ljust(size, b"\0") for n in (300_150, 300_151))


def test_the_bus_interrupt_is_a_level(drive):
    drive.send("05")
    assert drive.read(CLIO + 0x40) == 0
    drive.write(POLL, 1)
    drive.write(CLIO + 0x44, BUS_INTERRUPT)
    assert drive.read(CLIO + 0x40) == BUS_INTERRUPT
    drive.drain(COMMAND, 0x10)
    drive.write(CLIO + 0x44, BUS_INTERRUPT)
    assert drive.read(CLIO + 0x40) == 0


@pytest.mark.parametrize(
    ("unit", "aborts"), [(0x00, False), (0x8F, False), (1, True), (0x80, True)]
)
def test_only_empty_slots_abort(drive, unit, aborts):
    drive.write(SELECT, unit)
    assert (drive.read(POLL), drive.m.cpu.aborted) == (0, aborts)


def test_a_swap_interrupts_the_read_and_shows_as_changed_media(drive):
    drive.send("10 16 0F 19 00 01 00")
    drive.console.change_disc(FullDisc())
    assert drive.drain(COMMAND, 0x10) == b"\x10\x10"
    assert drive.ask("82") == "82" + " 14" * 8 + " 01"
    for _ in range(181):
        drive.console.run_field()
    assert (drive.read(POLL), drive.ask("05")) == (0x80, "05 C1")
    drive.write(POLL, 0x81)
    assert drive.read(POLL) == 0x01


def test_a_sector_that_could_not_be_read_is_tried_again(drive):
    drive.disc.damaged = True
    with pytest.raises(DiscError):
        drive.send("10 16 0F 19 00 00 01")
    drive.disc.damaged = False
    drive.console.run_field()
    assert drive.drain(DATA, 0x20) == drive.disc.read_data(100_000)
