"""The library with thousands of games."""
