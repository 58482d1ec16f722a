"""The expansion bus and the CD drive on it, a Matsushita CR-560.

The bus moves bytes, so it is compiled. The drive's firmware runs a few times a second and needs
the disc, so it is plain Python.
"""
