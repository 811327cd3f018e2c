"""The Python API that `fxloom` exports."""
