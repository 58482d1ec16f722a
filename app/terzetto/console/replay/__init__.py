"""Draws the console's draw log again on the CPU, with several samples across each pixel."""

from terzetto.console.replay.replayer import Replayer

__all__ = ["Replayer"]
