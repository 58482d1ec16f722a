"""Shows a core's picture: `plan` decides how to draw a frame, and a back end draws it."""
