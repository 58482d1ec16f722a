"""Recording, streaming, instant replay and export. docs/capture.md follows a frame through it."""
