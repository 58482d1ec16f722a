"""How much memory a 3DO has, in bytes."""

DRAM_SIZE = 0x20_0000
RAM_SIZE = 0x30_0000  # VRAM follows DRAM, and is ordinary memory too
ROM_SIZE = 0x10_0000  # of each bank
