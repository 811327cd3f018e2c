"""Files that fxloom reads and writes, other than graphs."""
