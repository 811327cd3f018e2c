"""Nodes that play a model's animation clips, blend them, and set its morph targets."""

from dataclasses import replace
from typing import NamedTuple

from fxloom import node as fx
from fxloom.node import Bool, Float, FxloomError, node, port
from fxloom_nodes.models.formats.data import Rig
from fxloom_nodes.models.loading import model, resolve_name
from fxloom_nodes.models.poses import Pose, blend, can_retarget, rest_pose, retarget, sample_clip
from fxloom_nodes.models.skinning import ModelPart
from fxloom_nodes.scene3d.meshes import Mesh3D, Part
from fxloom_nodes.scene3d.transforms import clamp_world


class ClipOutputs(NamedTuple):
    out: Pose
    duration: Float


def rigs_of(mesh: Mesh3D) -> list[Rig]:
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
) -> ClipOutputs:
    """The pose that one of a model's clips has at `time` × `speed` seconds. With no name, its first clip.

    Without `loop`, it holds its first pose before its start and its last after its end. `duration` is its
    length in seconds, at a speed of 1.
    """
    rigs = rigs_of(mesh or model().out)
    clips = [(rig, each) for rig in rigs for each in rig.clips]
    if not (name or clips):
        fx.notice("the mesh has no clips, so this is its rest pose")
        return ClipOutputs(rest_pose(rigs[0]), fx.lift(0))
    wanted = resolve_name(name, (each.name for _, each in clips), "clip") if name else clips[0][1].name
    rig, chosen = next((rig, each) for rig, each in clips if each.name == wanted)
    scaled_time, length = time * speed, chosen.duration
    clip_time = fx.select(loop, fx.mod(scaled_time, max(length, 1e-6)), fx.clamp(scaled_time, 0, length))
    return ClipOutputs(sample_clip(rig, chosen, clip_time), fx.lift(length))


@node("Model", synonyms=("cross-fade", "crossfade", "mix animations", "blend tree", "animation blend"))
def blend_poses(poses: list[Pose] = port([]), weights: list[Float] = port([], 0, 1, uniform=True)) -> Pose:
    """Blend poses joint by joint, each by its entry of `weights`, so that limbs swing and keep their length.

    The weights are normalized, and a pose with no entry has 1. If none is above 0, the result is the first
    pose.
    """
    poses = poses or [clip(None).out]
    all_weights = [*map(clamp_world, weights), *[fx.lift(1)] * len(poses)]
    return blend(poses, all_weights[: len(poses)])


@node("Model", synonyms=("skinning", "armature", "animate mesh", "skeleton", "deform"))
def pose(mesh: Mesh3D | None, pose: Pose | None) -> Mesh3D:
    """A model with its joints, moving parts and morphs set by a pose. With no pose, it plays its first clip.

    A pose from another file moves the joints and morphs that have the same names.
    """
    mesh = mesh or model().out
    applied = pose or clip(mesh).out
    rigs = rigs_of(mesh)
    retargeted_poses = {
        rig: retarget(applied, rig) for rig in [rig for rig in rigs if can_retarget(applied, rig)] or rigs
    }

    def posed(part: Part) -> Part:
        if isinstance(part, ModelPart) and part.skin.rig in retargeted_poses and part.skin.batch.names:
            return part.posed(retargeted_poses[part.skin.rig])
        return part

    return mesh.with_each(posed)


@node("Model", synonyms=("blend shape", "shape key", "morph target", "expression weight"))
def morph(mesh: Mesh3D | None, name: str = "", weight: Float = port(1, 0, 1, uniform=True)) -> Mesh3D:
    """Set the weight of one of a model's morphs, overriding its pose. With no name, its first morph."""
    mesh = mesh or model().out
    known = [each for rig in rigs_of(mesh) for each in rig.morph_names]
    if not (name or known):
        fx.notice("the mesh has no morphs")
        return mesh
    wanted = resolve_name(name, known, "morph") if name else known[0]

    def morphed(part: Part) -> Part:
        if not isinstance(part, ModelPart) or part.skin.batch.morph_offsets is None:
            return part
        rig = part.skin.rig
        numbers = tuple(number for number, each in enumerate(rig.morph_names) if each == wanted)
        changed = replace(part, morphs=(*part.morphs, (numbers, clamp_world(weight))))
        return changed.posed(part.pose or rest_pose(rig))

    return mesh.with_each(morphed)
