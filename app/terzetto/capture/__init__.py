"""Recording, streaming, instant replay and export of frames to another process."""
