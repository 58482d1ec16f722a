"""What both windows draw over the video, and the input that drives it. No Qt."""
