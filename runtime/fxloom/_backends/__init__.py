"""Runs the passes of a Plan: on OpenGL, or with NumPy as the reference for tests."""
