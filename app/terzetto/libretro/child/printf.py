"""A core logs through a function like printf, whose variable arguments ctypes cannot receive.

So the callback declares every register and stack slot that they may lie in, and the format says
which of those mean something.
"""

import ctypes
import platform
import re
import struct
import sys
from collections.abc import Sequence
from typing import Any

from terzetto.libretro.abi import text

WORDS, FLOAT_REGISTERS = 20, 8
_IS_APPLE_ARM = sys.platform == "darwin" and platform.machine() == "arm64"
UNUSED_WORDS = 6 if _IS_APPLE_ARM else 0  # there, all variable arguments go on the stack
FLOATS_ARE_WORDS = _IS_APPLE_ARM or sys.platform == "win32"

LogCallback = ctypes.CFUNCTYPE(
    None,
    ctypes.c_int,
    ctypes.c_char_p,
    *[ctypes.c_uint64] * WORDS,
    *[ctypes.c_double] * FLOAT_REGISTERS,
)

_CONVERSION = re.compile(r"%([-+ #0]*(?:\d+|\*)?)(?:\.(\*|\d*))?(hh|ll|I64|[hlzjt]|)(.)")
_BITS = {"hh": 8, "h": 16, "": 32, "l": 8 * ctypes.sizeof(ctypes.c_long)}


def expand(template: bytes, slots: Sequence[Any]) -> str:
    """Format a log line. `slots` are the callback's arguments after the format string."""
    words, floats = iter(slots[UNUSED_WORDS:WORDS]), iter(slots[WORDS:])

    def integer(bits: int, signed: bool) -> int:
        return int.from_bytes(next(words).to_bytes(8)[-bits // 8 :], signed=signed)

    def convert(match: re.Match[str]) -> str:
        width, precision, size, kind = match.groups()
        if kind == "%":
            return "%"
        if "*" in width:
            width = width.replace("*", str(integer(32, True)))
        limit = integer(32, True) if precision == "*" else int(precision or -1)
        form = f"%{width}.{limit}" if limit >= 0 else f"%{width}"
        if kind in "diuoxXc":
            return (form + kind) % integer(_BITS.get(size, 64), kind in "di")
        if kind in "eEfFgG":
            as_word = FLOATS_ARE_WORDS and struct.unpack(">d", next(words).to_bytes(8))
            return (form + kind) % (as_word or next(floats))
        if kind == "s" and not size:
            return (form + kind) % text(ctypes.c_char_p(next(words)).value)
        if kind == "p":
            return hex(next(words))
        raise ValueError(kind)  # past this point, the arguments' places are unknown

    try:
        return _CONVERSION.sub(convert, text(template))
    except (StopIteration, ValueError, OverflowError):
        return text(template)
