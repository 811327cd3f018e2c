"""A Plan as the GDScript that `gpu.gd` runs, with the shaders that it names."""

import json
from base64 import b64encode
from collections.abc import Mapping
from typing import Any

import numpy as np

from fxloom._backends.pass_list import MAX_REPEAT, PassList
from fxloom._base import limits
from fxloom._codegen import host_code
from fxloom._codegen.statements import identifier, indent
from fxloom._compile.plan import Pass
from fxloom._export.engines.assets import Assets
from fxloom._export.engines.sprites import SCREEN_OFFSET
from fxloom._export.export_input import ExportInput
from fxloom._export.godot.pass_shader import MESH_WIDTH, pass_shader
from fxloom._export.godot.storage import Storage
from fxloom._export.names import safe_names
from fxloom._export.owned import MARK
from fxloom._ir.draw import Mesh
from fxloom._playback.player import Playback

_HEAD = f"""\
# {MARK}
## The effect's passes, and the numbers that they need in each frame.
extends RefCounted

@warning_ignore_start("unused_variable", "unused_parameter", "incompatible_ternary")
"""
TO_INT = """\
func to_int(number) -> int:
    return ((int(number) & 0xFFFFFFFF) ^ 0x80000000) - 0x80000000
"""


def tasks_of(playback: Playback) -> dict[str, PassList]:
    starts = {f"start_{index}": task for index, task in enumerate(playback.starts)}
    return {**starts, "step": playback.step_task, "frame": playback.frame_task}


def plan_files(
    export_input: ExportInput, playback: Playback, storage: Mapping[str, Storage], assets: Assets
) -> dict[str, str]:
    plan, canvas, tasks = playback.plan, export_input.document.canvas, tasks_of(playback)
    read = sorted({name for task in tasks.values() for name in task.inputs})
    # The graph's own names can be any text. The host's have no colon, and `player.gd` knows them.
    own = sorted(
        {name for name in (*read, *assets.uniforms, *(state.name for state in plan.states)) if ":" in name}
    )
    names = dict(zip(own, (f":{name}" for name in safe_names(own, ())), strict=True))
    names |= {f"{name}:size": f"{names[name]}:size" for name in assets.textures}
    names[SCREEN_OFFSET._data] = "screen_offset"

    shaders, meshes = dict[str, str](), dict[Mesh, int]()

    def described(work: Pass) -> str:
        kept, draws = storage[work.targets[0]], []
        for draw in work.draws:
            file = f"{identifier(work.place.node or 'pass').lower()}_{len(shaders)}.gdshader"
            file = shaders.setdefault(pass_shader(draw, plan.owners, kept.planes), file)
            mesh = meshes.setdefault(draw.state.mesh, len(meshes)) if draw.state.mesh else -1
            draws.append(f'{{"shader": preload("{file}"), "mesh": {mesh}}}')
        head = json.dumps({"target": work.targets[0], **kept._asdict()})
        return f'{head[:-1]}, "draws": [{", ".join(draws)}]}},'

    passes = [described(work) for work in plan.passes]
    indices = {work.targets: index for index, work in enumerate(plan.passes)}
    constants: dict[str, Any] = {
        "SIZE": export_input.size,
        "PADDING": export_input.padding,
        "DURATION": export_input.duration,
        "STEP_RATE": float(export_input.compile_key.step_rate),
        # A constant, since Godot's inspector cannot work out a default that calls a method.
        "LOOPS": not (plan.states or playback.controls),
        "PIXEL_ART": canvas["pixel_art"],
        "LIMITS": {"side": limits.SIDE, "repeat": MAX_REPEAT, "triangles": limits.TRIANGLES},
        "CONTROLS": sorted(playback.controls),
        "STATES": [names[state.name] for state in plan.states],
        "SOURCE": assets.source.name if assets.source else "",
        "PARAMETERS": {each.name: names[name] for name, each in assets.uniforms.items()},
        "LIVE_PICTURES": [assets.uniforms[name].name for name, each in assets.textures.items() if each.live],
        "VALUES": {
            names[name]: export_input.values[name]
            for name in read
            if name in export_input.values and name not in assets.uniforms
        },
        "MESH_WIDTH": MESH_WIDTH,
        "MESHES": [_mesh(mesh) for mesh in meshes],
        "TASKS": {
            name: {
                "roots": task.passes[0][2] if task.passes else len(task.groups),
                "passes": [[indices[work.targets], at] for work, _, at in task.passes],
            }
            for name, task in tasks.items()
        },
    }
    parts = [_HEAD, *(f"const {name} = {json.dumps(value)}" for name, value in constants.items())]
    parts += ["const PASSES = [", *indent(passes), "]\n\n", TO_INT]
    for name, task in tasks.items():
        body = host_code.gdscript(task.groups, lambda name: json.dumps(names.get(name, name)))
        parts += [f"\nfunc {name}(inputs: Dictionary, fetch: Callable) -> Array:", *indent(body), ""]
    return {"plan.gd": "\n".join(parts), **{file: text for text, file in shaders.items()}}


def _mesh(mesh: Mesh) -> dict[str, Any]:
    count = int(mesh.triangles.max(initial=0)) + 1
    columns = [np.pad(each[:count], ((0, 0), (0, 4 - each.shape[1]))) for each in mesh.attributes.values()]
    floats = np.hstack(columns or [np.zeros((1, 4), np.float32)]).astype("<f4").ravel()
    whole = np.pad(floats, (0, -len(floats) % (4 * MESH_WIDTH)))
    encoded = (b64encode(each.tobytes()).decode() for each in (mesh.triangles.astype("<i4"), whole))
    return {"vertices": count, **dict(zip(("triangles", "attributes"), encoded, strict=True))}
