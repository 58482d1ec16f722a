"""The window's keys, mouse and hotkeys, and the pages on which they are chosen."""
