"""The control pad."""

from enum import IntFlag


class Button(IntFlag):
    """Held buttons. The values are their places in the pad's 16-bit report."""

    NONE = 0
    L = 1 << 2
    R = 1 << 3
    X = 1 << 4  # stop
    P = 1 << 5  # play and pause
    C = 1 << 6
    B = 1 << 7
    A = 1 << 8
    LEFT = 1 << 9
    RIGHT = 1 << 10
    UP = 1 << 11
    DOWN = 1 << 12
