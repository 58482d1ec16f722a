"""The menus that work on the running game: states, discs, speed, sound and its debug log."""

from terzetto.ui.playing.menus import PlayMenus

__all__ = ["PlayMenus"]
