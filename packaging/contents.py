"""What goes into a bundle, and what stays out."""

import os
import shutil
import subprocess
import sys
from fnmatch import fnmatch
from importlib import metadata
from pathlib import Path

from PIL import ImageFont
from PySide6.QtCore import QSize
from PySide6.QtGui import QImageReader

import terzetto
from terzetto.assets import ICON_FILE
from terzetto.language.choice import CARRIED_FONT, TRANSLATED

Entry = tuple[str, str, str]  # PyInstaller's: place in the bundle, source, kind

PACKAGE = Path(terzetto.__file__).parent

UNUSED_MODULES = (
    *("numba", *(f"terzetto.console.compiler.{m}" for m in ("worker", "lowering", "assembler"))),
    *("setuptools", "pip", "tkinter", "readline", "curses", "pydoc", "unittest", "numpy.testing"),
    *("PIL._avif", "PIL._imagingcms", "PIL._imagingtk", "PIL.ImageQt"),
    *("yaml.cyaml", "babel", "terzetto.language.extraction"),
)
UNUSED_FILES = (
    "*.po",
    "*/plugins/egldeviceintegrations/*",
    "*/plugins/generic/*",
    *(f"*/plugins/platforms/*q{name}*" for name in ("eglfs", "linuxfb", "minimal", "vk", "vnc")),
    *(f"*/plugins/imageformats/*q{name}*" for name in ("icns", "pdf", "tga", "tiff", "wbmp")),
    "*qgtk3*",  # it would load all of GTK; the desktop's portal gives native dialogs
    "*qtvirtualkeyboard*",
    *(f"*Qt6{name}*" for name in ("Egl", "Pdf", "Qml", "Quick", "VirtualKeyboard")),
    "*.dist-info/direct_url.json",  # the builder's own path
    *("ucrtbase.dll", "api-ms-win-*.dll"),  # Windows 10 has them, and ignores other copies
)

# A library in the bundle hides the system's copy from the system's drivers too, and a newer Mesa
# will not load with an older libstdc++. So from Linux we take only what a desktop may lack.
SYSTEM_FOLDERS = ("/lib", "/usr/lib")
CARRIED_LIBRARIES = (
    *("libpython*", "libbz2.*", "libffi.*", "libsqlite3.*", "libxkbcommon*"),
    *(f"libxcb-{name}.*" for name in ("cursor", "icccm", "image", "keysyms", "randr", "render")),
    *(f"libxcb-{name}.*" for name in ("render-util", "shape", "shm", "sync", "util", "xfixes")),
    "libxcb-xkb.*",
)
WITH_DEBUG_SYMBOLS = (
    "libpython*",
    "*lib-dynload/*",
    "*/libllvmlite.so",
    "av/*",
    "rars/*",
    "anycrc/*",
)


def modules() -> list[str]:
    """All of ours, as many are imported by name."""
    paths = (path.relative_to(PACKAGE.parent).with_suffix("") for path in PACKAGE.rglob("*.py"))
    names = (".".join(path.parts).removesuffix(".__init__") for path in paths)
    return sorted(name for name in names if name not in UNUSED_MODULES)


def _files_of(distribution: str, *patterns: str) -> list[tuple[str, str]]:
    files = metadata.files(distribution) or ()
    chosen = (file for file in files if any(fnmatch(str(file), each) for each in patterns))
    return [(str(file.locate()), str(file.parent)) for file in chosen]


def loaded_by_path() -> list[tuple[str, str]]:
    """Libraries that are opened through ctypes, where PyInstaller cannot see them."""
    sdl = ("*/libSDL2-2.0.so", "*/SDL2.dll", "*/SDL2.framework/Versions/A/SDL2")
    return [*_files_of("pysdl2-dll", *sdl), *_files_of("glfw", "*.so", "*.dll", "*.dylib")]


def carried_font() -> list[tuple[str, str]]:
    """A font for Chinese, Japanese and Korean, which Windows and macOS have and Linux may lack."""
    if sys.platform != "linux":
        return []
    source = ImageFont.truetype(CARRIED_FONT.name).path  # Pillow searches the system's folders
    return [(str(source), str(CARRIED_FONT.parent.relative_to(PACKAGE.parent)))]


def is_from_system(source: str) -> bool:
    if sys.platform == "win32":  # under Wine, these are Wine's
        return Path(source).is_relative_to(os.environ["SYSTEMROOT"])
    is_python = "lib-dynload" in source or "site-packages" in source
    return sys.platform == "linux" and source.startswith(SYSTEM_FOLDERS) and not is_python


def _matches(place: str, patterns: tuple[str, ...]) -> bool:
    return any(fnmatch(place, pattern) for pattern in patterns)


def _is_unused_translation(place: str) -> bool:
    used = tuple(f"*qtbase_{language}.qm" for language in TRANSLATED)
    return fnmatch(place, "*/translations/*") and not _matches(place, used)


def wanted(entries: list[Entry]) -> list[Entry]:
    return [
        (place, source, kind)
        for place, source, kind in entries
        if not (_matches(place, UNUSED_FILES) or _is_unused_translation(place))
        and (not is_from_system(source) or _matches(place, CARRIED_LIBRARIES))
    ]


def stripped(entries: list[Entry], folder: Path) -> list[Entry]:
    """Not every library: `strip` breaks some of those that wheels' tools have rewritten."""
    shutil.rmtree(folder, ignore_errors=True)
    result = []
    for place, source, kind in entries:
        if sys.platform == "linux" and _matches(place, WITH_DEBUG_SYMBOLS):
            (copy := folder / place).parent.mkdir(parents=True, exist_ok=True)
            subprocess.run(["strip", "--strip-unneeded", "-o", copy, source], check=True)
            source = str(copy)
        result.append((place, source, kind))
    return result


def icon(folder: Path) -> str:
    """A picture from which PyInstaller makes the icon that Windows or macOS wants."""
    reader, path = QImageReader(ICON_FILE), str(folder / "icon.png")
    reader.setScaledSize(QSize(1024, 1024))
    if not reader.read().save(path):
        sys.exit(f"The icon could not be drawn: {reader.errorString()}.")
    return path
