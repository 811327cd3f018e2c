"""Plays a Plan through time: stepping state, checkpoints and recorded input."""
