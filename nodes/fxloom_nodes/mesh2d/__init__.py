"""Nodes that make, move and draw flat meshes."""
