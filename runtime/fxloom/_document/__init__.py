"""A graph as data: its model, its groups, its keyframes, saving it and editing it."""
