"""Starting a disc with no BIOS.

Every disc carries the whole operating system. A console's ROM only checks its signatures, copies
it to RAM and jumps to it, so the host can do that instead. No call of the OS is replaced.
"""

from terzetto.boot.plan import BootPlan, kernel_version, plan_boot
from terzetto.boot.rom import build_rom

__all__ = ["BootPlan", "build_rom", "kernel_version", "plan_boot"]
