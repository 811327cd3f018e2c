"""Work on many files and by many hands: batches, diffs, merges, picture tests and packs."""
