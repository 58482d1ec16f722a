import random
import struct
import zlib
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from terzetto.core.nvram import NVRAM_SIZE, read_volume
from terzetto.errors import TerzettoError
from terzetto.storage.rzip import read_save_file, zstd
from terzetto.storage.saves.manager import ImageFile, add_saves

SAMPLE = Path(__file__).parent / "data/retroarch-1.14.srm"


def rzip(contents, chunk_size=131072, version=1):
    pieces = (contents[at : at + chunk_size] for at in range(0, len(contents), chunk_size))
    compress = zstd.compress if version == 2 else zlib.compress
    chunks = b"".join(struct.pack("<I", len(each)) + each for each in map(compress, pieces))
    return struct.pack("<6sBcIQ", b"#RZIPv", version, b"#", chunk_size, len(contents)) + chunks


def names(image):
    return [file.name for file in read_volume(image).files]


def test_a_save_that_retroarch_compressed_is_listed_and_imported(tmp_path):
    target = tmp_path / "mine.nvram"
    target.write_bytes(bytes(NVRAM_SIZE))
    add_saves(ImageFile(target), [SAMPLE])

    assert names(ImageFile(SAMPLE).peek()) == names(target.read_bytes()) == ["Voyage"]


@pytest.mark.parametrize("chunk_size", [1000, 131072])
@pytest.mark.parametrize("version", [1, 2])
def test_a_save_that_grows_when_compressed_is_read(tmp_path, chunk_size, version):
    contents = random.Random(1).randbytes(NVRAM_SIZE)
    (tmp_path / "a.srm").write_bytes(rzip(contents, chunk_size, version))

    assert read_save_file(tmp_path / "a.srm", NVRAM_SIZE) == contents


@pytest.mark.parametrize(
    ("contents", "cause"),
    [
        (rzip(bytes(NVRAM_SIZE + 1)), "too large"),
        (rzip(b"x", version=9), "format 9"),
        (rzip(bytes(100))[:-3], "damaged"),
        (b"#RZIPv", "damaged"),
    ],
    ids=["large", "later", "cut", "no header"],
)
def test_a_bad_one_is_named_with_the_cause(tmp_path, contents, cause):
    (tmp_path / "a.srm").write_bytes(contents)

    with pytest.raises(TerzettoError, match=f"a.srm .*{cause}"):
        read_save_file(tmp_path / "a.srm", NVRAM_SIZE)


@settings(derandomize=True, deadline=None, max_examples=100)
@given(st.integers(6, 188), st.integers(1, 255))
def test_a_changed_byte_is_refused_or_harmless(tmp_path_factory, place, change):
    contents = bytearray(SAMPLE.read_bytes())
    contents[place] ^= change
    path = tmp_path_factory.getbasetemp() / "changed.srm"
    path.write_bytes(contents)
    try:
        found = read_save_file(path, NVRAM_SIZE)
    except TerzettoError:
        return
    assert found == read_save_file(SAMPLE, NVRAM_SIZE)
