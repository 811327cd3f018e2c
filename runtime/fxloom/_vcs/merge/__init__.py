"""A three-way merge of graphs. `combining` is the way in."""
