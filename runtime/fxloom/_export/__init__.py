"""Exporting an effect, to run without fxloom. Every target reads the same `Recipe`."""
