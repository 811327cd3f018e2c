"""Commands for graphs under version control: `diff`, `merge`, `test` and `pack`."""
