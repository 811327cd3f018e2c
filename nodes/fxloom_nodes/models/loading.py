"""Meshes from model files, and picking their parts."""

from collections.abc import Iterable
from dataclasses import replace
from functools import lru_cache
from pathlib import Path
from typing import NamedTuple

import numpy as np

from fxloom import node as fx
from fxloom.node import Float, FxloomError, Mesh, Vec3, node, port
from fxloom_nodes.models.batches import DrawBatch, batches_of
from fxloom_nodes.models.dropping import MODEL_FILES
from fxloom_nodes.models.formats.data import Model, Surface
from fxloom_nodes.models.formats.stand_in import skittle
from fxloom_nodes.models.materials import material_of
from fxloom_nodes.models.poses import at_rest
from fxloom_nodes.models.skinning import POSABLE, ModelPart, Skin
from fxloom_nodes.scene3d.meshes import Mesh3D, Part, vertex_colors, with_only
from fxloom_nodes.scene3d.transforms import Transform, near

_DISCRETE = ("piece", "joints_", "weights_", "morphed")
_FEW_MATERIALS = 3
"""Up to here each has its numbers folded into a shader of its own, which is quicker to run."""


class Loaded(NamedTuple):
    out: Mesh3D
    center: Vec3
    radius: Float


class Picked(NamedTuple):
    out: Mesh3D
    rest: Mesh3D


@node(
    "Model",
    synonyms=("gltf", "glb", "obj", "fbx", "load mesh", "import 3d", "mesh file"),
    hints=[MODEL_FILES],
)
def model(file: Path | None = None, height: Float = port(0, 0, 10, uniform=True)) -> Loaded:
    """A glTF, GLB, OBJ or FBX file, with its materials, upright and in metres. With no file, a skittle.

    A `height` above 0 scales it to that many metres and stands it on y = 0. `center` and `radius` are those
    of a ball round its rest pose, for a camera to frame. `clip`, `pose` and `morph` move it.
    """
    found = skittle() if file is None else _read(file)
    whole = batches_of(found)
    many = len(whole.batches) > _FEW_MATERIALS
    parts = [_part(Skin(batch, found.rig, whole.skeleton), many) for batch in whole.batches]
    if not parts:
        fx.notice("the file has clips and no triangles; its clips can pose another model")
        nothing = DrawBatch(_no_triangles(), (), Surface(), 0, True, None)
        parts = [replace(_part(Skin(nothing, found.rig, whole.skeleton)), shown=fx.lift(False))]
    low, high = np.array(whole.low), np.array(whole.high)
    tall = high[1] - low[1] if high[1] - low[1] > 1e-6 * whole.radius else 2 * whole.radius or 1
    scale = fx.select(height > 0, abs(near(height)) / float(tall), 1)
    sized = Transform.of(fx.vector(0, fx.select(height > 0, -whole.low[1] * scale, 0), 0), 0, scale)
    center = sized.point(fx.vector(*((low + high) / 2).tolist()))
    return Loaded(Mesh3D(tuple(part.moved(sized) for part in parts)), center, scale * whole.radius)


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
        material_of(batch.surface, "second_texcoord" in attributes, one_of_many),
        POSABLE["position"],
        POSABLE["normal"],
        POSABLE["tangent"],
        color=vertex_colors(batch.mesh),
        radius=fx.lift(batch.radius),
        discrete=frozenset(name for name in attributes if name.startswith(_DISCRETE)),
        unposed_position=fx.variable("position", "vec3"),
        skin=skin,
    )
    return part if batch.resting else part.posed(at_rest(skin.rig))


def spelling_of(name: str, known: Iterable[str], what: str) -> str:
    """The known name that a user means: as written, else in other capitals, else without its prefix.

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
    listing = f"; it has {', '.join(options[:12]) + ', …' * (len(options) > 12) or 'none'}"
    raise FxloomError(f"the mesh has no {what} {name!r}{hint or listing}")


@node("Model", synonyms=("submesh", "select part", "material slot", "split mesh", "retexture"))
def pick_part(mesh: Mesh3D | None, name: str = "") -> Picked:
    """The parts of a mesh that have a name, or a material of that name, and the `rest`.

    Give each to an `object_3d` of its own to colour or texture a part anew. With no name, the first part.
    """
    parts = (mesh or model().out).parts
    known = [each for part in parts for names in _names(part).values() for each in names]
    wanted = spelling_of(name, known, "part or material") if name else next(iter(known), "")
    picked, rest = list[Part](), list[Part]()
    for part in parts:
        pieces = _names(part)
        chosen = frozenset(piece for piece, names in pieces.items() if wanted in names)
        for side, own in ((picked, chosen), (rest, frozenset(pieces) - chosen)):
            if own:
                side.append(part if len(own) == len(pieces) else replace(part, mesh=_only(part.mesh, own)))
    return Picked(Mesh3D(tuple(picked)), Mesh3D(tuple(rest)))


def _names(part: Part) -> dict[int, tuple[str, ...]]:
    """What each piece that is left in a part answers to."""
    if not isinstance(part, ModelPart) or not part.skin.batch.names:
        return {0: (part.name, part.material.name)}
    return {piece: (*part.skin.batch.names[piece], part.material.name) for piece in _pieces(part.mesh)}


@lru_cache(64)
def _pieces(mesh: Mesh) -> list[int]:
    return [int(piece) for piece in np.unique(mesh.attributes["piece"])]


@lru_cache(64)
def _only(mesh: Mesh, pieces: frozenset[int]) -> Mesh:
    kept = np.isin(mesh.attributes["piece"][:, 0], list(pieces))
    return with_only(kept, mesh.triangles, mesh.attributes)
