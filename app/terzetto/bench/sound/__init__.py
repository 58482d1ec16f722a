"""Glitches and delay, as a listener hears them."""
