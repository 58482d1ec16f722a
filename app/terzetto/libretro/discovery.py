"""Finds the cores and BIOS files that RetroArch or the distribution has installed."""

import os
import re
import sys
import sysconfig
from contextlib import suppress
from pathlib import Path

LIBRARY_SUFFIX = {"win32": ".dll", "darwin": ".dylib"}.get(sys.platform, ".so")
OPERA_FILE = f"opera_libretro{LIBRARY_SUFFIX}"
DISTRIBUTION_FOLDERS = tuple(
    Path(prefix, libraries, "libretro")
    for prefix in ("/usr/local", "/usr")
    for libraries in (f"lib/{sysconfig.get_config_var('MULTIARCH') or ''}", "lib64", "lib")
)


def find_cores() -> list[Path]:
    """The installed cores, one for each file name, sorted. None of them is loaded."""
    cores: dict[str, Path] = {}
    for folder in (*_retroarch_folders("libretro_directory", "cores"), *DISTRIBUTION_FOLDERS):
        with suppress(OSError):
            for library in filter(Path.is_file, folder.glob(f"*_libretro{LIBRARY_SUFFIX}")):
                cores.setdefault(library.name, library)
    return [cores[name] for name in sorted(cores)]


def find_system_folder() -> Path | None:
    """Where RetroArch keeps the player's BIOS files."""
    return next(filter(os.path.isdir, _retroarch_folders("system_directory", "system")), None)


def usual_folder(name: str) -> Path:
    """Where to tell the player to put "cores" or "system" files, so that they are found."""
    homes = _retroarch_homes()
    return next(filter(os.path.isdir, homes), homes[0]) / name


def is_3do_core(library: Path) -> bool:
    """Guess from the file's name whether a core is for the 3DO, as asking takes a process."""
    return "opera" in library.name.lower()


def _retroarch_homes() -> list[Path]:
    home = Path.home()
    if sys.platform == "win32":
        return [Path("C:/RetroArch-Win64"), home / "AppData/Roaming/RetroArch"]
    if sys.platform == "darwin":
        return [home / "Library/Application Support/RetroArch", home / "Documents/RetroArch"]
    return [
        Path(os.environ.get("XDG_CONFIG_HOME") or home / ".config", "retroarch"),
        home / ".var/app/org.libretro.RetroArch/config/retroarch",
        home / "snap/retroarch/current/.config/retroarch",
        home / ".local/share/Steam/steamapps/common/RetroArch",
    ]


def _retroarch_folders(setting: str, usual_name: str) -> list[Path]:
    """For each installation, the folder that its settings name and then the usual one."""
    folders = []
    for home in _retroarch_homes():
        with suppress(OSError, RuntimeError):
            config = (home / "retroarch.cfg").read_text("utf-8-sig", errors="replace")
            if match := re.search(rf'^\s*{setting}\s*=\s*"?([^"\n]*[^"\s])', config, re.MULTILINE):
                # A leading colon stands for RetroArch's own folder.
                named = re.sub(r"^:[/\\]?", "", match[1])
                folders.append(home / os.path.expanduser(named))  # noqa: PTH111 (never raises)
        folders.append(home / usual_name)
    return folders
