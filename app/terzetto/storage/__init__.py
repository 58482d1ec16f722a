"""The player's data on disk: saves, save states, the library and screenshots."""
