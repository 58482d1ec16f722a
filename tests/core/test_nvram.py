import os
import struct
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from terzetto.core.nvram import (
    CAPACITY,
    FILE_HEADER_SIZE,
    NVRAM_SIZE,
    SaveFile,
    Volume,
    VolumeError,
    blank_nvram,
    read_volume,
    write_volume,
)

SEEDED = settings(max_examples=200, derandomize=True, deadline=None, database=None)
FILES = (
    SaveFile("Quest", b"abc" * 33),
    SaveFile("Empty", b""),
    SaveFile("x" * 32, b"1", b"game", 7, b"zz"),
)
save_files = st.builds(
    SaveFile,
    st.text(st.characters(min_codepoint=1, max_codepoint=255), max_size=32),
    st.binary(max_size=200),
    st.binary(min_size=4, max_size=4),
    st.integers(0, 2**32 - 1),
    st.binary(max_size=20),
)


def leaving(free):
    return [SaveFile("Big", b"q" * (CAPACITY - FILE_HEADER_SIZE - free))]


def blocks(image):
    """Each block's start, link back and size, by the forward links."""
    found, start = [], 132
    while not found or start != 132:
        _, following, previous, size = struct.unpack_from(">4I", image, start)
        found.append((start, previous, size))
        start = following
    return found


def test_a_blank_memory_is_as_a_console_formats_it():
    words = struct.unpack_from(">10I", blank_nvram(), 0x84)
    assert words == (0x855A02B6, 0x98, 0x98, 0x14, 0x14, 0x7AA565BD, 0x84, 0x84, 0x7F68, 0x14)
    assert read_volume(blank_nvram()) == read_volume(bytes(NVRAM_SIZE)) == Volume()


@SEEDED
@given(st.lists(save_files, max_size=8))
def test_files_come_back_from_a_ring_that_fills_the_memory(files):
    image = write_volume(files)
    assert read_volume(image) == Volume(tuple(files))
    starts, links_back, sizes = zip(*blocks(image), strict=True)
    assert links_back == (starts[-1], *starts[:-1])
    assert len(image) == 132 + sum(sizes) == NVRAM_SIZE


@pytest.mark.parametrize("free", [0, 1, 20, 63, 95, 96])
def test_no_block_is_too_small_for_the_os_to_read_a_file_header_from(free):
    image = write_volume(leaving(free))
    assert read_volume(image).files[0].data == leaving(free)[0].data
    assert blocks(image)[-1][0] + FILE_HEADER_SIZE <= len(image) == NVRAM_SIZE


def test_one_byte_too_many_is_refused():
    with pytest.raises(VolumeError, match="1 bytes more"):
        write_volume(leaving(-1))


@pytest.mark.parametrize(
    ("word", "value"),
    [(0, 0), (1, 152), (1, 2**32 - 1), (3, 0), (3, 2**32 - 1), (4, 20), (5, 1)],
    ids=["kind", "loop", "link out", "no size", "huge", "header", "longer than its block"],
)
def test_the_files_before_damage_are_still_found(word, value):
    image = bytearray(write_volume(FILES))
    struct.pack_into(">I", image, blocks(image)[2][0] + 4 * word, value)
    volume = read_volume(bytes(image))
    assert volume.files[0] == FILES[0]
    assert "at byte 315" in volume.damage


@SEEDED
@given(
    st.lists(st.tuples(st.integers(0, 470), st.binary(min_size=1, max_size=4)), max_size=4),
    st.sampled_from([NVRAM_SIZE, NVRAM_SIZE, 140, 0]),
)
def test_any_damage_gives_files_that_can_be_written_again(scribbles, length):
    image = bytearray(write_volume(FILES))
    for start, scribble in scribbles:
        image[start : start + len(scribble)] = scribble
    files = read_volume(bytes(image[:length])).files
    assert read_volume(write_volume(files)) == Volume(files)


@pytest.mark.skipif(
    "TERZETTO_TEST_DISCS" not in os.environ, reason="TERZETTO_TEST_DISCS is not set"
)
@pytest.mark.parametrize("files", [FILES, *map(leaving, (0, 30, 96))], ids=["few", "0", "30", "96"])
def test_a_real_os_finds_nothing_to_mend(files):
    from terzetto import Console

    image = write_volume(files)
    for disc in sorted(Path(os.environ["TERZETTO_TEST_DISCS"]).glob("*.iso")):
        console = Console(disc, nvram=image)
        for _ in range(200):
            console.run_field([0])
        if "VALIDATING" in console.debug_log:
            assert "is CLEAN" in console.debug_log
            assert console.nvram == image
            return
    pytest.skip("No disc there checks the save memory as it starts")
