"""The window's side of the preview: it asks the worker processes for pictures."""
