"""Nodes that emit, simulate and draw particles."""
