"""Bare FLAC frames of CD audio, which chdman also uses for data when that is smallest."""

import struct

import av
import numpy as np

_BYTES_A_SAMPLE = 4  # 16-bit stereo
_RATE_CHANNELS_DEPTH = 44100 << 44 | (2 - 1) << 41 | (16 - 1) << 36


def decode_flac(frames: bytes, size: int, longest_block: int, byte_order: str) -> bytes:
    """Decode to 16-bit stereo samples, in the `byte_order` "<" or ">"."""
    block = size // _BYTES_A_SAMPLE
    while block > longest_block:
        block //= 2
    decoder = av.AudioCodecContext.create("flac", "r")
    decoder.thread_count = 1
    decoder.extradata = struct.pack(">HH6xQ16x", block, block, _RATE_CHANNELS_DEPTH)  # STREAMINFO
    try:
        decoded = decoder.decode(av.Packet(frames))
    except av.FFmpegError as error:
        raise ValueError("not FLAC") from error
    samples = b"".join(
        memoryview(frame.planes[0])[: frame.samples * _BYTES_A_SAMPLE] for frame in decoded
    )
    return np.frombuffer(samples, np.int16).astype(f"{byte_order}i2").tobytes()[:size]
