"""Helpers that several families share. They define no nodes."""
