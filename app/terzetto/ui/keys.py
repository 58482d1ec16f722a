"""Converts between Qt's key codes and the key names that the settings use."""

import sys

from PySide6.QtCore import QKeyCombination, Qt
from PySide6.QtGui import QKeyEvent, QKeySequence

from terzetto.controls.inputs import KEYS, KEYS_BY_SCAN_CODE, Chord, key_name

SCAN_CODE_OFFSET = 8 if sys.platform == "linux" else 0  # macOS gives Qt no scan codes at all
SPELLED_OTHERWISE = {
    "Ctrl": "Control",
    "Enter": "Return",
    "Left Bracket": "BracketLeft",
    "Right Bracket": "BracketRight",
    "Grave Accent": "QuoteLeft",
}
QT_KEYS = {
    name: Qt.Key[f"Key_{SPELLED_OTHERWISE.get(name, name.replace(' ', ''))}"]
    for name in KEYS
    if not name.startswith("Keypad")
}
NAMES: dict[int, str] = {key: name for name, key in QT_KEYS.items()}
NAMES |= {Qt.Key.Key_Enter: "Enter", Qt.Key.Key_Backtab: "Tab"}
MODIFIERS = {
    "Meta": Qt.KeyboardModifier.MetaModifier,
    "Ctrl": Qt.KeyboardModifier.ControlModifier,
    "Alt": Qt.KeyboardModifier.AltModifier,
    "Shift": Qt.KeyboardModifier.ShiftModifier,
}


def name_of(event: QKeyEvent) -> str | None:
    named = NAMES.get(event.key())
    place = KEYS_BY_SCAN_CODE.get(event.nativeScanCode() - SCAN_CODE_OFFSET)
    return key_name(named or "", place or named)


def modifiers_in(flags: Qt.KeyboardModifier) -> list[str]:
    return [name for name, flag in MODIFIERS.items() if flags & flag]


def as_shortcut(chord: Chord) -> QKeySequence | None:
    """The chord as a Qt shortcut, or None if Qt has none. The router still detects such chords."""
    *held, key = chord
    if key not in QT_KEYS or key in MODIFIERS:
        return None
    flags = Qt.KeyboardModifier.NoModifier
    for name in held:
        flags |= MODIFIERS[name]
    return QKeySequence(QKeyCombination(flags, QT_KEYS[key]))
