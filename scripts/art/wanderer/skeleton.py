"""The joints, and poses of them. At rest every joint is unturned, so its axes are the model's."""

from dataclasses import dataclass, field

import numpy as np
from scipy.spatial.transform import Rotation

SIDES = {"left": 1, "right": -1}

JOINTS: dict[str, tuple[str | None, tuple[float, float, float]]] = {
    "hips": (None, (0, 0.48, 0)),
    "hem": ("hips", (0, 0.66, 0)),
    "chest": ("hips", (0, 0.58, 0)),
    "pack": ("chest", (0, 0.78, -0.17)),
    "scarf_1": ("chest", (0.15, 0.83, -0.1)),
    "scarf_2": ("scarf_1", (0.29, 0.8, -0.25)),
    "scarf_3": ("scarf_2", (0.36, 0.72, -0.41)),
    "head": ("chest", (0, 0.85, 0)),
    "eyes": ("head", (0, 1.0, 0.22)),
    "hood": ("head", (0, 1.16, -0.28)),
}
"""Each joint's parent, and its place in the model at rest."""
for _side, _x in SIDES.items():
    JOINTS |= {
        f"arm_{_side}": ("chest", (0.15 * _x, 0.755, 0.01)),
        f"forearm_{_side}": (f"arm_{_side}", (0.255 * _x, 0.645, 0.01)),
        f"thigh_{_side}": ("hips", (0.09 * _x, 0.49, 0)),
        f"shin_{_side}": (f"thigh_{_side}", (0.09 * _x, 0.285, 0)),
        f"foot_{_side}": (f"shin_{_side}", (0.09 * _x, 0.085, 0)),
    }


def rest(joint: str) -> np.ndarray:
    return np.array(JOINTS[joint][1], float)


def offset(joint: str) -> np.ndarray:
    """From its parent, at rest."""
    parent = JOINTS[joint][0]
    return rest(joint) - (rest(parent) if parent else 0)


def turn(pitch: float = 0, yaw: float = 0, roll: float = 0) -> Rotation:
    """Degrees about x, y and z: a positive pitch tips the top forward and swings what hangs backward."""
    return Rotation.from_euler("zxy", (roll, pitch, yaw), degrees=True)


@dataclass
class Pose:
    """How joints differ from their rest, each within its parent."""

    turns: dict[str, Rotation] = field(default_factory=dict)
    shifts: dict[str, tuple[float, float, float]] = field(default_factory=dict)
    scales: dict[str, tuple[float, float, float]] = field(default_factory=dict)

    def plant(self, side: str, ankle: np.ndarray, foot: Rotation) -> None:
        """Bend a leg, knee forward, to put its ankle at a place in the model. Pose the hips first."""
        thigh, shin, end = f"thigh_{side}", f"shin_{side}", f"foot_{side}"
        hips = self.turns["hips"]
        reach = hips.inv().apply(ankle - rest("hips") - self.shifts["hips"]) - offset(thigh)
        upper, lower = np.linalg.norm(offset(shin)), np.linalg.norm(offset(end))
        span = min(np.linalg.norm(reach), upper + lower - 1e-6)
        # The law of cosines, for the triangle of hip, knee and ankle.
        at_hip = np.degrees(np.arccos((upper**2 + span**2 - lower**2) / (2 * upper * span)))
        at_knee = np.degrees(np.arccos((upper**2 + lower**2 - span**2) / (2 * upper * lower)))
        sideways = np.degrees(np.arctan2(reach[0], -reach[1]))
        forward = np.degrees(np.arctan2(reach[2], np.hypot(*reach[:2])))
        self.turns[thigh] = turn(roll=sideways) * turn(-forward - at_hip)
        self.turns[shin] = turn(180 - at_knee)
        self.turns[end] = (hips * self.turns[thigh] * self.turns[shin]).inv() * foot
