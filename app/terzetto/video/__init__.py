"""From a machine's indexed picture to a window: plans in plain data, and back ends to draw them."""
