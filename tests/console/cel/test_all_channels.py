import random

import pytest

from terzetto.console.cel.all_channels import process_channels
from terzetto.console.cel.flags import USE_AV, XOR
from terzetto.console.cel.pixel_processor import process_channel


def as_int(channels):
    return int.from_bytes(bytes(channels))


@pytest.mark.parametrize("flags", [0, USE_AV, XOR, USE_AV | XOR])
def test_three_channels_at_once_equal_each_alone_in_every_mode(flags):
    rng = random.Random(flags)
    levels = [0, 31] * 8 + list(range(32))  # the extremes are the likeliest to overflow
    for mode in range(1 << 16):
        texel, buffer = rng.choices(levels, k=3), rng.choices(levels, k=3)
        amv = rng.choices(range(8), k=3)
        inputs = zip(texel, amv, buffer, strict=True)
        expected = as_int(process_channel(mode, flags, *channel, 0) for channel in inputs)
        decoded = as_int(amv) << 5 | as_int(texel)
        assert process_channels(mode, flags, decoded, as_int(buffer)) == expected, hex(mode)
