"""Where things stand, as x and z in metres. The set, its floor and its plan all follow this."""

LANTERN = (0.5, 0.3)
TREE = (4.9, -1.9)
GATE_X, WALL_Z = 2.2, -3.4
HOUSE, HOUSE_TURN = (-2.0, -3.1), 24
"""The right-hand end of its front, and its turn in degrees."""
CASKS = ((-2.95, 0.0, 0.33), (-3.15, 1.15, 0.3), (-0.75, -2.55, 0.3))
CRATES = ((3.75, 0.75, 0.66, 25), (4.3, 1.3, 0.46, -12))
"""With a side and a turn."""
BOLLARDS = ((-0.35, 2.75, 0.14), (2.3, 2.35, 0.14), (3.2, -1.5, 0.15))
ROUND_THINGS = (*CASKS, *BOLLARDS, (*LANTERN, 0.46), (*TREE, 0.25))
