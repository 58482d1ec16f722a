"""ZIP and 7z. Their streams cannot seek, so each archive is unpacked once into a cache."""
