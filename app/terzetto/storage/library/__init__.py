"""The player's folders of discs, the games found in them, and what has been played."""
