"""One graph over many files and variants. `planning` makes the jobs, and `running` has them done."""
