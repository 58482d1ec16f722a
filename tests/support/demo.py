"""The demo disc, and how to find its ship in a picture."""

import numpy as np

from terzetto.assets import demo_disc

DEMO_DISC = demo_disc()

SHIP_COLOUR = (0, 224, 208)
"""The mainsail. It is the same on every line, and nothing else in the demo has this colour."""


def locate_ship(rgb):
    """The middle of the mainsail in a height x width x RGB(A) picture, as (x, y), or None.

    The ship moves only while a direction is held: two console pixels a field sideways and one up
    or down. It also leans and turns, which shifts the sail by about six.
    """
    rows, columns = np.nonzero((np.asarray(rgb)[..., :3] == SHIP_COLOUR).all(axis=-1))
    if not rows.size:
        return None
    return float(columns.mean()), float(rows.mean())
