"""The back end that needs no GPU library: numpy does the work."""
