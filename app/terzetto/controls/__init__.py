"""From keys, pads and the mouse to the console's controllers and the app's commands. No Qt."""
