"""Bézier curves and bolts, and the nodes that draw them and follow them."""
