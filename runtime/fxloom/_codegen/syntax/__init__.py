"""How each shading language spells types, numbers and operations."""
