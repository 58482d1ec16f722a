"""The only package with Qt widgets."""
