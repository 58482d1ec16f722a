"""Save states: the file, the slots and their thumbnails."""
