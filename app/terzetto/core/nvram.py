"""The save memory's file system, which a console's ROM would format."""

import struct

NVRAM_SIZE = 32_768
LABEL_SIZE, HEADER_SIZE = 132, 20
ANCHOR_BLOCK, FREE_BLOCK = 0x855A_02B6, 0x7AA5_65BD

_LABEL = struct.Struct(">7sx32s32s8i28x")
_BLOCK = struct.Struct(">5I")  # kind, next, previous, size with header, header size


def blank_nvram() -> bytes:
    """A label, then a ring of two blocks: the anchor and all the free space."""
    anchor, free = LABEL_SIZE, LABEL_SIZE + HEADER_SIZE
    label = _LABEL.pack(b"\x01ZZZZZ\x02", b"", b"nvram", -1, 1, NVRAM_SIZE, -2, 0, 1, 0, anchor)
    blocks = _BLOCK.pack(ANCHOR_BLOCK, free, free, HEADER_SIZE, HEADER_SIZE)
    blocks += _BLOCK.pack(FREE_BLOCK, anchor, anchor, NVRAM_SIZE - free, HEADER_SIZE)
    return (label + blocks).ljust(NVRAM_SIZE, b"\0")
