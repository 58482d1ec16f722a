import pytest

from terzetto.core.nvram import CAPACITY, LABEL_SIZE, NVRAM_SIZE, read_volume
from terzetto.emulation.nvram_merger import NvramMerger
from tests.support.fakes import FakeCore
from tests.support.fakes import memory_with as memory


class Rig:
    """A core that has loaded a state with an older save memory, and what is written to disk."""

    def __init__(self, later, earlier):
        self.on_disk, self.aside = later, []
        self.core = FakeCore(nvram=later)
        self.merger = NvramMerger(self.core, self)
        with self.merger.ignoring():
            self.core.save(earlier)

    def offer(self, image):
        self.on_disk = image

    def set_aside(self, image):
        self.aside.append(image)

    def game_writes(self, image):
        self.core.save(image)
        self.merger.merge_writes()
        return {file.name: file.data for file in read_volume(self.on_disk).files}


def test_going_back_leaves_the_disk_alone():
    rig = Rig(memory(one=b"new"), memory(one=b"old"))
    assert rig.game_writes(memory(one=b"old")) == {"one": b"new"}
    assert rig.merger.is_behind


def test_later_saves_survive_when_the_game_saves_something_else():
    rig = Rig(memory(one=b"new", two=b"2"), memory(one=b"old", gone=b"x"))
    saved = rig.game_writes(memory(one=b"old", gone=b"x", three=b"3"))
    assert saved == {"one": b"new", "two": b"2", "three": b"3"}
    assert rig.game_writes(memory(one=b"old", gone=b"x")) == {"one": b"new", "two": b"2"}
    assert rig.aside == []


def test_a_later_save_that_the_game_replaces_is_set_aside_once():
    rig = Rig(memory(one=b"new"), memory(one=b"old"))
    rig.game_writes(memory())
    assert rig.game_writes(memory(one=b"newest")) == {"one": b"newest"}
    assert rig.aside == [memory(one=b"new")]
    assert not rig.merger.is_behind


def test_a_save_cut_off_by_going_back_is_taken_off_the_disk():
    rig = Rig(memory(one=b"1"), memory(one=b"1"))
    rig.game_writes(memory()[:LABEL_SIZE].ljust(len(memory()), b"\0"))
    with rig.merger.ignoring():
        rig.core.save(memory())
    assert rig.on_disk == memory(one=b"1")


def test_a_write_that_is_half_done_waits():
    rig = Rig(memory(one=b"1"), memory())
    assert rig.game_writes(memory()[:LABEL_SIZE].ljust(len(memory()), b"\0")) == {"one": b"1"}
    assert rig.game_writes(memory(two=b"2")) == {"one": b"1", "two": b"2"}


@pytest.mark.parametrize(
    ("later", "earlier", "written"),
    [
        (b"2" * NVRAM_SIZE, b"1" * NVRAM_SIZE, b"3" * NVRAM_SIZE),
        (memory(one=bytes(CAPACITY - 999)), memory(), memory(two=bytes(2000))),
    ],
    ids=["no file system", "no room"],
)
def test_memories_that_cannot_be_merged_are_both_kept(later, earlier, written):
    rig = Rig(later, earlier)
    rig.game_writes(written)
    assert (rig.on_disk, rig.aside) == (written, [later])
