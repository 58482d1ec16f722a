"""Save states, start-up time and peak memory."""
