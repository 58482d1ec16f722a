"""Other emulators, as libretro cores, behind the same interface as our console.

A core runs in a child process (`child/`), so that its crash or hang costs only a message.
"""

from terzetto.libretro.discovery import find_cores, find_system_folder
from terzetto.libretro.hosted import HostedCore, describe_core
from terzetto.libretro.model import CoreInfo, CoreOption, HostSettings

__all__ = [
    "CoreInfo",
    "CoreOption",
    "HostSettings",
    "HostedCore",
    "describe_core",
    "find_cores",
    "find_system_folder",
]
