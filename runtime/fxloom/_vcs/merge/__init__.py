"""A three-way merge of graphs. The entry point is `combining.merge`."""
