"""Disc images of every format as numbered sectors, and the 3DO file system on them."""

from terzetto.disc.model import Disc, DiscError, Track
from terzetto.disc.opening import DISC_SUFFIXES, open_disc

__all__ = ["DISC_SUFFIXES", "Disc", "DiscError", "Track", "open_disc"]
