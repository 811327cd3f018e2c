"""Decoders, each from a path to `Stored` samples. They check the size before they allocate.

OpenImageIO reads the formats that can be deeper than 8 bits. Pillow reads the others, whose odd
variants it knows better. Both are imported only when a file needs them.
"""
