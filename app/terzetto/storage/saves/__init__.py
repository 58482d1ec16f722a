"""In-game saves: whose they are, their folder, writing them in play, and moving them about."""
