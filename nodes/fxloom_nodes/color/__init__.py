"""Nodes that adjust, blend, select and replace colours."""
