"""Nodes for 3D meshes, objects, cameras, lights and shading, and the renderer that draws them."""
