"""Cheats: values that are written to memory before every field."""

import re
from functools import lru_cache
from typing import TYPE_CHECKING, NamedTuple, Self

from terzetto.errors import TerzettoError
from terzetto.language import tr
from terzetto.names import printable

if TYPE_CHECKING:
    from terzetto.core.interface import Core
    from terzetto.core.ram import Writes

MOST_CHEATS = 1000
SIZES = (1, 2, 4)
_HEX = r"\s*(?:0x|\$)?([0-9a-f]{1,8})\s*"
_FORM = re.compile(f"{_HEX}={_HEX}", re.IGNORECASE)


class Cheat(NamedTuple):
    address: int
    value: bytes  # in the order in which they lie in memory

    @classmethod
    def parse(cls, text: str) -> Self:
        """
        >>> print(Cheat.parse(" 0x1f00a2 = 03e7"))
        001F00A2=03E7
        """
        match = _FORM.fullmatch(text)
        if not match or len(match[2]) / 2 not in SIZES:
            raise TerzettoError(
                tr(
                    "'{text}' is not a cheat: write ADDRESS=VALUE in hexadecimal, with 2, 4 or 8 "
                    "digits in the value, as in 0007A3F0=63.",
                    text=printable(text[:40]),
                )
            )
        return cls(int(match[1], 16), bytes.fromhex(match[2]))

    def __str__(self) -> str:
        return f"{self.address:08X}={self.value.hex().upper()}"

    def fits(self, memory_size: int) -> bool:
        return self.address + len(self.value) <= memory_size

    def check(self, memory_size: int) -> None:
        if memory_size == 0:
            raise TerzettoError(tr("This core does not show its memory, so it takes no cheats."))
        if not self.fits(memory_size):
            raise TerzettoError(
                tr(
                    "The cheat {cheat} lies outside the memory, which ends at {last}.",
                    cheat=str(self),
                    last=format(memory_size - 1, "08X"),
                )
            )


Cheats = tuple[Cheat, ...]


def apply_cheats(core: "Core", cheats: Cheats) -> None:
    if cheats:
        core.write_all(_writes(cheats))


@lru_cache(maxsize=4)
def _writes(cheats: Cheats) -> "Writes":
    """Where cheats overlap, the later one wins."""
    from terzetto.core.ram import Writes  # loads numpy, which parsing a cheat does not need

    return Writes.of({at: byte for start, value in cheats for at, byte in enumerate(value, start)})
