"""Exporting an effect, to run without fxloom. Every target reads the same `ExportInput`."""

from typing import Literal

Target = Literal["web", "godot", "unity", "isf"]
