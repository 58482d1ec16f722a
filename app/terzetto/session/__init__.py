"""The running application, with no toolkit: all that the two windows have in common."""
