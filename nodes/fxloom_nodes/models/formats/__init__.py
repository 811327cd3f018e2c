"""Readers of glTF, OBJ and FBX files. `reading.read_model` gives each as the same `data.Model`."""
