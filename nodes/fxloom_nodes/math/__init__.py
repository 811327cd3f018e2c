"""Nodes for numbers, vectors, logic and formulas."""
