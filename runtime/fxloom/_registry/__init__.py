"""The node types that exist: their ports, their literals and the plug-ins that bring them."""
