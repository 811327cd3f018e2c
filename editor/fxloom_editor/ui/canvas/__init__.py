"""The node canvas: a view of the open document, on NodeGraphQt's viewer."""
