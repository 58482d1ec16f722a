"""Declares the machine's state as C structures that read like annotated classes.

Every load gives an `int` and every store truncates, in CPython and in compiled code alike.
"""

import ctypes
import mmap
from typing import TYPE_CHECKING, Annotated, Any, Protocol, TypeVar, get_args

T = TypeVar("T")

CACHE_LINE = 64  # bytes

Flag = Annotated[bool, ctypes.c_bool]
U8 = Annotated[int, ctypes.c_uint8]
U16 = Annotated[int, ctypes.c_uint16]
U32 = Annotated[int, ctypes.c_uint32]
I32 = Annotated[int, ctypes.c_int32]
I64 = Annotated[int, ctypes.c_int64]

if TYPE_CHECKING:
    # The ctypes stubs would accept a misspelt field.
    class Struct: ...

    class Union: ...

else:
    Struct, Union = ctypes.Structure, ctypes.Union


class Array(Protocol[T]):
    """Compiled code clamps every index, so nothing that a disc does can reach outside."""

    def __getitem__(self, index: int, /) -> T: ...
    def __setitem__(self, index: int, value: T, /) -> None: ...


def _c_type(annotation: Any) -> Any:
    return getattr(annotation, "__metadata__", [annotation])[0]


def array(item: Any, length: int) -> Any:
    """The C type for `Annotated[Array[...], array(item, length)]`."""
    return _c_type(item) * length


def limit_of(layout: Any, name: str) -> int | None:
    """The N of a field that is declared as `Annotated[U8, N]`, where N is a power of two.

    Compiled code keeps such a field under N as it stores it, and so need not clamp it as an index.
    Python does not, so the field must be in no save state.
    """
    limits = get_args(layout.__annotations__[name])[2:]  # after the two types
    return limits[0] if limits else None


def state(cls: type[T]) -> type[T]:
    """Lay out a Struct or Union from its annotations."""
    layout: Any = cls
    layout._fields_ = [(name, _c_type(hint)) for name, hint in cls.__annotations__.items()]
    return cls


def aligned_state(cls: type[T]) -> type[T]:
    """Like `state`, but each large field starts a cache line, so that no vector straddles two."""
    fields: list[tuple[str, Any]] = []
    size = 0
    for name, hint in cls.__annotations__.items():
        c_type = _c_type(hint)
        is_large = ctypes.sizeof(c_type) >= CACHE_LINE
        if gap := -size % (CACHE_LINE if is_large else ctypes.alignment(c_type)):
            fields.append((f"_before_{name}", ctypes.c_uint8 * gap))
        fields.append((name, c_type))
        size += gap + ctypes.sizeof(c_type)
    layout: Any = cls
    layout._fields_ = fields
    return cls


def narrow(value: int) -> int:
    """The value, with a promise that it and all that is worked out from it fit in 32 signed bits.

    Compiled arithmetic on it is 32 bits wide, which doubles what a vector holds.
    """
    return value


def wide(value: int) -> int:
    """The value, with arithmetic 64 bits wide again after `narrow`."""
    return value


def raw_bytes(part: Any) -> memoryview:
    """A structure or array's own memory, for Python to copy in bulk."""
    return memoryview(part).cast("B")


def clear(part: Any) -> None:
    ctypes.memset(ctypes.addressof(part), 0, ctypes.sizeof(part))


def allocate(layout: type[T]) -> T:
    """A structure of zeros, whose pages take up memory only once they are used."""
    c_type: Any = layout
    made: T = c_type.from_buffer(mmap.mmap(-1, ctypes.sizeof(c_type), access=mmap.ACCESS_COPY))
    return made
