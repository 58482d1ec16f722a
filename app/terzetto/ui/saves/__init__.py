"""The save manager's window."""
