"""Nodes that make pictures: inputs, noise, patterns and shapes."""
