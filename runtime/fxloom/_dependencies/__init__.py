"""Finds the files that a graph reads, and decides which of them a pack or an export may include."""
