"""Archives. Their streams cannot seek, so each is unpacked once into a cache."""
