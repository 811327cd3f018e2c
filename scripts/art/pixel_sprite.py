"""A crowned slime as true pixel art: one letter a pixel, hard alpha and a two-pixel margin."""

import numpy as np
from PIL import Image, ImageColor, ImageOps

PALETTE = {
    ".": "#00000000",
    "#": "#16203a",
    "d": "#1f6f6b",
    "s": "#2fa067",
    "g": "#5ccf5e",
    "l": "#aaf07a",
    "w": "#ffffff",
    "p": "#ff8fa0",
    "r": "#d2344c",
    "o": "#c97a2b",
    "y": "#ffcb3f",
    "c": "#fff3a8",
}

PIXELS = """
.............##.............
........##..#cy#..##........
.......#cy#.#cy#.#yo#.......
.......#cyy#cyyy#yyo#.......
........#cyyyyyyyyo#........
........#cyyypryyyo#........
........#yyyyrryyoo#........
........#oooooooooo#........
.......##############.......
.....##gssssssssssssd##.....
....#gllllggggggggsssss#....
...#glwwllggggggggggggss#...
..#glwwllggggggggggggggss#..
.#gglwllggggggggggggggggss#.
.#gglllgggggggggggggggggss#.
.#gglggg##gggggggg##ggggss#.
#gggggg#w##gggggg#w##ggggss#
#gglggg####gggggg####gggssd#
#gggggg##d#gggggg##d#gggssd#
#ggggggg##gg####gg##ggggssd#
#sgggpppgggg#rr#ggggpppsssd#
#sgggggggggg#pp#ggggggsssgd#
#ssgggggggggg##gggggsssssgd#
#dsssggggggggggggsssssssgdd#
.#dsssssssssssssssssssggdd#.
..#ddsssssssssssssggggddd#..
...#dddddddddddddddddddd#...
....####################....
"""


def paint() -> Image.Image:
    rows = [[ImageColor.getcolor(PALETTE[letter], "RGBA") for letter in row] for row in PIXELS.split()]
    return ImageOps.expand(Image.fromarray(np.array(rows, np.uint8)), border=2)
