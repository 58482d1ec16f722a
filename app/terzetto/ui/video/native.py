"""The window system's own handles for a QWindow, which Vulkan makes its surface from."""

import ctypes
import os
import sys
from typing import Any

from PySide6.QtGui import QGuiApplication, QWindow

from terzetto.video.native_window import METAL, WAYLAND, WIN32, XCB, NativeWindow

if sys.platform == "darwin":
    # Qt would wrap the view's CAMetalLayer in a layer that MoltenVK cannot use, and hold presents
    # back for its own transactions. It must see these before the QApplication is made.
    os.environ.setdefault("QT_MAC_NO_CONTAINER_LAYER", "1")
    os.environ.setdefault("QT_MTL_NO_TRANSACTION", "1")


def native_window(window: QWindow) -> NativeWindow | None:
    """The window's handles, or None where Vulkan cannot draw. Wayland's change at each showing."""
    application = QGuiApplication.instance()
    assert isinstance(application, QGuiApplication)
    handle = int(window.winId())
    native: Any = application.nativeInterface()
    match application.platformName().partition("-")[0]:
        case "xcb":
            return NativeWindow(XCB, (native.connection(), handle))
        case "wayland":
            return NativeWindow(WAYLAND, (native.display(), handle))
        case "windows":
            return NativeWindow(WIN32, (_program_module(), handle))
        case "cocoa":
            return NativeWindow(METAL, (_layer_of(handle),))
    return None


def _program_module() -> int:
    get_module_handle = ctypes.CDLL("kernel32").GetModuleHandleW
    get_module_handle.restype = ctypes.c_void_p
    return int(get_module_handle(None))


def _layer_of(view: int) -> int:
    """[view layer], in Objective-C."""
    runtime = ctypes.CDLL("/usr/lib/libobjc.A.dylib")
    runtime.sel_registerName.restype = runtime.objc_msgSend.restype = ctypes.c_void_p
    runtime.objc_msgSend.argtypes = [ctypes.c_void_p, ctypes.c_void_p]
    return int(runtime.objc_msgSend(view, runtime.sel_registerName(b"layer")))
