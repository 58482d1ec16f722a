"""Sound glitches and latency, measured at the sound server's output."""
