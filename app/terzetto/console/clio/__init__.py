"""CLIO, the I/O chip: interrupts, timers, the beam counters and the way to DSP and drive."""
