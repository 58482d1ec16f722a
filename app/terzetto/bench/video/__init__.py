"""The renderer, offscreen and in a window."""
