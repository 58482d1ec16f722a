"""A save state on disk: one Zstandard frame, whose checksum reveals any damage."""

import sys
from pathlib import Path

from terzetto.errors import TerzettoError
from terzetto.storage.files import read_whole

if sys.version_info >= (3, 14):
    from compression import zstd
else:
    from backports import zstd

LARGEST_STATE = 64 << 20  # the console's is 3 MB


def pack_state(state: bytes) -> bytes:
    return zstd.compress(state, options={zstd.CompressionParameter.checksum_flag: 1})


def read_state(path: Path) -> bytes:
    unpacker = zstd.ZstdDecompressor()
    try:
        state = unpacker.decompress(read_whole(path, LARGEST_STATE), LARGEST_STATE)
    except zstd.ZstdError:
        state = None
    if state is None or not unpacker.eof:
        raise TerzettoError(f"{path} is not a save state, or is damaged.")
    return state
