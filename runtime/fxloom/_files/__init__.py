"""Changes files safely: whole or not at all, and only those that a command may change."""
