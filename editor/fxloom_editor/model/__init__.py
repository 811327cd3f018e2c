"""Changes to graphs, as plain functions from a document to a new one. Nothing here knows of a window."""
