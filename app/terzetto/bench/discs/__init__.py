"""A folder of discs, on our console and on a libretro core."""
