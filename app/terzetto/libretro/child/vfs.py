"""libretro's virtual file system: real files, and some that exist only here."""

import ctypes
import io
import os
from collections.abc import Callable
from ctypes import CFUNCTYPE, c_char_p, c_int, c_int64, c_uint, c_uint64, c_void_p
from itertools import count
from pathlib import Path
from typing import Any

from terzetto.errors import TerzettoError
from terzetto.libretro.child.library import memory_at

VFS_VERSION = 2  # the third adds directories
READ, WRITE, KEEP_CONTENTS = 1, 2, 4
_MODES = {
    READ: "rb",
    WRITE: "wb",
    READ | WRITE: "w+b",
    WRITE | KEEP_CONTENTS: "r+b",
    READ | WRITE | KEEP_CONTENTS: "r+b",
}
FAILED = -1

VirtualFiles = dict[Path, Callable[[], io.RawIOBase]]


class FileSystem:
    def __init__(self) -> None:
        self.virtual: VirtualFiles = {}
        self.is_used = False
        self.fault: TerzettoError | None = None  # why a virtual file could not be read
        self._files: dict[int, Any] = {}
        self._names: dict[int, ctypes.Array[ctypes.c_char]] = {}
        self._handles = count(1)
        # In the order of retro_vfs_interface.
        self._functions = [
            self._export(self._name, None, c_void_p, c_void_p),
            self._export(self._open, None, c_void_p, c_char_p, c_uint, c_uint),
            self._export(self._close, FAILED, c_int, c_void_p),
            self._export(self._size, FAILED, c_int64, c_void_p),
            self._export(lambda file: self._files[file].tell(), FAILED, c_int64, c_void_p),
            self._export(self._seek, FAILED, c_int64, c_void_p, c_int64, c_int),
            self._export(self._read, FAILED, c_int64, c_void_p, c_void_p, c_uint64),
            self._export(self._write, FAILED, c_int64, c_void_p, c_void_p, c_uint64),
            self._export(lambda file: self._files[file].flush(), FAILED, c_int, c_void_p),
            self._export(os.remove, FAILED, c_int, c_char_p),
            self._export(os.replace, FAILED, c_int, c_char_p, c_char_p),
            self._export(self._truncate, FAILED, c_int64, c_void_p, c_int64),
        ]
        addresses = [ctypes.cast(function, c_void_p) for function in self._functions]
        self._interface = (c_void_p * len(addresses))(*addresses)

    def hand_over(self) -> int:
        """The address of the interface, for a core that has asked for it."""
        self.is_used = True
        return ctypes.addressof(self._interface)

    def _export(self, function: Callable[..., Any], failure: int | None, *signature: Any) -> Any:
        def guarded(*arguments: object) -> int | None:
            try:
                return int(function(*arguments) or 0)
            except TerzettoError as error:
                self.fault = error
            except (OSError, KeyError, ValueError, TypeError):
                pass  # the core is told, and may well have expected it
            return failure

        return CFUNCTYPE(*signature)(guarded)

    def _open(self, name: bytes, mode: int, _hints: int) -> int:
        path = Path(os.fsdecode(name))
        opener = self.virtual.get(path) if mode == READ else None
        handle = next(self._handles)
        self._files[handle] = opener() if opener else path.open(_MODES[mode])
        self._names[handle] = ctypes.create_string_buffer(name)
        return handle

    def _close(self, file: int) -> None:
        del self._names[file]
        self._files.pop(file).close()

    def _name(self, file: int) -> int:
        return ctypes.addressof(self._names[file])

    def _size(self, file: int) -> int:
        stream = self._files[file]
        position, size = stream.tell(), stream.seek(0, os.SEEK_END)
        stream.seek(position)
        return int(size)

    def _seek(self, file: int, offset: int, whence: int) -> None:
        """Seek. The core gets 0, as in RetroArch: cores rely on that, despite libretro.h."""
        self._files[file].seek(offset, whence)

    def _read(self, file: int, address: int, size: int) -> int:
        return int(self._files[file].readinto(memory_at(address, size)))

    def _write(self, file: int, address: int, size: int) -> int:
        return int(self._files[file].write(memory_at(address, size)))

    def _truncate(self, file: int, size: int) -> None:
        self._files[file].truncate(size)
