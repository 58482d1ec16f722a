"""Each codec turns a packed hunk and its size into bytes, or raises one of CODEC_ERRORS."""

import lzma
import sys
import zlib
from collections.abc import Callable
from functools import partial

import numpy as np

from terzetto.disc.chd.huffman import decode_huff
from terzetto.disc.layout import FRAME_SIZE, SUBCODE_SIZE, SYNC
from terzetto.disc.model import RAW_SECTOR_SIZE
from terzetto.disc.parity import Bytes, fill_parity

if sys.version_info >= (3, 14):
    from compression import zstd
else:
    from backports import zstd

Codec = Callable[[bytes, int], bytes]
CODEC_ERRORS = (ValueError, zlib.error, lzma.LZMAError, zstd.ZstdError)

_SYNC = np.frombuffer(SYNC, np.uint8)
_DEFLATE_OVERHEAD = 64  # more than storing a hunk's subcode can add to it


def _inflate(packed: bytes, size: int) -> bytes:
    return zlib.decompressobj(-zlib.MAX_WBITS).decompress(packed, size)


def _unlzma(packed: bytes, size: int) -> bytes:
    settings = {"id": lzma.FILTER_LZMA1, "lc": 3, "lp": 0, "pb": 2, "dict_size": max(size, 4096)}
    return lzma.LZMADecompressor(lzma.FORMAT_RAW, filters=[settings]).decompress(packed, size)


def _unzstd(packed: bytes, size: int) -> bytes:
    return zstd.ZstdDecompressor().decompress(packed, size)


def flac_decoder() -> Callable[[bytes, int, int, str], bytes]:
    from terzetto.disc.chd.flac import decode_flac  # FFmpeg takes longer to load than a disc

    return decode_flac


def _unflac(packed: bytes, size: int) -> bytes:
    return flac_decoder()(packed[1:], size, 2048, "<" if packed.startswith(b"L") else ">")


def _unpack_cd(unpack_sectors: Codec, unpack_subcode: Codec, packed: bytes, size: int) -> bytes:
    """A bit a frame for sync and parity left out, the first stream's length, then both streams."""
    count = size // FRAME_SIZE
    flags_end = -(-count // 8)
    start = flags_end + (2 if size < 1 << 16 else 3)
    end = start + int.from_bytes(packed[flags_end:start])
    frames = _interleave(
        count,
        unpack_sectors(packed[start:end], count * RAW_SECTOR_SIZE),
        unpack_subcode(packed[end:], count * SUBCODE_SIZE),
    )
    flags = np.frombuffer(packed, np.uint8, flags_end)
    stripped = np.unpackbits(flags, count=count, bitorder="little").view(bool)
    if stripped.any():
        sectors = frames[stripped, :RAW_SECTOR_SIZE]
        sectors[:, : len(SYNC)] = _SYNC
        fill_parity(sectors)
        frames[stripped, :RAW_SECTOR_SIZE] = sectors
    return frames.tobytes()


def _unpack_cd_flac(packed: bytes, size: int) -> bytes:
    count = size // FRAME_SIZE
    flac, subcode = _split_off_subcode(packed, count * SUBCODE_SIZE)
    sectors = flac_decoder()(flac, count * RAW_SECTOR_SIZE, RAW_SECTOR_SIZE, ">")
    return _interleave(count, sectors, subcode).tobytes()


def _split_off_subcode(packed: bytes, size: int) -> tuple[bytes, bytes]:
    """Nothing says where FLAC ends, so find the shortest tail that inflates to the subcode."""
    for length in range(1, min(len(packed), size + _DEFLATE_OVERHEAD)):
        inflater = zlib.decompressobj(-zlib.MAX_WBITS)
        try:
            subcode = inflater.decompress(memoryview(packed)[-length:], size + 1)
        except zlib.error:
            continue
        if inflater.eof and len(subcode) == size and not inflater.unused_data:
            return packed[:-length], subcode
    raise ValueError("no subcode after the FLAC frames")


def _interleave(count: int, sectors: bytes, subcode: bytes) -> Bytes:
    parts = (
        np.frombuffer(sectors, np.uint8).reshape(count, RAW_SECTOR_SIZE),
        np.frombuffer(subcode, np.uint8).reshape(count, SUBCODE_SIZE),
    )
    return np.concatenate(parts, axis=1)


CODECS: dict[bytes, Codec] = {
    b"zlib": _inflate,
    b"lzma": _unlzma,
    b"zstd": _unzstd,
    b"flac": _unflac,
    b"huff": decode_huff,
    b"cdzl": partial(_unpack_cd, _inflate, _inflate),
    b"cdlz": partial(_unpack_cd, _unlzma, _inflate),
    b"cdzs": partial(_unpack_cd, _unzstd, _unzstd),
    b"cdfl": _unpack_cd_flac,
}
