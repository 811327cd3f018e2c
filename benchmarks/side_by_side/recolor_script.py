"""What a user would write in place of `fxloom render recolor`: SOURCE MASK OUTPUT FROM TO [LEVEL]."""

import sys

import numpy as np
from PIL import Image, ImageColor

source, mask, output, *colors = sys.argv[1:6]
start, compile_key = (np.array(ImageColor.getrgb(color), np.float32) for color in colors)
choices = np.array([(-0.5, -0.5, 2), (-0.5, 2, -0.5), (2, -0.5, -0.5)], np.float32)
weights = choices[np.abs(compile_key[:, None] - choices @ start).argmin(axis=1)]

pixels = np.array(Image.open(source).convert("RGBA"))
marks = np.array(Image.open(mask).convert("RGB")) >= 26
region = marks[..., 0] & ~marks[..., 1] & ~marks[..., 2]
dyed = pixels[region, :3] @ weights.T + (compile_key - weights @ start)
pixels[region, :3] = dyed.clip(0, 255).round()
Image.fromarray(pixels).save(output, **({"compress_level": int(sys.argv[6])} if sys.argv[6:] else {}))
