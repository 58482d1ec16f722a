"""Terzetto, a 3DO emulator."""
