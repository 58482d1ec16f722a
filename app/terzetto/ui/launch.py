"""What the command line asks of the window."""

from dataclasses import dataclass, field
from pathlib import Path

from terzetto.storage.folders import Folders
from terzetto.storage.settings import Changes


@dataclass(frozen=True)
class Launch:
    folders: Folders
    disc: Path | None = None
    overrides: Changes = field(default_factory=dict)  # never written to the settings file
    full_screen: bool = False
    field_limit: int | None = None  # quit after this many, or at the first failure
