"""Running a core in real time: the emulation thread, pacing, sound, states and disc changes."""
