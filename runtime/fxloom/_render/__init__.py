"""From a document to pixels. The command line, the Python API and the editor all come through here."""
