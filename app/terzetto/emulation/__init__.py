"""A machine in real time: its thread, its pace, its sound and its pads."""
