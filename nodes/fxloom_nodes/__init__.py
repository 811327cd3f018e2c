"""fxloom's own nodes, in one folder for each family. Importing a module registers its nodes.

This is an ordinary plug-in with an index, `node_index.json`, so its modules are imported as a graph needs
them. Its node types and ports are public; its Python names are not.
"""

__all__: list[str] = []
