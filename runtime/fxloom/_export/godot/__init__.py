"""The export to Godot 4.5 and later."""
