"""Which gallery graphs have state. Finding out means compiling them all, which collection should not."""

STATEFUL = (
    "campfire",
    "character",
    "damage_numbers",
    "explosion_3d",
    "fire",
    "fireworks",
    "grass",
    "ink_fluid",
    "island",
    "lightning",
    "magic_circle",
    "missile_trail",
    "paint_trail",
    "painted_stage",
    "reaction_diffusion",
    "ripples",
    "smoke",
    "snow_depth",
    "snow_trail",
    "sparks",
    "sword_slash",
    "title_card",
)
"""gallery/test_compiling.py holds this to the graphs."""
