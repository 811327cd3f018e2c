"""From a document to a Plan: expand, trace, bake, resolve, cut, schedule. Nothing here needs OpenGL."""
