"""Choosing a libretro core, and its options."""

from terzetto.ui.cores.menu import CoreMenu

__all__ = ["CoreMenu"]
