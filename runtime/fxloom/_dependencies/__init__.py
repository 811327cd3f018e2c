"""The files that a graph reads, and which of them a pack or an export may take."""
