"""A unit's compiled code, which runs at any address once its table has been filled in."""

import json
import struct
from dataclasses import dataclass

ADDRESS = struct.Struct("Q")
ALIGNMENT = 64  # bytes, which the widest vector constant needs


@dataclass(frozen=True)
class Code:
    """The text starts with a table, which has room for the address of each of `calls`."""

    object_file: bytes  # ELF, so that a disassembler can read it
    text_start: int  # in the object file
    text_size: int
    entry: int  # where in the text the unit's function starts
    calls: list[str]  # other units, and the C library's functions

    @property
    def text(self) -> bytes:
        return self.object_file[self.text_start :][: self.text_size]

    def pack(self) -> bytes:
        """The object file, and after it the other fields as a line of JSON."""
        rest = self.text_start, self.text_size, self.entry, self.calls
        return b"\n".join([self.object_file, json.dumps(rest).encode()])

    @classmethod
    def unpack(cls, packed: bytes) -> "Code":
        object_file, _, rest = packed.rpartition(b"\n")
        return cls(object_file, *json.loads(rest))
