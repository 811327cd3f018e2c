"""fxloom's own nodes, a module a topic. Importing a module registers its nodes.

This is a plug-in like anyone else's. Its node types and ports are public; its Python names are not.
"""

from importlib import import_module
from pkgutil import iter_modules

__all__: list[str] = []

for _module in iter_modules(__path__):
    import_module(f"{__name__}.{_module.name}")
