"""What the exports to Godot and to Unity share."""
