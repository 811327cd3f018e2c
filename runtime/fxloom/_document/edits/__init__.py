"""Changes to a document that the editor and `merge` both make, as plain functions."""
