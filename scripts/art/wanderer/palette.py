"""The wanderer's colours: warm, to stand out from grass, sea and snow."""

CORAL, LINING, CREAM = "#ee5a48", "#8f2f3a", "#fff1d6"
MUSTARD, OCHRE = "#ffbe32", "#e88f24"
TEAL, NAVY = "#2fa5a0", "#35466e"
LEATHER, TAN, SOLE = "#96593a", "#c98a52", "#4d3234"
SKIN, BLUSH, HAIR = "#ffd6b0", "#ff9484", "#6b3a2c"
PUPIL, IRIS, MOUTH, WHITE = "#2b1c2c", "#70412f", "#a8403c", "#ffffff"
