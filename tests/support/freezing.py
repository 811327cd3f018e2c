"""Frozen sets: graphs, takes and names as a release knew them, which every later one must still take.

    python tests/support/freezing.py NAME

writes the new set `tests/frozen/NAME`, with what no earlier set holds, and

    python tests/support/freezing.py --approve GRAPH...

draws the expected pictures of frozen graphs again. `tests/frozen/README.md` says more.
"""

import contextlib
import inspect
import io
import json
import re
import sys
import warnings
from hashlib import sha256
from itertools import groupby
from pathlib import Path

import numpy as np
from PIL import Image

import fxloom
from fxloom import _cli
from fxloom import node as node_api
from fxloom._base import gallery
from fxloom._document.migrations import VERSION
from fxloom._registry.node_types import node_types
from graphing import node, wire, write
from showing import in_use

FROZEN = Path(__file__).parents[1] / "frozen"
SIZE, TIME = (48, 32), 0.1
"""Of every frozen picture."""
SEAL = "SHA256SUMS"
_SPRITE = "../0.1/assets/sprite.png"
_INPUTS = {
    "group": {"graph": "../0.1/assets/inner.json"},
    "repeat": {"graph": "../0.1/assets/inner.json"},
    "isf": {"file": "../0.1/assets/rings.fs"},
    "lut": {"file": "../0.1/assets/look.cube"},
    "model": {"file": "../0.1/assets/flag.gltf", "height": 1},
    "sprite_caster_2d": {"file": _SPRITE, "scale": [0.4, 0.4], "position": [0.4, 0]},
    "texture": {"file": _SPRITE},
    "bricks": {"scale": 3, "gap": 1},
    "hexagons": {"scale": 3, "gap": 1},
    **{name: {"shape": wire("disc")} for name in ("fill", "stroke", "shape_mask", "point_in_shape")},
    "depth_capture": {"objects": [wire("solid")]},
    **{f"sub_emitter_{n}d": {"event": "birth", "impacts": 2} for n in (2, 3)},
    "collider_2d": {"surface": "shape", "shape": wire("disc"), "invert": True},
    "collider_3d": {"surface": "sphere", "shape": 1},
    "text": {"size": 0.6, "wrap": 6, "fit_width": 1.4},
    "number_text": {"size": 0.6, "fit_width": 1.4},
    "curve_path": {"part": "outline"},
    "switch": {"index": 1, "values": [0, 0.5, 1]},
    "color_mask": {"tolerance": 0.3},
    "grow_mask": {"amount": 1.5},
    "jump": {"trigger": True},
    "steer": {"velocity": [3, 0, 2], "start_speed": 2},
    "merge_meshes": {"meshes": [wire("cube")]},
    "group_objects": {"objects": [wire("solid")]},
    "render": {"objects": [wire("solid")]},
}
"""For the nodes that read a file, or that show nothing by themselves."""
_SUBJECTS = {"disc": node("circle"), "cube": node("box_3d"), "solid": node("object_3d")}
_SQUEEZED = "0.5 + 0.5 * sign(a) * sqrt(abs(a) / (1 + abs(a)))"
"""Any number between 0 and 1, which is all that a PNG holds."""


def sets():
    return sorted(path.parent for path in FROZEN.glob(f"*/{SEAL}"))


def graphs_in(folder):
    """Each has its pictures in a PNG of the same name, and may have a take."""
    return sorted(path for path in folder.glob("*.json") if not path.name.endswith(".take.json"))


def pictures(path):
    """Each output of a graph, in order of name."""
    effect, take = fxloom.load(path), path.with_suffix(".take.json")
    options = {"time_": TIME, "size_": SIZE, "take_": take if take.exists() else None}
    with warnings.catch_warnings(action="ignore", category=fxloom.Notice):
        return {name: effect.render(output_=name, **options) for name in sorted(effect.outputs)}


def checksums(folder):
    """Of all that a user could have stored. The expected pictures are not among that."""
    unsealed = {folder / SEAL, *(path.with_suffix(".png") for path in graphs_in(folder))}
    files = sorted(path for path in folder.rglob("*") if path.is_file() and "__pycache__" not in path.parts)
    return "".join(
        f"{sha256(path.read_bytes()).hexdigest()}  {path.relative_to(folder).as_posix()}\n"
        for path in files
        if path not in unsealed
    )


def unfrozen(folders):
    """The library's types that are in no graph of these sets, or that have an input which none writes."""
    nodes = [
        each
        for folder in folders
        for path in graphs_in(folder)
        for each in json.loads(path.read_bytes())["nodes"].values()
    ]
    written = {(each["type"], port) for each in nodes for port in ("", *each.get("inputs", ()))}
    return sorted(
        name
        for name, type in node_types().items()
        if not all((name, port) in written for port in ("", *type.ports()))
    )


def public_names():
    """All that a graph, a script or a plug-in can name, one thing a line."""
    return {*_node_names(), *_python_names(), *_command_names(), *_bundled_names()}


def _node_names():
    for name, type in node_types().items():
        yield from (f"node {name} gives {output}" for output in type.outputs)
        for port in type.inputs.values():
            yield f"node {name} takes {port.name}: {port.type_text}"
            if port.setting:
                yield from (f"node {name} takes {port.name} = {option}" for option in port.options)
            else:  # A number picks one, too.
                yield from (f"node {name} takes {port.name} = {n} {o}" for n, o in enumerate(port.options))


def _python_names():
    members = {name: each for name, each in vars(fxloom.Effect).items() if not name.startswith("_")}
    for owner, named in (
        ("fxloom", {name: getattr(fxloom, name) for name in fxloom.__all__}),
        ("fxloom.Effect", members),
        ("fxloom.node", {name: getattr(node_api, name) for name in node_api.__all__}),
    ):
        for name, value in named.items():
            yield f"python {owner}.{name}"
            arguments = inspect.signature(value).parameters.values() if inspect.isfunction(value) else ()
            for index, each in enumerate(arguments):
                if each.kind in (each.KEYWORD_ONLY, each.POSITIONAL_OR_KEYWORD):
                    yield f"python {owner}.{name} takes {each.name}"
                if each.kind is each.POSITIONAL_OR_KEYWORD:
                    yield f"python {owner}.{name} takes {each.name} as argument {index}"
                if each.default is not each.empty:
                    yield f"python {owner}.{name} can do without {each.name}"


def _command_names():
    app = _cli.app_for([])
    for command in (name for name in app if not name.startswith("-")):
        with contextlib.redirect_stdout(io.StringIO()) as help:
            _cli.main([command, "--help"])
        yield f"command {command}"
        yield from (
            f"command {command} {flag}" for flag in re.findall(r"(?<=\s)--?[a-z][\w-]*", help.getvalue())
        )


def _bundled_names():
    for path in gallery.folder().glob("assets/*.*"):
        yield f"bundled assets/{path.name}"
    for path in (*gallery.graphs().values(), *gallery.folder().glob("lib/*.json")):
        name, effect = path.relative_to(gallery.folder()).as_posix(), fxloom.load(path)
        yield from (f"bundled {name} takes {each}" for each in effect.parameters)
        yield from (f"bundled {name} gives {each}" for each in effect.outputs)


def frozen_names(folders):
    return {line for folder in folders for line in (folder / "names.txt").read_text("utf-8").splitlines()}


def _nudged(port):
    """Off its default, or the picture would not show that an input had come to be ignored."""
    low, high, value = port.min, port.max, port.literal
    if port.many or port.setting or low is None or high is None or port.type not in ("float", "vec2", "vec3"):
        return None
    if value is None:
        return None
    step = min((high - low) * 0.04, max(0.2 * np.max(np.abs(value)), (high - low) * 0.01))
    return (
        np.where(np.add(value, step) <= high, np.add(value, step), np.subtract(value, step)).round(4).tolist()
    )


def _showing(name):
    """The nodes that show one type, under ids of their own. Their output has the type's name."""
    type = node_types()[name]
    nudged = {port.name: value for port in type.inputs.values() if (value := _nudged(port)) is not None}
    output, inputs = next(iter(type.outputs), "out"), _INPUTS.get(name, {})
    nodes = in_use(name, output, inputs)["nodes"]
    nodes |= {id: each for id, each in _SUBJECTS.items() if json.dumps(wire(id)) in json.dumps(inputs)}
    if "seen" not in nodes and type.outputs.get(output) in ("float", "int", "vec2", "vec3"):
        nodes["seen"] = node("expression", a=wire(f"it.{output}"), formula=_SQUEEZED)
        nodes["image"] = node("output", value=wire("seen"))
    nodes["it"]["inputs"] = nudged | nodes["it"]["inputs"]
    if "source" in nodes and nodes["source"]["type"] == "parameter":
        nodes["source"] = node("texture", file=_SPRITE)
    ids = {id: name if id == "image" else f"{name}:{id}" for id in nodes}

    def renamed(value):
        if isinstance(value, list):
            return list(map(renamed, value))
        if isinstance(value, dict) and "from" in value:
            id, dot, port = value["from"].partition(".")
            return wire(ids[id] + dot + port)
        return value

    return {
        ids[id]: {**each, "inputs": {port: renamed(value) for port, value in each["inputs"].items()}}
        for id, each in nodes.items()
    }


def approve(path):
    Image.fromarray(np.hstack(list(pictures(path).values()))).save(path.with_suffix(".png"), optimize=True)


def main(name, *graphs):
    if name == "--approve":
        for path in graphs:
            approve(Path(path))
        return 0
    folder, earlier = FROZEN / name, sets()
    if folder in earlier:
        return f"{name} is sealed; choose a new name"
    folder.mkdir(exist_ok=True)

    def category(type):
        return node_types()[type].category.lower()

    for title, types in groupby(sorted(unfrozen(earlier), key=category), category):
        nodes = {id: each for type in types for id, each in _showing(type).items()}
        path = write(folder / f"{title}.json", {"format": "fxloom", "version": VERSION, "nodes": nodes})
        fxloom.load(path).save(path)
    for path in graphs_in(folder):
        approve(path)
    names = sorted(public_names() - frozen_names(earlier))
    (folder / "names.txt").write_bytes("".join(f"{each}\n" for each in names).encode())
    (folder / SEAL).write_bytes(checksums(folder).encode())
    print(f"Wrote {folder}. Look at its pictures before you commit it.")
    return 0


if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:]))
