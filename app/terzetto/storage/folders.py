"""Where things are kept."""

from dataclasses import dataclass
from pathlib import Path
from typing import Self

from platformdirs import PlatformDirs

from terzetto.storage.files import real_path, remove_drafts, typed_path

PLATFORM = PlatformDirs("terzetto", appauthor=False)


@dataclass(frozen=True)
class Folders:
    config: Path
    data: Path

    @classmethod
    def locate(cls, data_dir: Path | None) -> Self:
        """Everything in `data_dir`, or without one in the platform's usual places."""
        if data_dir is None:
            return cls(PLATFORM.user_config_path, PLATFORM.user_data_path)
        folder = real_path(typed_path(data_dir))
        return cls(folder, folder)

    @property
    def settings_file(self) -> Path:
        return self.config / "settings.yaml"

    @property
    def pad_mappings(self) -> Path:
        return self.config / "gamecontrollerdb.txt"

    @property
    def window_file(self) -> Path:
        return self.config / "window.geometry"

    @property
    def saves(self) -> Path:
        return self.data / "saves"

    @property
    def core_saves(self) -> Path:
        """Those of other machines' games, which hosted cores play."""
        return self.data / "core-saves"

    @property
    def states(self) -> Path:
        return self.data / "states"

    @property
    def screenshots(self) -> Path:
        return self.data / "screenshots"

    @property
    def recordings(self) -> Path:
        return self.data / "recordings"

    @property
    def library_file(self) -> Path:
        return self.data / "library.sqlite"

    @property
    def fallback(self) -> Path:
        """For saves that their own folder would not take, so it never follows `data`."""
        return PLATFORM.user_state_path / "unwritten-saves"

    def remove_drafts(self) -> None:
        """Clear up, in all of them, after writers that were killed."""
        for folder in (self.config, self.screenshots, self.fallback):
            remove_drafts(folder)
        for folder in (self.saves, self.core_saves, self.states):
            remove_drafts(folder, "*/.*")
