"""Reads and writes pictures, animations, video and sound."""
