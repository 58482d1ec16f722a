"""The on-screen display: paints the quick menu, messages and crosshairs, with no toolkit."""
