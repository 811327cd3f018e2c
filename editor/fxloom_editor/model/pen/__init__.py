"""The curves that the pen draws, and its edits of them."""
