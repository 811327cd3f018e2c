"""fxloom's own nodes, a module a topic. Importing a module registers its nodes.

This is a plug-in like anyone else's, but that its modules are imported as a graph needs them. Its node types
and ports are public; its Python names are not.
"""

__all__: list[str] = []
