"""Nodes that load, pose and skin model files."""
