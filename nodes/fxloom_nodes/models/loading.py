"""Nodes that load a model file and pick its parts."""

from collections.abc import Iterable
from dataclasses import replace
from functools import lru_cache
from pathlib import Path
from typing import NamedTuple

import numpy as np

from fxloom import node as fx
from fxloom.node import Float, FxloomError, Mesh, Vec3, node, port
from fxloom_nodes.models.batches import DrawBatch, batches_of
from fxloom_nodes.models.file_drop import MODEL_FILES
from fxloom_nodes.models.formats.data import Model, ModelMaterial
from fxloom_nodes.models.formats.default_model import default_model
from fxloom_nodes.models.materials import material_of
from fxloom_nodes.models.poses import rest_pose
from fxloom_nodes.models.skinning import POSABLE, ModelPart, Skin
from fxloom_nodes.scene3d.meshes import Mesh3D, Part, filter_vertices, vertex_colors
from fxloom_nodes.scene3d.transforms import Transform, clamp_world

_DISCRETE = ("piece", "joints_", "weights_", "morphed")
_FEW_MATERIALS = 3
"""With up to this many materials, each gets its own shader with constant values, which runs faster."""


class ModelOutputs(NamedTuple):
    out: Mesh3D
    center: Vec3
    radius: Float


class PickPartOutputs(NamedTuple):
    out: Mesh3D
    rest: Mesh3D


@node(
    "Model",
    synonyms=("gltf", "glb", "obj", "fbx", "load mesh", "import 3d", "mesh file"),
    hints=[MODEL_FILES],
)
def model(file: Path | None = None, height: Float = port(0, 0, 10, uniform=True)) -> ModelOutputs:
    """A glTF, GLB, OBJ or FBX file, with its materials, upright and in metres. With no file, a bowling pin.

    A `height` above 0 scales it to that many metres and stands it on y = 0. `center` and `radius` are those
    of its rest pose's bounding sphere, for a camera to frame. `clip`, `pose` and `morph` move it.
    """
    loaded = default_model() if file is None else _read(file)
    batched = batches_of(loaded)
    many = len(batched.batches) > _FEW_MATERIALS
    parts = [_part(Skin(batch, loaded.rig, batched.skeleton), many) for batch in batched.batches]
    if not parts:
        fx.notice("the file has clips and no triangles; its clips can pose another model")
        empty = DrawBatch(_no_triangles(), (), ModelMaterial(), 0, True, None)
        parts = [replace(_part(Skin(empty, loaded.rig, batched.skeleton)), shown=fx.lift(False))]
    low, high = np.array(batched.low), np.array(batched.high)
    model_height = high[1] - low[1] if high[1] - low[1] > 1e-6 * batched.radius else 2 * batched.radius or 1
    scale = fx.select(height > 0, abs(clamp_world(height)) / float(model_height), 1)
    sized = Transform.of(fx.vector(0, fx.select(height > 0, -batched.low[1] * scale, 0), 0), 0, scale)
    center = sized.point(fx.vector(*((low + high) / 2).tolist()))
    return ModelOutputs(
        Mesh3D(tuple(part.transformed(sized) for part in parts)), center, scale * batched.radius
    )


def _read(file: Path) -> Model:
    from fxloom_nodes.models.formats.reading import read_model  # Few graphs need the readers.

    found = read_model(file)
    for message in found.notices:
        fx.notice(f"{file.name}: {message}")
    return found


def _no_triangles() -> Mesh:
    sizes = {"position": 3, "normal": 3, "tangent": 4, "texcoord": 2, "piece": 1}
    return Mesh([0, 0, 0], **{name: np.zeros((1, size)) for name, size in sizes.items()})


def _part(skin: Skin, one_of_many: bool = False) -> ModelPart:
    batch, attributes = skin.batch, skin.batch.mesh.attributes
    part = ModelPart(
        batch.mesh,
        batch.names[0][0] if batch.names else "",
        material_of(batch.material, "second_texcoord" in attributes, one_of_many),
        POSABLE["position"],
        POSABLE["normal"],
        POSABLE["tangent"],
        color=vertex_colors(batch.mesh),
        radius=fx.lift(batch.radius),
        discrete=frozenset(name for name in attributes if name.startswith(_DISCRETE)),
        unposed_position=fx.variable("position", "vec3"),
        skin=skin,
    )
    return part if batch.in_rest_pose else part.posed(rest_pose(skin.rig))


def resolve_name(name: str, known: Iterable[str], what: str) -> str:
    """Find the known name that a user means: an exact match, else ignoring case, else ignoring a prefix.

    Blender calls a clip `Armature|Walk`, and Maya a morph `face.smile`.
    """
    options = list(dict.fromkeys(filter(None, known)))
    short = {each: each.rpartition("|")[2].rpartition(".")[2] for each in options}
    for matches in (
        [each for each in options if each == name],
        [each for each in options if each.casefold() == name.casefold()],
        [each for each in options if short[each].casefold() == name.casefold()],
    ):
        if matches:
            return matches[0]
    hint = fx.suggest(name, options, list_all=False) or fx.suggest(name, short.values(), list_all=False)
    # Riggers pad names, as in `b_Tail01_012`, so list those that hold the word first.
    options.sort(key=lambda each: name.casefold() not in each.casefold())
    listing = f"; it has {', '.join(options[:12]) + ', …' * (len(options) > 12) or 'none'}"
    raise FxloomError(f"the mesh has no {what} {name!r}{hint or listing}")


@node("Model", synonyms=("submesh", "select part", "material slot", "split mesh", "retexture"))
def pick_part(mesh: Mesh3D | None, name: str = "") -> PickPartOutputs:
    """The parts of a mesh that have a name, or a material of that name, and the `rest`.

    Give each to an `object_3d` of its own to give a part another colour or texture. With no name, the first
    part.
    """
    parts = (mesh or model().out).parts
    known = [each for part in parts for names in _names(part).values() for each in names]
    wanted = resolve_name(name, known, "part or material") if name else next(iter(known), "")
    picked, rest = list[Part](), list[Part]()
    for part in parts:
        primitives = _names(part)
        chosen = frozenset(primitive for primitive, names in primitives.items() if wanted in names)
        for side, subset in ((picked, chosen), (rest, frozenset(primitives) - chosen)):
            if subset:
                side.append(
                    part
                    if len(subset) == len(primitives)
                    else replace(part, mesh=_with_primitives(part.mesh, subset))
                )
    return PickPartOutputs(Mesh3D(tuple(picked)), Mesh3D(tuple(rest)))


def _names(part: Part) -> dict[int, tuple[str, ...]]:
    """Return the names that select each primitive that is still in a part."""
    if not isinstance(part, ModelPart) or not part.skin.batch.names:
        return {0: (part.name, part.material.name)}
    return {
        primitive: (*part.skin.batch.names[primitive], part.material.name)
        for primitive in _primitive_indices(part.mesh)
    }


@lru_cache(64)
def _primitive_indices(mesh: Mesh) -> list[int]:
    return [int(primitive) for primitive in np.unique(mesh.attributes["piece"])]


@lru_cache(64)
def _with_primitives(mesh: Mesh, primitives: frozenset[int]) -> Mesh:
    kept = np.isin(mesh.attributes["piece"][:, 0], list(primitives))
    return filter_vertices(kept, mesh.triangles, mesh.attributes)
