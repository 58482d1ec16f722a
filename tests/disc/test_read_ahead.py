import threading

import pytest

from terzetto.disc import DiscError
from terzetto.disc.read_ahead import BLOCK_SECTORS, BLOCKS_AHEAD, STREAK, ReadAhead

PATIENCE = 60


class Drive:
    """Sector n holds the number n. Notes which sectors the reader had to fetch itself."""

    def __init__(self, damaged=None):
        self.damaged = damaged
        self.waited_for = []
        self.blocks_loaded = threading.Semaphore(0)
        self.may_load_ahead = threading.Event()
        self.may_load_ahead.set()

    def load(self, sectors):
        if threading.current_thread() is threading.main_thread():
            self.waited_for += sectors
        else:
            self.may_load_ahead.wait(PATIENCE)
            self.blocks_loaded.release()
        if self.damaged in sectors:
            raise DiscError("damaged")
        return [b"%d" % sector for sector in sectors]


@pytest.fixture
def drive():
    return Drive()


@pytest.fixture
def reader(drive):
    reader = ReadAhead(drive.load, 10_000)
    yield reader
    drive.may_load_ahead.set()
    reader.close()


def start_stream(reader):
    for sector in range(STREAK):
        reader.read(sector)


def wait_until_ahead(drive):
    assert all(drive.blocks_loaded.acquire(timeout=PATIENCE) for _ in range(BLOCKS_AHEAD))


def test_a_sequential_reader_finds_its_sectors_ready(reader, drive):
    start_stream(reader)
    wait_until_ahead(drive)
    drive.waited_for.clear()
    ahead = range(BLOCK_SECTORS, (1 + BLOCKS_AHEAD) * BLOCK_SECTORS)

    assert [reader.read(sector) for sector in ahead] == [b"%d" % sector for sector in ahead]
    assert drive.waited_for == []


def test_an_announced_seek_finds_its_first_sector_ready(reader, drive):
    reader.prefetch(5000)
    wait_until_ahead(drive)

    assert (reader.read(5000), drive.waited_for) == (b"5000", [])


def test_a_seek_does_not_wait_behind_what_is_being_read_ahead(reader, drive):
    drive.may_load_ahead.clear()
    start_stream(reader)

    assert reader.read(5 * BLOCK_SECTORS) == b"%d" % (5 * BLOCK_SECTORS)
    assert not drive.blocks_loaded.acquire(blocking=False)


def test_damage_ahead_is_raised_only_for_the_damaged_sector(reader, drive):
    drive.damaged = 40
    start_stream(reader)
    wait_until_ahead(drive)

    assert (reader.read(39), reader.read(41)) == (b"39", b"41")
    with pytest.raises(DiscError):
        reader.read(40)


def test_every_sector_is_right_to_the_end_of_the_disc(reader):
    assert all(reader.read(sector) == b"%d" % sector for sector in range(10_000))
