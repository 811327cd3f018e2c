"""The pen, which draws Bézier curves in the viewport."""
