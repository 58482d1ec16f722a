"""MAME's Compressed Hunks of Data, version 5: header, map, codecs, parents and CD tracks."""
