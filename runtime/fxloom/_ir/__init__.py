"""The expression language that nodes are written in. `fxloom.node` is its public face."""

from fxloom._ir import expr as expr  # First, whichever module is asked for: it closes an import cycle.
