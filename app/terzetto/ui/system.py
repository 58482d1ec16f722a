"""Loading Qt, and saying why it could not start in words that say what to do."""

import builtins
import ctypes
import os
import sys
from importlib import import_module

from terzetto import advice
from terzetto.language import tr

# The system libraries that Qt's wheel links to, and the Debian packages that hold them.
GUI_LIBRARIES = {
    "libEGL.so.1": "libegl1",
    "libGL.so.1": "libgl1",
    "libX11.so.6": "libx11-6",
    "libdbus-1.so.3": "libdbus-1-3",
    "libfontconfig.so.1": "libfontconfig1",
    "libglib-2.0.so.0": "libglib2.0-0",
    "libxkbcommon.so.0": "libxkbcommon0",
}
X11_LIBRARIES = {
    "libX11-xcb.so.1": "libx11-xcb1",
    "libxcb-cursor.so.0": "libxcb-cursor0",
    "libxcb-icccm.so.4": "libxcb-icccm4",
    "libxcb-image.so.0": "libxcb-image0",
    "libxcb-keysyms.so.1": "libxcb-keysyms1",
    "libxcb-randr.so.0": "libxcb-randr0",
    "libxcb-render-util.so.0": "libxcb-render-util0",
    "libxcb-render.so.0": "libxcb-render0",
    "libxcb-shape.so.0": "libxcb-shape0",
    "libxcb-shm.so.0": "libxcb-shm0",
    "libxcb-sync.so.1": "libxcb-sync1",
    "libxcb-util.so.1": "libxcb-util1",
    "libxcb-xfixes.so.0": "libxcb-xfixes0",
    "libxcb-xkb.so.1": "libxcb-xkb1",
    "libxkbcommon-x11.so.0": "libxkbcommon-x11-0",
}
WAYLAND_LIBRARIES = {
    "libwayland-client.so.0": "libwayland-client0",
    "libwayland-cursor.so.0": "libwayland-cursor0",
}
DISPLAY_LIBRARIES = {"WAYLAND_DISPLAY": WAYLAND_LIBRARIES, "DISPLAY": X11_LIBRARIES}


def load_qt() -> None:
    """Import PySide, and remove the hook that it puts on every later import.

    The hook serves `from __feature__ import ...`, which we do not use. It reads each module's
    source and keeps it, which for the whole app is about 10 MB.
    """
    import_module("PySide6.QtCore")
    builtins.__import__ = getattr(builtins, "__orig_import__", builtins.__import__)


def why_qt_failed(qt_message: str) -> str:
    """The cause in one sentence. Qt's own message, `qt_message`, is used if no other is found."""
    if sys.platform == "linux":
        displays = displays_named()
        if missing := missing_libraries(displays):
            if advice.system() == "debian":
                packages = " ".join(missing.values())
                return tr(
                    "The window needs system libraries that are missing; install them with: sudo "
                    "apt install {packages}",
                    packages=packages,
                )
            return tr(
                "The window needs system libraries that are missing; install your distribution's "
                "packages of {choices}.",
                choices=", ".join(missing),
            )
        if not displays:
            return tr("There is no display to open a window on; 'terzetto run' plays without one.")
        named = ", ".join(f"{name}={os.environ[name]}" for name in displays)
        return tr(
            "No window could be opened on {named}: {qt_message}.",
            named=named,
            qt_message=qt_message,
        )
    return tr("No window could be opened: {qt_message}.", qt_message=qt_message)


def displays_named() -> list[str]:
    return [name for name in DISPLAY_LIBRARIES if os.environ.get(name)]


def missing_libraries(displays: list[str], *also: dict[str, str]) -> dict[str, str]:
    """The libraries that do not load, each with its Debian package."""
    needed = [GUI_LIBRARIES, *(DISPLAY_LIBRARIES[name] for name in displays), *also]
    return {name: group[name] for group in needed for name in group if not _loads(name)}


def _loads(library: str) -> bool:
    try:
        ctypes.CDLL(library)
    except OSError:
        return False
    return True
