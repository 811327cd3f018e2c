"""Which gallery graphs have state. Finding out means compiling them all, which collection should not."""

STATEFUL = ("fire", "grass", "island", "paint_trail", "reaction_diffusion", "ripples", "sparks")
"""gallery/test_compiling.py holds this to the graphs."""
