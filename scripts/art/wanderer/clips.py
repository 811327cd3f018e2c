"""The animation: each clip is a function from a share of its length to a pose.

The gaits play in place. A foot on the ground moves back at exactly the gait's speed, and both start as the
left foot lands, so that they can be blended in step.
"""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
from scipy.interpolate import CubicHermiteSpline, PchipInterpolator

from wanderer.lofting import ease
from wanderer.skeleton import SIDES, Pose, rest, turn

_HEEL, _TOE = -0.06, 0.125


@dataclass(frozen=True)
class Clip:
    seconds: float
    keys: int
    pose: Callable[[float], Pose]


@dataclass(frozen=True)
class Gait:
    speed: float
    seconds: float
    stance: float
    """The share of the cycle that a foot spends on the ground."""
    reach: float
    """How far ahead of the hips it lands."""
    lift: float
    push: float
    """Degrees that the heel has risen as the toe leaves."""


WALK = Gait(speed=1.0, seconds=0.75, stance=0.55, reach=0.185, lift=0.055, push=38)
RUN = Gait(speed=2.8, seconds=0.5, stance=0.275, reach=0.14, lift=0.14, push=55)


def _wave(cycles: float) -> float:
    return float(np.cos(2 * np.pi * cycles))


def _rolled(z: float, pitch: float) -> np.ndarray:
    """The ankle's y and z, for a foot that would lie flat at `z` and is rocked onto its heel or toe."""
    pivot = np.array([0, 0, _TOE if pitch > 0 else _HEEL])
    return (pivot + turn(pitch).apply((0, rest("foot_left")[1], 0) - pivot))[1:] + np.array([0, z])


def _stride(pose: Pose, gait: Gait, phase: float) -> None:
    length = gait.speed * gait.seconds
    for side, x in SIDES.items():
        t = (phase + (x < 0) / 2) % 1
        times = [0, 0.25 * gait.stance, 0.55 * gait.stance, gait.stance, 0.3 + 0.7 * gait.stance, 0.93, 1]
        pitch = float(PchipInterpolator(times, [-16, 0, 0, gait.push, gait.push * 1.1, -18, -16])(t))
        z, lift = gait.reach - length * t, 0.0
        if t > gait.stance:
            ends = [gait.reach - length * gait.stance, gait.reach]
            z = float(CubicHermiteSpline([gait.stance, 1], ends, [-0.6 * length] * 2)(t))
            lift = gait.lift * np.sin(np.pi * ((t - gait.stance) / (1 - gait.stance)) ** 0.9)
        y, z = _rolled(z, pitch)
        pose.plant(side, np.array([0.088 * x, y + lift, z]), turn(pitch))


def _arm(pose: Pose, side: str, back: float, bend: float, out: float = 0) -> None:
    x = SIDES[side]
    pose.turns[f"arm_{side}"] = turn(0.6 * back, 0.55 * back * x, out * x)
    pose.turns[f"forearm_{side}"] = turn(-0.7 * bend, -0.7 * bend * x)


def _flutter(pose: Pose, cycles: float, rise: float, swing: float) -> None:
    """A wave that runs down the scarf and grows, each joint later than the last."""
    for n in range(3):
        late, size = cycles - 0.22 * n, swing * (0.5 + 0.5 * n)
        trailing = rise * (0.55, 0.45, 0.3)[n]
        sideways = size * _wave(late - 0.2) + (0.25 * rise if n == 0 else 0)
        pose.turns[f"scarf_{n + 1}"] = turn(trailing + 0.8 * size * _wave(late), sideways)


def _idle(t: float) -> Pose:
    pose, breath, sway = Pose(), _wave(2 * t), _wave(t - 0.25)
    glance = float(ease(0.16, 0.28, t) - 1.7 * ease(0.46, 0.6, t) + 0.7 * ease(0.78, 0.92, t))
    pose.shifts["hips"] = (0.012 * sway, -0.007 + 0.004 * breath, 0)
    pose.turns["hips"] = turn(0, 3 * glance, 1.5 * sway)
    pose.turns["chest"] = turn(-1.5 * _wave(2 * t - 0.1), 4 * glance, -2.5 * sway)
    pose.turns["head"] = turn(-4 + 1.5 * _wave(2 * t - 0.2), 15 * glance, 4 * glance)
    pose.turns["hood"] = turn(5 * _wave(2 * t - 0.35), 8 * _wave(t - 0.6))
    pose.turns["hem"] = turn(1.2 * _wave(2 * t - 0.3), 0, -1.5 * _wave(t - 0.4))
    shut = max(np.interp(t, [at - 0.025, at, at + 0.04], [0, 1, 0]) for at in (0.5, 0.875))
    pose.scales["eyes"] = (1, 1 - 0.85 * shut, 1)
    for side, x in SIDES.items():
        _arm(pose, side, 0, 14 + 3 * breath, -7 + 2 * _wave(2 * t - 0.15))
        pose.plant(side, rest(f"foot_{side}") + np.array([0.012 * x, 0, 0.015 * x]), turn(0, 10 * x))
    _flutter(pose, 3 * t, -26 + 5 * sway, 6)
    return pose


def _walk(t: float) -> Pose:
    pose, twist, lean = Pose(), _wave(t), _wave(t - 0.27)
    pose.shifts["hips"] = (0.012 * lean, -0.022 - 0.017 * _wave(2 * t - 0.1), 0)
    pose.turns["hips"] = turn(2, -7 * twist, 2 * lean)
    pose.turns["chest"] = turn(2 + 1.5 * _wave(2 * t - 0.2), 14 * twist, -4 * lean)
    pose.turns["head"] = turn(-7 + 2 * _wave(2 * t - 0.35), -5 * twist, 3.5 * _wave(t - 0.38))
    pose.turns["hood"] = turn(-11 * _wave(2 * t - 0.4), 14 * _wave(t - 0.3))
    pose.turns["hem"] = turn(1 + 2.5 * _wave(2 * t - 0.35), 7 * _wave(t - 0.15), 3 * _wave(t - 0.5))
    pose.turns["pack"] = turn(3 * _wave(2 * t - 0.7), 0, 4 * _wave(t - 0.5))
    for side, x in SIDES.items():
        _arm(pose, side, 36 * x * _wave(t - 0.03), 22 - 14 * x * _wave(t - 0.13), -3)
    _flutter(pose, 2 * t, 2, 8)
    _stride(pose, WALK, t)
    return pose


def _run(t: float) -> Pose:
    pose, twist, lean = Pose(), _wave(t + 0.08), _wave(t - 0.15)
    pose.shifts["hips"] = (0.008 * lean, -0.012 - 0.036 * _wave(2 * t - 0.24), 0.01)
    pose.turns["hips"] = turn(9, -9 * twist, 2 * lean)
    pose.turns["chest"] = turn(7 + 2.5 * _wave(2 * t - 0.35), 21 * twist, -3 * lean)
    pose.turns["head"] = turn(-19 + 3 * _wave(2 * t - 0.5), -10 * twist, 2 * _wave(t - 0.3))
    pose.turns["hood"] = turn(26 - 18 * _wave(2 * t - 0.55), 14 * _wave(t - 0.25))
    pose.turns["hem"] = turn(-7 + 4 * _wave(2 * t - 0.6), 9 * _wave(t - 0.1), 3 * _wave(t - 0.4))
    pose.shifts["hem"] = (0, 0.018 - 0.014 * _wave(2 * t - 0.5), 0)
    pose.turns["pack"] = turn(5 - 6 * _wave(2 * t - 0.5), 0, 5 * _wave(t - 0.4))
    pose.shifts["pack"] = (0, -0.012 * _wave(2 * t - 0.5), 0)
    for side, x in SIDES.items():
        _arm(pose, side, 4 + 54 * x * _wave(t + 0.06), 58 - 20 * x * _wave(t - 0.04), 4)
    _flutter(pose, 2 * t, 18, 11)
    _stride(pose, RUN, t)
    return pose


def _jump(t: float) -> Pose:
    """From leaving the ground to meeting it again. The rise and fall are left to whoever plays it."""

    def keyed(*values: float) -> float:
        return float(PchipInterpolator(np.linspace(0, 1, len(values)), values)(t))

    pose = Pose()
    pose.shifts["hips"] = (0, keyed(-0.05, 0.02, 0.01, 0, -0.01, -0.06), 0)
    pose.turns["hips"] = turn(keyed(10, -2, 0, 4, 4, 10), keyed(0, -8, -10, -6, 0))
    pose.turns["chest"] = turn(keyed(8, -7, -4, 2, 4, 8), keyed(0, 12, 14, 8, 0))
    pose.turns["head"] = turn(keyed(-16, -9, -8, -6, -4, -10))
    pose.turns["hood"] = turn(keyed(0, -30, -12, 20, 36, 30))
    pose.turns["hem"] = turn(keyed(-6, -3, -6, -6, -6))
    pose.shifts["hem"] = (0, keyed(0, -0.015, 0.02, 0.05, 0.03), 0)
    flare = keyed(1, 0.94, 1.04, 1.16, 1.1)
    pose.scales["hem"] = (flare, 1, flare)
    pose.turns["pack"] = turn(keyed(0, -3, 6, 14, 10))
    for side, x in SIDES.items():
        _arm(
            pose, side, keyed(25, -10, -12, -8, -5) + 12 * x, keyed(30, 35, 25, 20), keyed(0, 52, 70, 66, 28)
        )
    left = (0.095, keyed(0.085, 0.17, 0.24, 0.2, 0.1, 0.085), keyed(0.02, 0.1, 0.15, 0.14, 0.1, 0.07))
    right = (
        -0.095,
        keyed(0.12, 0.12, 0.22, 0.23, 0.14, 0.1),
        keyed(-0.05, -0.12, -0.21, -0.18, -0.08, -0.04),
    )
    pose.plant("left", np.array(left), turn(keyed(0, 25, 5, -10, 0)))
    pose.plant("right", np.array(right), turn(keyed(20, 60, 75, 45, 8)))
    _flutter(pose, 2 * t, keyed(0, -30, 5, 45, 50), 7)
    return pose


CLIPS = {
    "idle": Clip(4.0, 80, _idle),
    "walk": Clip(WALK.seconds, 40, _walk),
    "run": Clip(RUN.seconds, 40, _run),
    "jump": Clip(0.7, 20, _jump),
}
