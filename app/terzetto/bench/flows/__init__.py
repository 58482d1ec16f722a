"""What a player does in the window, timed from end to end."""
