"""MADAM, the memory controller: DMA, the player bus and the matrix engine. Cels have `cel`."""
