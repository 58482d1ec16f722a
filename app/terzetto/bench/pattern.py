"""The probes' moving pattern, as a game that costs nothing to run."""

from collections.abc import Iterator
from itertools import cycle

import numpy as np
from numpy.typing import NDArray

from terzetto.core import Field
from terzetto.video.probe import pattern

FIELD_RATE = 60
PERIOD = 32  # frames, after which the pattern repeats


def endless_fields(sound: NDArray[np.int16]) -> Iterator[Field]:
    return cycle([Field(pattern.frame(number), sound) for number in range(PERIOD)])
