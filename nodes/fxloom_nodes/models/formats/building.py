"""Gathering the nodes, joints and morphs that a reader finds into a Rig."""

from collections.abc import Iterable, Sequence

import numpy as np
from numpy.typing import ArrayLike

from fxloom_nodes.models.formats.data import AnimationClip, Floats, Rig, require, require_finite

MAX_DEPTH = 1024
NO_MOTION = np.eye(4)


class RigBuilder:
    def __init__(self) -> None:
        self.names: list[str] = []
        self.parents: list[int] = []
        self._depths: list[int] = []
        self._rest: list[Floats] = []
        self._joint_nodes: list[int] = []
        self._binds: list[Floats] = []
        self._morphs: list[tuple[str, float]] = []

    def node(self, name: str, parent: int, transform: Iterable[Sequence[float] | Floats]) -> int:
        """Add a node, after its parent, from its translation, rotation and scale."""
        move, turn, scale = transform
        self._depths.append(self._depths[parent] + 1 if parent >= 0 else 1)
        require(self._depths[-1], MAX_DEPTH, "nodes inside one another")
        self.names.append(name)
        self.parents.append(parent)
        self._rest.append(np.array([[*move[:3], 0], turn, [*scale[:3], 0]], float).reshape(3, 4))
        return len(self.names) - 1

    def joint(self, node: int, bind: ArrayLike = NO_MOTION) -> int:
        self._joint_nodes.append(node)
        self._binds.append(np.array(bind, float))
        return len(self._binds) - 1

    def morph(self, name: str, weight: float) -> int:
        self._morphs.append((name, float(weight)))
        return len(self._morphs) - 1

    def rig(self, clips: Iterable[AnimationClip]) -> Rig:
        rest, binds = np.reshape(self._rest, (-1, 3, 4)), np.reshape(self._binds, (-1, 4, 4))
        weights = tuple(weight for _, weight in self._morphs)
        require_finite("a transform", rest, binds, weights)
        parents, nodes = np.array(self.parents, int), np.array(self._joint_nodes, int)
        morphs = tuple(name for name, _ in self._morphs)
        return Rig(tuple(self.names), parents, rest, nodes, binds, morphs, weights, tuple(clips))
