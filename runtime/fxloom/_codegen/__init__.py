"""Expressions as code: GLSL for the GPU, Python for per-frame work, and NumPy as the reference."""
