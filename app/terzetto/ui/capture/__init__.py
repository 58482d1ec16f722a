"""Screenshots, and the Capture menu with its dialog."""
