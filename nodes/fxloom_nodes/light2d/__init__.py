"""Nodes for 2D lights and their shadows."""
