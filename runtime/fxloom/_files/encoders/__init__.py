"""Encoders of animations. Each is a context manager that yields a function which takes the next frame.

None keeps more than a few frames. GIF, APNG and WebP are put together here, because Pillow holds every frame
until the end, and merges equal ones.
"""
