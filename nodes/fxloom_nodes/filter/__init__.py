"""Nodes that read the pixels around each pixel, and stylized looks."""
