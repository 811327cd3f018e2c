"""Encoders of PNG and of animations. An animation encoder yields a function that takes the next frame.

No encoder keeps more than a few frames. GIF, APNG and WebP files are assembled here, because Pillow holds
every frame until the end, and merges equal ones.
"""
