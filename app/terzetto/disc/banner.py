"""The picture that a console shows while it starts a disc."""

import math
import struct

import numpy as np
from numpy.typing import NDArray

from terzetto.disc.model import Disc
from terzetto.disc.volume import read_bytes, read_rom_tags

_BANNER_TAG = 0x14
_HEADER = struct.Struct(">x7s4xHHB7x")  # pattern, height, width, bits a pixel
_PATTERN = b"APPSCRN"
_DEPTHS = (1, 2, 4, 8, 16)
_LONGEST_SIDE = 1024
_WHITE = 0xFFFF
_CHANNEL_SHIFTS = np.array([10, 5, 0], np.uint16)


def stored_banner(disc: Disc) -> bytes | None:
    """The banner's header and pixels as stored; None if it is absent or invalid."""
    tag = None if disc.tracks[0].is_audio else read_rom_tags(disc).get(_BANNER_TAG)
    if tag is None:
        return None
    header = read_bytes(disc, tag.sector, _HEADER.size).ljust(_HEADER.size, b"\0")
    pattern, height, width, depth = _HEADER.unpack(header)
    is_sane = 2 <= height <= _LONGEST_SIDE and 1 <= width <= _LONGEST_SIDE and depth in _DEPTHS
    if pattern != _PATTERN or not is_sane:
        return None
    size = _HEADER.size + math.ceil(height // 2 * 2 * width * depth / 8)
    return read_bytes(disc, tag.sector, size).ljust(size, b"\0")


def read_banner(disc: Disc) -> NDArray[np.uint8] | None:
    """The disc's banner as height x width x RGB, if it has one."""
    if (stored := stored_banner(disc)) is None:
        return None
    _, height, width, depth = _HEADER.unpack_from(stored)
    pairs = height // 2  # as in the frame buffer, two lines are interleaved pixel by pixel
    colours = _colours(stored[_HEADER.size :], depth)[: 2 * pairs * width]
    lines = colours.reshape(pairs, width, 2).transpose(0, 2, 1).reshape(2 * pairs, width, 1)
    channels = (lines >> _CHANNEL_SHIFTS & 0x1F).astype(np.uint8)
    return (channels << 3 | channels >> 2).astype(np.uint8)


def _colours(stored: bytes, depth: int) -> NDArray[np.uint16]:
    """There is no palette: the console stretches each value to 16 bits and shows it as RGB."""
    if depth == 16:
        return np.frombuffer(stored, ">u2").astype(np.uint16)
    largest = (1 << depth) - 1
    shifts = np.arange(8 - depth, -1, -depth)
    values = np.frombuffer(stored, np.uint8)[:, None] >> shifts & largest
    return np.asarray(values.ravel() * (_WHITE // largest), np.uint16)
