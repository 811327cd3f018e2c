"""Compiling and drawing, in processes of their own.

Tracing a graph is Python, so on a thread it would hold the interpreter from the window. A process also
keeps the editor and its unsaved work alive when a driver crashes or a shader never ends.
"""
