"""The pixel processor's arithmetic on red, green and blue at once, each in a byte of one int.

It equals `pixel_processor.process_channel` step by step. No value outgrows its byte, and none is
negative, so the channels never disturb each other.
"""

from terzetto.console.cel.flags import XOR
from terzetto.console.cel.pixel_processor import (
    BRIGHTEST,
    BY_AMV,
    BY_CONSTANT,
    EXTEND_SIGN,
    FIRST_IS_BUFFER,
    SUBTRACT,
    WRAP,
    controls_of,
    pick,
    texel_divides,
)
from terzetto.console.compiler.marks import inline

EACH = 0x01_0101  # times a value, puts it in every channel
LEVELS = BRIGHTEST * EACH


@inline
def _where(bits: int) -> int:
    """All ones in each byte whose lowest bit is set."""
    return ((bits & EACH) << 8) - (bits & EACH)


@inline
def _shifted(values: int, shift: int) -> int:
    return values >> shift & (0xFF >> shift) * EACH


@inline
def _shifted_where(values: int, shift: int, bits: int) -> int:
    return values ^ ((values ^ _shifted(values, shift)) & _where(bits))


@inline
def _product(mode: int, texel: int, source: int) -> int:
    chosen = mode >> 13 & 3
    if chosen == BY_CONSTANT:
        return source * ((mode >> 10 & 7) + 1)
    multipliers = texel >> (5 if chosen == BY_AMV else 2)
    ones, twos, fours = _where(multipliers), _where(multipliers >> 1), _where(multipliers >> 2)
    return source + (source & ones) + 2 * (source & twos) + 4 * (source & fours)


@inline
def _first_term(mode: int, controls: int, texel: int, source: int) -> int:
    product = _product(mode, texel, source)
    if not texel_divides(mode, controls):
        return _shifted(product, (((mode >> 8) - 1) & 3) + 1)
    shifts = (texel & LEVELS) + 3 * EACH
    return _shifted_where(_shifted_where(_shifted(product, 1), 1, shifts), 2, shifts >> 1)


@inline
def _second_term(mode: int, controls: int, texel: int, buffer: int) -> int:
    values, divider = pick(mode >> 6, 0, (mode >> 1 & 31) * EACH, buffer, texel), controls >> 3
    return _shifted(values & values >> 1, 1) if divider == 3 else _shifted(values, divider)


@inline
def process_channels(mode: int, flags: int, texel: int, buffer: int) -> int:
    """Each byte of `texel` has the AMV above the level, as in a decoded texel.

    >>> hex(process_channels(0x1F80, 0, texel=0x14_0A03, buffer=0x08_1E10))  # the sum, clamped
    '0x1c1f13'
    """
    controls, levels = controls_of(mode, flags), texel & LEVELS
    a = _first_term(mode, controls, texel, buffer if mode & FIRST_IS_BUFFER else levels)
    b = _second_term(mode, controls, levels, buffer)
    subtracts = (controls & SUBTRACT) * EACH
    b ^= LEVELS if subtracts else a & LEVELS if flags & XOR else 0
    is_negative = b >> 4 & EACH if controls & EXTEND_SIGN else subtracts
    zero = 32 * EACH if controls else 0  # what a result of 0 comes out as
    total = (0 if flags & XOR else a) + b + subtracts + (zero << (mode & 1)) - 32 * is_negative
    result = _shifted(total, mode & 1)
    if controls & WRAP:
        return result & LEVELS
    too_bright = (result + (96 * EACH - zero)) >> 7
    kept = _where(result >> 5 | too_bright) if controls else LEVELS
    return (result | _where(too_bright)) & kept & LEVELS
