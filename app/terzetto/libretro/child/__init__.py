"""What runs in a core's own process. Only this package touches the core's code and memory."""
