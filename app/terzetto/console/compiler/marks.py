"""Decorators for the three kinds of compiled function: routine, inline and unit.

Compiled code handles only ints, bools, tuples of them and `layout` structures. It cannot allocate
or raise. Products wrap at 64 bits, and a shift count must stay under 64.
"""

import os
from collections.abc import Callable
from dataclasses import dataclass
from functools import wraps
from typing import Any, TypeVar, cast

F = TypeVar("F", bound=Callable[..., Any])

# Runs the chips as plain Python: about a thousand times slower, but open to pdb and coverage.
INTERPRETED = os.environ.get("NUMBA_DISABLE_JIT") == "1"


@dataclass
class Unit:
    """A function with object code of its own. It takes the machine, then ints."""

    function: Callable[..., Any]
    stand_in: Callable[..., Any]
    native: Callable[..., Any] | None = None

    @property
    def symbol(self) -> str:
        return f"{self.function.__module__}.{self.function.__name__}"

    @property
    def parameters(self) -> list[Any]:
        return [hint for name, hint in self.function.__annotations__.items() if name != "return"]

    @property
    def returns_int(self) -> bool:
        return self.function.__annotations__["return"] is int


UNITS: list[Unit] = []
ROUTINES: list[Callable[..., Any]] = []
INLINED: list[Callable[..., Any]] = []


def routine(function: F) -> F:
    """Compile into each unit that calls it."""
    ROUTINES.append(function)
    return function


def inline(function: F) -> F:
    """Compile into each place that calls it, where constant arguments specialise it."""
    INLINED.append(function)
    return routine(function)


def unit(function: F) -> F:
    """Compile and cache separately. After `prepare`, Python calls it without holding the GIL."""
    if INTERPRETED:
        return function

    @wraps(function)
    def stand_in(*arguments: Any) -> Any:
        assert entry.native, "call compiler.prepare() first"
        return entry.native(*arguments)

    entry = Unit(function, stand_in)
    UNITS.append(entry)
    return cast(F, stand_in)
