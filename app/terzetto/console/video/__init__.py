"""The display generator: the video display list, scan-out, and VRAM's page-copy port (SPORT)."""
