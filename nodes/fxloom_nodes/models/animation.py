"""Playing a model's clips, blending them, and setting its morphs."""

from dataclasses import replace
from typing import NamedTuple

from fxloom import node as fx
from fxloom.node import Bool, Float, FxloomError, node, port
from fxloom_nodes.models.formats.data import Rig
from fxloom_nodes.models.loading import model, spelling_of
from fxloom_nodes.models.poses import Pose, at_rest, blended, fits, fitted, played
from fxloom_nodes.models.skinning import ModelPart
from fxloom_nodes.scene3d.meshes import Mesh3D, Part
from fxloom_nodes.scene3d.transforms import near


class Playing(NamedTuple):
    out: Pose
    duration: Float


def _rigs(mesh: Mesh3D) -> list[Rig]:
    rigs = list(dict.fromkeys(part.skin.rig for part in mesh.parts if isinstance(part, ModelPart)))
    if not rigs:
        raise FxloomError("this mesh has no joints, clips or morphs: wire one from a model node")
    return rigs


@node("Model", synonyms=("animation", "play animation", "action", "take", "animation player"))
def clip(
    mesh: Mesh3D | None,
    name: str = "",
    time: Float = port(fx.time(), 0, 10, uniform=True),
    speed: Float = port(1, -2, 2, uniform=True),
    loop: Bool = port(True, uniform=True),
) -> Playing:
    """The pose that one of a model's clips has at `time` × `speed` seconds. With no name, its first clip.

    Unless it is to `loop`, it holds its first pose before its start and its last after its end. `duration`
    is its length in seconds, at a speed of 1.
    """
    rigs = _rigs(mesh or model().out)
    clips = [(rig, each) for rig in rigs for each in rig.clips]
    if not (name or clips):
        fx.notice("the mesh has no clips, so this is its rest pose")
        return Playing(at_rest(rigs[0]), fx.lift(0))
    wanted = spelling_of(name, (each.name for _, each in clips), "clip") if name else clips[0][1].name
    rig, chosen = next((rig, each) for rig, each in clips if each.name == wanted)
    moment, length = time * speed, chosen.duration
    within = fx.select(loop, fx.mod(moment, max(length, 1e-6)), fx.clamp(moment, 0, length))
    return Playing(played(rig, chosen, within), fx.lift(length))


@node("Model", synonyms=("cross-fade", "crossfade", "mix animations", "blend tree", "animation blend"))
def blend_poses(poses: list[Pose] = port([]), weights: list[Float] = port([], 0, 1, uniform=True)) -> Pose:
    """Blend poses joint by joint, each by its entry of `weights`, so that limbs swing and keep their length.

    The weights count in proportion, and a pose with no entry has 1. If none is above 0, it is the first pose.
    """
    poses = poses or [clip(None).out]
    shares = [*map(near, weights), *[fx.lift(1)] * len(poses)]
    return blended(poses, shares[: len(poses)])


@node("Model", synonyms=("skinning", "armature", "animate mesh", "skeleton", "deform"))
def pose(mesh: Mesh3D | None, pose: Pose | None) -> Mesh3D:
    """A model with its joints, moving parts and morphs set by a pose. With no pose, it plays its first clip.

    A pose from another file moves the joints and morphs that have the same names.
    """
    mesh = mesh or model().out
    given = pose or clip(mesh).out
    rigs = _rigs(mesh)
    fitting = {rig: fitted(given, rig) for rig in [rig for rig in rigs if fits(given, rig)] or rigs}

    def posed(part: Part) -> Part:
        if isinstance(part, ModelPart) and part.skin.rig in fitting and part.skin.batch.names:
            return part.posed(fitting[part.skin.rig])
        return part

    return mesh.with_each(posed)


@node("Model", synonyms=("blend shape", "shape key", "morph target", "expression weight"))
def morph(mesh: Mesh3D | None, name: str = "", weight: Float = port(1, 0, 1, uniform=True)) -> Mesh3D:
    """Set the weight of one of a model's morphs, whatever its pose says. With no name, its first morph."""
    mesh = mesh or model().out
    known = [each for rig in _rigs(mesh) for each in rig.morph_names]
    if not (name or known):
        fx.notice("the mesh has no morphs")
        return mesh
    wanted = spelling_of(name, known, "morph") if name else known[0]

    def morphed(part: Part) -> Part:
        if not isinstance(part, ModelPart) or part.skin.batch.offsets is None:
            return part
        rig = part.skin.rig
        numbers = tuple(number for number, each in enumerate(rig.morph_names) if each == wanted)
        changed = replace(part, morphs=(*part.morphs, (numbers, near(weight))))
        return changed.posed(part.pose or at_rest(rig))

    return mesh.with_each(morphed)
