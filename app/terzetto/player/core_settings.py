"""What a player can choose about libretro cores."""

from dataclasses import dataclass, field
from pathlib import Path
from typing import Annotated

from terzetto.libretro.model import WIDE_PAL_OPTIONS
from terzetto.storage.files import typed_path
from terzetto.storage.settings.schema import About, Text

LATER = "Takes effect when a disc is next opened."


@dataclass(frozen=True)
class CoreChoices:
    library: Annotated[
        str,
        About(
            "Play on",
            f"A game that fails on our console may play on Opera, with the same saves. {LATER}",
        ),
    ] = ""  # our own console
    system_folder: Annotated[
        str,
        About("BIOS folder", "If left empty, RetroArch's is used.", text=Text.FOLDER),
    ] = ""
    wide_pal: Annotated[
        bool,
        About("Wide PAL", f"Opera must be told of a PAL game that is 384 pixels wide. {LATER}"),
    ] = False
    options: Annotated[
        dict[str, str],
        About("Options", "Some take effect only when a disc is next opened.", heading="This core"),
    ] = field(default_factory=dict)  # of all cores together: each has a prefix for its keys

    @property
    def all_options(self) -> dict[str, str]:
        return (WIDE_PAL_OPTIONS if self.wide_pal else {}) | self.options

    @property
    def path(self) -> Path | None:
        return typed_path(self.library) if self.library else None

    @property
    def system_path(self) -> Path | None:
        return typed_path(self.system_folder) if self.system_folder else None
