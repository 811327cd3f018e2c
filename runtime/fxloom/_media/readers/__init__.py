"""Decoders, from a path to `Stored` samples or a `Reel` of them. They check the size before they allocate.

OpenImageIO reads the formats that can be deeper than 8 bits. Pillow reads the others, whose odd
variants it knows better. PyAV reads video. Each is imported only when a file needs it.
"""
