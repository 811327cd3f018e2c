"""Renders one graph for many files and variants. `planning` makes the jobs, and `running` runs them."""
