"""Text and numbers as shapes: fonts, layout, and the distance to the letters."""
