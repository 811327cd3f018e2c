"""Records what a node assumed about live values and pictures, to check it again after an edit.

In the editor every number is live, so nothing could be proved about an object's alpha or scale, and each
object would pay for being blended and mirrored. The proof therefore uses the present values, and the graph is
traced again when an edit changes its outcome.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

from fxloom._compile.inputs import Values
from fxloom._ir.expr import Expr
from fxloom._ir.opcodes import Op
from fxloom._ir.ranges import Known, holds


def present_values(values: Values, is_opaque: Callable[[str], bool]) -> Known:
    """`is_opaque` takes the name of a picture."""

    def known(leaf: Expr) -> Sequence[float] | None:
        if leaf._op is Op.PICTURE:
            return (1,) if is_opaque(leaf._name) else None
        return values.get(leaf._name)

    return known


@dataclass(frozen=True)
class Assumption:
    condition: Expr
    proved: bool
    trusts: Callable[[Expr], bool]
    """Whether the proof may use the present value of an input or a picture."""
    used: dict[Expr, Sequence[float] | None]

    @classmethod
    def of(cls, condition: Expr, known: Known, trusts: Callable[[Expr], bool]) -> "Assumption":
        used: dict[Expr, Sequence[float] | None] = {}
        proved = holds(condition, lambda leaf: used.setdefault(leaf, known(leaf)) if trusts(leaf) else None)
        return cls(condition, proved, trusts, used)

    def stands(self, known: Known) -> bool:
        if all(known(leaf) == value for leaf, value in self.used.items()):
            return True
        return self.of(self.condition, known, self.trusts).proved == self.proved
