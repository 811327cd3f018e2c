"""Nodes for time, feedback and live input."""
