"""The intermediate representation (IR): the expression language that nodes are written in.

`fxloom.node` is its public API. `opcodes.py` lists the operations, and is the place to start reading.
"""

from fxloom._ir import operators as operators  # Importing it gives `Expr` its operators.
