"""Puts the units' code into this process, and tells each unit where those that it calls are."""

import ctypes
import sys
import threading
from collections.abc import Callable
from contextlib import closing
from itertools import accumulate
from typing import Any

from terzetto.console.compiler import cache, executable
from terzetto.console.compiler.code import ADDRESS, ALIGNMENT, Code
from terzetto.console.compiler.marks import UNITS, Unit
from terzetto.console.compiler.pool import compile_units
from terzetto.errors import TerzettoError
from terzetto.language import tr

Progress = Callable[[int, int], object]

_lock = threading.Lock()


def prepare(progress: Progress = lambda done, total: None) -> None:
    """Make the console ready to run, compiling whatever the cache lacks.

    `progress(done, total)` is called often while compiling, else never. It may raise to cancel.
    """
    with _lock:
        if any(unit.native is None for unit in UNITS):
            _link(object_code(progress))


def object_code(progress: Progress) -> list[tuple[Unit, bytes]]:
    cached = [(unit, cache.load(unit)) for unit in list(UNITS)]  # an import may be adding more
    objects = [(unit, code) for unit, code in cached if code]
    if missing := [unit for unit, code in cached if not code]:
        with closing(compile_units(missing)) as results:
            for compiled in results:
                if compiled:
                    cache.store(*compiled)
                    objects.append(compiled)
                progress(len(objects), len(cached))
    return objects


def _link(objects: list[tuple[Unit, bytes]]) -> None:
    codes = {unit.symbol: Code.unpack(packed) for unit, packed in objects}
    sizes = [code.text_size + -code.text_size % ALIGNMENT for code in codes.values()]
    memory = executable.allocate(sum(sizes))
    starts = dict(zip(codes, accumulate(sizes, initial=memory), strict=False))
    addresses = _library() | {name: starts[name] + code.entry for name, code in codes.items()}
    for name, code in codes.items():
        table = b"".join(ADDRESS.pack(addresses[called]) for called in code.calls)
        ctypes.memmove(starts[name], table + code.text[len(table) :], code.text_size)
    if not executable.make_executable(memory, sum(sizes)):
        raise TerzettoError(tr("The system does not let Terzetto run the console's code."))
    for unit, _ in objects:
        unit.native = _prototype(unit)(addresses[unit.symbol])


def _library() -> dict[str, int]:
    """The address of each function that LLVM may call of its own accord."""
    found: dict[str, Any] = {"memset": ctypes.memset}
    found["memcpy"] = found["memmove"] = ctypes.memmove
    if sys.platform == "win32":
        found["__chkstk"] = ctypes.CDLL("ntdll")["__chkstk"]  # grows the stack for a large frame
    return {name: ctypes.cast(each, ctypes.c_void_p).value or 0 for name, each in found.items()}


def _prototype(unit: Unit) -> Any:
    parameters = [ctypes.c_int64 if p is int else ctypes.POINTER(p) for p in unit.parameters]
    return ctypes.CFUNCTYPE(ctypes.c_int64 if unit.returns_int else None, *parameters)
