"""Reads users' own GLSL, so that it can be part of a larger shader."""
