"""Finds an upper bound on the loop iterations in a user's GLSL, from its tokens.

Only a plain counted loop is understood, such as `for (int i = 0; i < 8; i++)`. Any other counts as infinite.
"""

import math
import re
from collections import Counter
from collections.abc import Sequence
from functools import lru_cache
from itertools import pairwise

from fxloom._glsl.declarations import after_brackets, after_statement
from fxloom._glsl.tokens import scan
from fxloom._glsl.user_function import GlslFunction

_LOOPS = frozenset({"for", "while", "do"})
_COUNTED = re.compile(
    r"(?:int|float) (?P<name>\w+) = (?P<first>(?:- )?[\w.]+) ; (?P=name) <=? (?P<last>(?:- )?[\w.]+) ; "
    r"(?:(?P=name) \+\+|\+\+ (?P=name)|(?P=name) \+= (?P<step>[\w.]+))"
)
_CHANGES = re.compile(r"\+\+|--|(?:<<|>>|[-+*/%&|^])?=")
_OWN = "own_"


@lru_cache(maxsize=256)
def max_user_rounds(function: GlslFunction) -> float:
    """Return the most iterations that all the loops of one call can run.

    A loop's final test counts as one.
    """
    source = function._text(_OWN, ["sampler"] * len(function.inputs))
    tokens = [text for kind, text, _ in scan(source) if kind == "code"]
    if _LOOPS.isdisjoint(tokens):
        return 0
    if "#" in tokens:  # A macro can hide anything.
        return math.inf
    try:
        return _Code(tokens).rounds_of(_OWN + function._name)
    except (ValueError, IndexError, OverflowError, RecursionError):
        return math.inf


class _Code:
    def __init__(self, tokens: Sequence[str]) -> None:
        self._tokens = tokens
        self._bodies: dict[str, list[range]] = {}
        self._rounds: dict[str, float] = {}
        self._can_assign: set[str] = set()
        """The functions that have an `out` or `inout` argument."""
        at = 0
        while at < len(tokens):
            end = after_brackets(tokens, at) if tokens[at] in "({" else at + 1
            if tokens[at] == "(" and tokens[end : end + 1] == ["{"]:
                self._bodies.setdefault(tokens[at - 1], []).append(range(end, after_brackets(tokens, end)))
                if not {"out", "inout"}.isdisjoint(tokens[at:end]):
                    self._can_assign.add(tokens[at - 1])
            at = end
        declared = Counter(name for type, name in pairwise(tokens) if type in ("int", "float"))
        found = re.findall(r"const (?:int|float) (\w+) = ([\d.]+) ;", " ".join(tokens))
        self._constants = {name: value for name, value in found if declared[name] == 1}

    def rounds_of(self, function: str) -> float:
        if function not in self._rounds:
            self._rounds[function] = 0  # One overload may call another, so all of them count.
            self._rounds[function] = sum(map(self._rounds_in, self._bodies[function]))
        return self._rounds[function]

    def _rounds_in(self, span: range) -> float:
        tokens, total, at = self._tokens, 0.0, span.start
        while at < span.stop:
            if tokens[at] == "for":
                body = range(start := after_brackets(tokens, at + 1), after_statement(tokens, start))
                total += (self._count(tokens[at + 2 : start - 1], body) + 1) * (self._rounds_in(body) + 1)
                at = body.stop
                continue
            if tokens[at] in _LOOPS:
                return math.inf
            if tokens[at] in self._bodies:
                total += self.rounds_of(tokens[at])
            at += 1
        return total

    def _count(self, header: Sequence[str], body: range) -> float:
        if not (found := _COUNTED.fullmatch(" ".join(header))) or self._changes(found["name"], body):
            return math.inf
        first, last, step = (self._number(found[part] or "1") for part in ("first", "last", "step"))
        # A float counter stops moving once its step is below its precision.
        moves = step * 2**20 > max(abs(first), abs(last))
        return max(math.floor((last - first) / step) + 2, 0) if moves else math.inf

    def _number(self, text: str) -> float:
        sign, _, name = text.rpartition(" ")
        return float(sign + self._constants.get(name, name).rstrip("fF"))

    def _changes(self, name: str, body: range) -> bool:
        tokens = self._tokens
        passes_it_on = not self._can_assign.isdisjoint(tokens[body.start : body.stop])
        return any(
            _CHANGES.fullmatch(tokens[at + 1])
            or tokens[at - 1] in ("++", "--")
            or (passes_it_on and tokens[at - 1] in "(," and tokens[at + 1] in ",)")
            for at in body
            if tokens[at] == name
        )
