"""Nodes that steer a character and choose its animation."""
