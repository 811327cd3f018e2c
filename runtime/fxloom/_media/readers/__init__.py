"""Decoders, from a path to a `StoredImage` or a `StoredAnimation`. They check the size before allocating.

OpenImageIO reads the formats that can be deeper than 8 bits. Pillow reads the others, whose odd
variants it knows better. PyAV reads video. Each is imported only when a file needs it.
"""
