"""MADAM, the memory controller: DMA, player bus and matrix engine. Its cel engine is in `cel`."""
