"""Changes files safely: atomically, and only those that a command is allowed to change."""
