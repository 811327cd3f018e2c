"""The desktop editor. None of its Python names are public."""
