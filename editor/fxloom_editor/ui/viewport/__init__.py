"""The viewport: the picture, and the ways of looking at it."""
