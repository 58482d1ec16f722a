"""Memory for machine code. It is never writable and executable at once, and is never freed."""

import ctypes
import mmap
import sys
from ctypes import c_int, c_size_t, c_uint32, c_void_p

if sys.platform == "win32":
    from terzetto.win32 import function

    RESERVE_AND_COMMIT, READ_WRITE, READ_EXECUTE = 0x3000, 0x04, 0x20
    THIS_PROCESS = -1

    _allocate = function("kernel32", "VirtualAlloc", c_void_p, c_void_p, c_size_t, *[c_uint32] * 2)
    _protect = function("kernel32", "VirtualProtect", c_int, c_void_p, c_size_t, c_uint32, c_void_p)
    _flush = function("kernel32", "FlushInstructionCache", c_int, c_void_p, c_void_p, c_size_t)

    def allocate(size: int) -> int:
        """The address of writable memory that starts a page."""
        if not (address := _allocate(None, size, RESERVE_AND_COMMIT, READ_WRITE)):
            raise MemoryError
        return int(address)

    def make_executable(address: int, size: int) -> bool:
        is_done = _protect(address, size, READ_EXECUTE, ctypes.byref(c_uint32()))
        return bool(is_done and _flush(THIS_PROCESS, address, size))

else:
    _mappings: list[mmap.mmap] = []

    def allocate(size: int) -> int:
        """The address of writable memory that starts a page."""
        _mappings.append(mmap.mmap(-1, size, access=mmap.ACCESS_COPY))
        return ctypes.addressof(ctypes.c_char.from_buffer(_mappings[-1]))

    def make_executable(address: int, size: int) -> bool:
        library, pages = ctypes.CDLL(None), (c_void_p(address), c_size_t(size))
        if library.mprotect(*pages, c_int(mmap.PROT_READ | mmap.PROT_EXEC)):
            return False
        if sys.platform == "darwin":  # Linux does this when a page first becomes executable
            library.sys_icache_invalidate(*pages)
        return True
