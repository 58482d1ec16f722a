"""The draw log: all that changed VRAM or read it for the screen during a field, in order.

A replayer draws the log again at a higher resolution. Logging changes nothing in the console.
"""
