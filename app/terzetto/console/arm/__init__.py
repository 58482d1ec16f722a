"""The ARM60: ARMv3, big-endian, with no cache, Thumb or halfword transfers."""
