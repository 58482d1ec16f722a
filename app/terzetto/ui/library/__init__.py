"""What the window shows while no game runs: the welcome, or the player's games."""

from terzetto.ui.library.home import Home

__all__ = ["Home"]
