"""What the controls and their bindings are called on the screen."""

from collections.abc import Iterable
from functools import partial

from PySide6.QtCore import QCoreApplication

from terzetto.controls.inputs import Chord
from terzetto.controls.settings import Control

tr = partial(QCoreApplication.translate, "Controls")

Titles = tuple[str, ...]  # of the menus that lead to a command, then its own


def control_titles() -> dict[Control, str]:
    return {
        Control.UP: tr("Up"),
        Control.DOWN: tr("Down"),
        Control.LEFT: tr("Left"),
        Control.RIGHT: tr("Right"),
        Control.A: tr("A"),
        Control.B: tr("B"),
        Control.C: tr("C"),
        Control.L: tr("L"),
        Control.R: tr("R"),
        Control.P: tr("P (play)"),
        Control.X: tr("X (stop)"),
        Control.STICK_UP: tr("Stick up"),
        Control.STICK_DOWN: tr("Stick down"),
        Control.STICK_LEFT: tr("Stick left"),
        Control.STICK_RIGHT: tr("Stick right"),
        Control.THROTTLE_UP: tr("Throttle up"),
        Control.THROTTLE_DOWN: tr("Throttle down"),
        Control.FIRE: tr("Fire"),
    }


def describe(chords: Iterable[Chord]) -> str:
    return ", ".join("+".join(map(tr, chord)) for chord in chords)
