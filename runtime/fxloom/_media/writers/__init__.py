"""Encoders of animations, and of PNG. The former yield a function that takes the next frame.

None keeps more than a few frames. GIF, APNG and WebP are put together here, because Pillow holds every frame
until the end, and merges equal ones.
"""
